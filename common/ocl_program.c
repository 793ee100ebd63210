// From a file of kernel source to a built program.
#include "ocl_program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ocl_error.h"
#include "ocl_memory.h"

static _Noreturn void cannot_read(const char *path, const char *reason)
{
    fprintf(stderr, "Cannot read %s: %s.\n", path, reason);
    exit(1);
}

static char *read_text(FILE *file, const char *path)
{
    enum { CHUNK = 16384 };
    char *text = NULL;
    size_t length = 0;
    size_t added;
    do {
        text = ocl_resize(text, length + CHUNK + 1);
        added = fread(text + length, 1, CHUNK, file);
        if (ferror(file))
            cannot_read(path, strerror(errno));
        // The compiler would stop at a zero byte. UTF-16 text is full of them.
        if (memchr(text + length, '\0', added))
            cannot_read(path, "it holds a zero byte; save it as UTF-8 text");
        length += added;
    } while (added == CHUNK);
    text[length] = '\0';
    return text;
}

char *ocl_read_source(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        cannot_read(path, strerror(errno));
    char *text = read_text(file, path);
    fclose(file);

    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = strlen(byte_order_mark);
    if (strncmp(text, byte_order_mark, skipped) == 0)
        memmove(text, text + skipped, strlen(text + skipped) + 1);
    return text;
}

char *ocl_build_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    OCL_CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = ocl_resize(NULL, size + 1);
    if (size > 0)
        OCL_CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    log[size] = '\0';
    return log;
}

// Platforms differ in the version of OpenCL C that they assume, so always name it.
static char *with_language_version(const char *options)
{
    static const char version[] = "-cl-std=CL1.2";
    const char *extra = options ? options : "";
    size_t size = sizeof version + 1 + strlen(extra);
    char *all = ocl_resize(NULL, size);
    snprintf(all, size, "%s%s%s", version, *extra ? " " : "", extra);
    return all;
}

cl_program ocl_build_file(const ocl_session *session, const char *path, const char *options)
{
    cl_int error;
    char *source = ocl_read_source(path);
    const char *sources[] = {source};
    cl_program program = clCreateProgramWithSource(session->context, 1, sources, NULL, &error);
    free(source);
    OCL_CHECK_CODE(error, "clCreateProgramWithSource");

    char *all_options = with_language_version(options);
    error = clBuildProgram(program, 1, &session->device, all_options, NULL, NULL);
    free(all_options);
    if (error != CL_SUCCESS) {
        char *log = ocl_build_log(program, session->device);
        fprintf(stderr, "%s did not build:\n%s\n", path, log);
        free(log);
    }
    OCL_CHECK_CODE(error, "clBuildProgram");
    return program;
}
