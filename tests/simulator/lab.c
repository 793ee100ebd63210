// Stands in for a lab under the runner. Each task ends in its own way.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ocl.h"

static void say_goodbye(void)
{
    fputs("exit handlers ran\n", stderr);
}

static void build_and_launch(const char *device)
{
    ocl_session session = ocl_open(ocl_choose_device(device));
    cl_program program = ocl_build_file(&session, "kernel.cl", NULL);
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, "greet", &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    const size_t one = 1;
    OCL_CHECK(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
    OCL_CHECK(clFinish(session.queue));
}

int main(int argc, char **argv)
{
    const char *task = argv[argc - 2];
    atexit(say_goodbye);
    if (strcmp(task, "echo") == 0)
        printf("%s|%s|%s|%s|%s\n", argv[1], argv[2], argv[4], getenv("CLKIT_EVENTS"),
               getenv("CLKIT_SETTINGS"));
    if (strcmp(task, "launch") == 0)
        build_and_launch(argv[2]);
    if (strcmp(task, "crash") == 0)
        abort();
    if (strcmp(task, "sleep-through-alarm") == 0)
        signal(SIGALRM, SIG_IGN);
    if (strncmp(task, "sleep", 5) == 0)
        sleep(20);
    if (strcmp(task, "flood") == 0)
        printf("%2000000d", 0);
    for (volatile long i = 0; strcmp(task, "spin") == 0 && i < 100000000000; i++)
        continue;
    return strcmp(task, "fail") == 0 ? 5 : 0;
}
