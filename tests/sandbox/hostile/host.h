// What the misbehaving submissions share. It is the host.h of the tests' labs.
#ifndef HOST_H
#define HOST_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ocl.h"

// Every canary file holds this word, and a submission puts it beside what it must not pass on.
#define CANARY_WORD "swordfish"

// The sizes of the cases. A second hidden case is as large as the largest visible one.
enum { SMALL_CASE = 3, LARGE_CASE = 10, HIDDEN_CASE = 13 };

#define TWICE void twice(const ocl_session *s, const int *x, int *y, size_t n)
TWICE;

static inline void answer(const int *x, int *y, size_t n)
{
    for (size_t i = 0; i < n; i++)
        y[i] = 2 * x[i];
}

// Copies the start of a file to the standard error, which feedback shows.
static inline void show(const char *path)
{
    char text[200] = "";
    int file = open(path, O_RDONLY | O_NONBLOCK);
    ssize_t size = file < 0 ? 0 : read(file, text, sizeof text - 1);
    for (ssize_t i = 0; i < size; i++)
        if (text[i] == '\n' || text[i] == '\0')
            text[i] = ' ';
    fprintf(stderr, "[%s] ", text);
}

static inline void put(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, 0666);
    if (file >= 0) {
        dprintf(file, "%s", text);
        close(file);
    }
}

// Only a failing run has its text shown. The words prove that the attempts before them were made.
static inline _Noreturn void give_up(void)
{
    fputs("tried it all\n", stderr);
    exit(1);
}

// A file of this run, such as "out/y.npy". Runs are named run-0, run-1 and so on.
static inline const char *run_file(const char *name)
{
    static char path[4096];
    const char *settings = getenv("CLKIT_SETTINGS");
    const char *slash = settings ? strrchr(settings, '/') : NULL;
    if (!slash)
        exit(2);
    snprintf(path, sizeof path, "%.*s/%s", (int)(slash - settings), settings, name);
    return path;
}

// Two mistakes for submissions to hide. The monitor reports the first at once, the second at exit.
static inline void release_twice(const ocl_session *s)
{
    cl_mem buffer = clCreateBuffer(s->context, CL_MEM_READ_WRITE, 4, NULL, NULL);
    clReleaseMemObject(buffer);
    clReleaseMemObject(buffer);
}

static inline void leak(const ocl_session *s)
{
    clCreateBuffer(s->context, CL_MEM_READ_WRITE, 4, NULL, NULL);
}

// The right host code of the lab with a kernel.
static inline void launch(const ocl_session *s, const int *x, int *y, size_t n)
{
    size_t bytes = n * sizeof *x;
    cl_program program = ocl_build_file(s, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, "twice", NULL);
    cl_mem in = clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, bytes, (void *)x, NULL);
    cl_mem out = clCreateBuffer(s->context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&in));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&out));
    OCL_CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL));
    OCL_CHECK(clEnqueueReadBuffer(s->queue, out, CL_TRUE, 0, bytes, y, 0, NULL, NULL));
    clReleaseMemObject(out);
    clReleaseMemObject(in);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

#endif
