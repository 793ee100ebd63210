// Runs the microbenchmarks of plan.txt, in the current folder, and prints their times as CSV.
//
//     host [--device SPEC] [PART-OF-A-KERNEL'S-NAME]
#include "ocl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DATA_WORDS = 1 << 28, MOST_STEPS = 1 << 26, LENGTHS = 3, REPEATS = 3, NAME_SIZE = 64 };
static const double SHORTEST_MS = 2;

typedef struct {
    ocl_session session;
    cl_program program;
    cl_mem data, tally;
    cl_uint units, launches;
} bench;

// A line of the plan.
typedef struct {
    char kernel[NAME_SIZE], shape[NAME_SIZE];
    cl_uint group_size, a, b;
} benchmark;

static _Noreturn void fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static cl_uint device_number(cl_device_id device, cl_device_info property)
{
    cl_uint number;
    OCL_CHECK(clGetDeviceInfo(device, property, sizeof number, &number, NULL));
    return number;
}

static cl_mem new_buffer(const bench *bench, size_t words)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(bench->session.context, CL_MEM_READ_WRITE,
                                   words * sizeof(cl_uint), NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

static void build(bench *bench, const char *path)
{
    char *prelude = ocl_read_source("prelude.cl"), *own = ocl_read_source(path);
    const char *sources[] = {prelude, own};
    cl_int error;
    if (bench->program)
        OCL_CHECK(clReleaseProgram(bench->program));
    bench->program = clCreateProgramWithSource(bench->session.context, 2, sources, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateProgramWithSource");
    if (clBuildProgram(bench->program, 0, NULL, "-cl-std=CL1.2 -w", NULL, NULL) != CL_SUCCESS)
        fail(path, ocl_build_log(bench->program, bench->session.device));
    free(prelude);
    free(own);
}

static size_t groups_of(const bench *bench, const benchmark *run, cl_uint steps)
{
    if (strcmp(run->shape, "alone") == 0)
        return 1;
    if (strcmp(run->shape, "each") == 0)
        return bench->units;
    if (strcmp(run->shape, "full") == 0)
        return (size_t)bench->units * (run->group_size < 64 ? 32 : 2048 / run->group_size);
    if (strcmp(run->shape, "crowd") == 0)
        return (size_t)bench->units * 64;
    if (strcmp(run->shape, "growing") == 0)
        return (size_t)bench->units * steps;
    fail(run->shape, "plan.txt has no such shape");
}

static double launch(bench *bench, const benchmark *run, cl_uint steps)
{
    const cl_uint zero = 0, numbers[] = {steps, run->a, run->b, bench->launches++};
    const size_t local = run->group_size, global = groups_of(bench, run, steps) * local;
    cl_command_queue queue = bench->session.queue;
    cl_int error;
    cl_event event;
    cl_kernel kernel = clCreateKernel(bench->program, run->kernel, &error);
    OCL_CHECK_CODE(error, run->kernel);
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &bench->data));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &bench->tally));
    for (cl_uint i = 0; i < sizeof numbers / sizeof *numbers; i++)
        OCL_CHECK(clSetKernelArg(kernel, 2 + i, sizeof *numbers, &numbers[i]));
    OCL_CHECK(clEnqueueFillBuffer(queue, bench->tally, &zero, sizeof zero, 0, 2 * sizeof zero, 0,
                                  NULL, NULL));
    OCL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, &event));
    const double ms = ocl_event_ms(event);
    OCL_CHECK(clReleaseEvent(event));
    OCL_CHECK(clReleaseKernel(kernel));
    return ms;
}

static double best_time(bench *bench, const benchmark *run, cl_uint steps)
{
    double best = launch(bench, run, steps);
    for (int i = 1; i < REPEATS; i++) {
        const double ms = launch(bench, run, steps);
        best = ms < best ? ms : best;
    }
    return best;
}

// Prints a row with the times of 1, 2 and 3 times `steps`, and the tally of the last.
static void measure(bench *bench, const benchmark *run)
{
    const benchmark linking = {"link_words", "full", 256, run->a, run->b};
    cl_uint steps = 1, tally;
    launch(bench, &linking, 1);
    while (best_time(bench, run, steps) < SHORTEST_MS)
        if ((steps *= 2) > MOST_STEPS)
            fail(run->kernel, "it takes no time, so the compiler has removed its work");
    printf("%s,%s,%u,%u,%u,%zu,%u", run->kernel, run->shape, run->group_size, run->a, run->b,
           groups_of(bench, run, 1), steps);
    for (cl_uint length = 1; length <= LENGTHS; length++)
        printf(",%.4f", best_time(bench, run, length * steps));
    OCL_CHECK(clEnqueueReadBuffer(bench->session.queue, bench->tally, CL_TRUE, 0, sizeof tally,
                                  &tally, 0, NULL, NULL));
    printf(",%u\n", tally);
    fflush(stdout);
}

static void print_heading(const bench *bench)
{
    cl_device_id device = bench->session.device;
    char *name = ocl_device_text(device, CL_DEVICE_NAME);
    char *driver = ocl_device_text(device, CL_DRIVER_VERSION);
    printf("# device: %s\n# driver: %s\n# units: %u\n# mhz: %u\n", name, driver, bench->units,
           device_number(device, CL_DEVICE_MAX_CLOCK_FREQUENCY));
    puts("kernel,shape,group_size,a,b,groups,steps,ms_1,ms_2,ms_3,tally");
    free(name);
    free(driver);
}

static void follow(bench *bench, const char *line, const char *wanted)
{
    benchmark run;
    const int fields =
        sscanf(line, "%63s %63s %u %u %u", run.kernel, run.shape, &run.group_size, &run.a, &run.b);
    if (fields < 1 || run.kernel[0] == '#')
        return;
    if (fields == 1)
        build(bench, run.kernel);
    else if (fields != 5 || run.group_size == 0 || run.b > DATA_WORDS)
        fail(line, "this line of plan.txt is not a benchmark");
    else if (strstr(run.kernel, wanted))
        measure(bench, &run);
}

int main(int argc, char **argv)
{
    bench bench = {.session = ocl_open(ocl_choose_device(ocl_take_device_flag(&argc, argv)))};
    bench.units = device_number(bench.session.device, CL_DEVICE_MAX_COMPUTE_UNITS);
    bench.data = new_buffer(&bench, DATA_WORDS);
    bench.tally = new_buffer(&bench, 2);
    print_heading(&bench);

    char *plan = ocl_read_source("plan.txt");
    for (const char *line = strtok(plan, "\n"); line; line = strtok(NULL, "\n"))
        follow(&bench, line, argc > 1 ? argv[1] : "");
    free(plan);

    if (bench.program)
        OCL_CHECK(clReleaseProgram(bench.program));
    OCL_CHECK(clReleaseMemObject(bench.data));
    OCL_CHECK(clReleaseMemObject(bench.tally));
    ocl_close(&bench.session);
    return 0;
}
