#include "runs.h"
#include "base/event.h"

#include <string.h>

#include "ocl.h"
#include "probes/spirv/spirv.h"
#include "simulator/simulator.h"

enum { INPUT, RESULTS, SCRATCH, BUFFERS };

static void launch_on_device(const ocl_session *session, cl_program program, const random_kernel *k,
                             unsigned char *results)
{
    const size_t sizes[BUFFERS] = {k->input_size, k->results_size, k->scratch_size};
    cl_mem buffers[BUFFERS];
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, KERNEL_NAME, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    for (cl_uint i = 0; i < BUFFERS; i++) {
        buffers[i] = clCreateBuffer(session->context, i == INPUT ? CL_MEM_COPY_HOST_PTR : 0,
                                    sizes[i], i == INPUT ? k->input : NULL, &error);
        OCL_CHECK_CODE(error, "clCreateBuffer");
        OCL_CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    }
    OCL_CHECK(clEnqueueNDRangeKernel(session->queue, kernel, k->dimensions, k->offset, k->global,
                                     k->local, 0, NULL, NULL));
    OCL_CHECK(clEnqueueReadBuffer(session->queue, buffers[RESULTS], CL_TRUE, 0, k->results_size,
                                  results, 0, NULL, NULL));
    for (int i = 0; i < BUFFERS; i++)
        OCL_CHECK(clReleaseMemObject(buffers[i]));
    OCL_CHECK(clReleaseKernel(kernel));
}

const unsigned char *run_on_device(pool *p, const ocl_session *session, const random_kernel *k)
{
    const char *source = k->source;
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(session->context, 1, &source, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateProgramWithSource");
    unsigned char *results = NULL;
    if (clBuildProgram(program, 0, NULL, "-cl-std=CL1.2 -w -cl-opt-disable", NULL, NULL) ==
        CL_SUCCESS) {
        results = pool_alloc(p, k->results_size);
        launch_on_device(session, program, k, results);
    } else {
        printf("The device cannot build it:\n%s\n",
               (const char *)pool_adopt(p, ocl_build_log(program, session->device)));
    }
    OCL_CHECK(clReleaseProgram(program));
    return results;
}

typedef struct {
    const random_kernel *kernel;
    unsigned count;
} findings;

static void print_finding(void *context, const sim_finding *finding)
{
    // The kernels wrap shifts and select on any bits, on purpose.
    if (finding->certainty == SIM_POSSIBLE)
        return;
    findings *found = context;
    found->count++;
    printf("%s at line %u: %s\n", finding->id, finding->line, finding->message);
    const char *source = found->kernel->source, *line = source;
    for (unsigned i = 1; i < finding->line && strchr(line, '\n'); i++)
        line = strchr(line, '\n') + 1;
    printf("    %.*s\n", (int)strcspn(line, "\n"), line);
    for (size_t i = 0; i < found->kernel->statements.count; i++) {
        const statement *s = &found->kernel->statements.items[i];
        const char *start = strstr(source, s->source);
        if (start <= line && line < start + strlen(s->source))
            printf("    in statement %u\n", s->number);
    }
}

static const unsigned char *simulate(pool *p, const sim_kernel *kernel, const random_kernel *k,
                                     bool backwards)
{
    const size_t sizes[BUFFERS] = {k->input_size, k->results_size, k->scratch_size};
    sim_memory memories[BUFFERS];
    sim_argument arguments[BUFFERS];
    for (int i = 0; i < BUFFERS; i++) {
        memories[i] = sim_memory_new(sizes[i], i == INPUT);
        memories[i].data =
            i == INPUT ? k->input : memset(pool_alloc(p, sizes[i]), DEVICE_POISON, sizes[i]);
        arguments[i] = (sim_argument){.memory = &memories[i], .size = sizes[i]};
    }
    sim_launch launch = {.kernel = kernel,
                         .arguments = arguments,
                         .dimensions = k->dimensions,
                         .backwards = backwards,
                         .group_steps = SIM_STEPS_A_SECOND,
                         .wants_counts = backwards,
                         .wants_touches = backwards};
    memcpy(launch.offset, k->offset, sizeof launch.offset);
    memcpy(launch.global, k->global, sizeof launch.global);
    memcpy(launch.local, k->local, sizeof launch.local);

    findings found = {k, 0};
    simulator *sim = sim_new((sim_listener){.context = &found, .found = print_finding});
    sim_ending ending = sim_run(sim, &launch).ending;
    if (ending != SIM_FINISHED)
        printf("The simulator did not finish it (sim_ending %d).\n", ending);
    for (size_t i = 0; i < k->statements.count; i++)
        sim_host_read(sim, &memories[RESULTS], i * k->items * WIDEST_TYPE,
                      k->items * type_bytes(k->statements.items[i].result));
    sim_free(sim);
    const unsigned char *results = memories[RESULTS].data;
    for (int i = 0; i < BUFFERS; i++)
        sim_memory_free(&memories[i]);
    return ending == SIM_FINISHED && found.count == 0 ? results : NULL;
}

const unsigned char *run_in_simulator(pool *p, const random_kernel *k, bool backwards)
{
    spirv_result built = spirv_compile(p, &(spirv_request){.source = k->source, .options = "-w"});
    if (built.verdict != SPIRV_BUILT) {
        printf("It cannot be built for the simulator:\n%s\n", built.log);
        return NULL;
    }
    fault f = {0};
    sim_program *program = sim_load(&built.module, 1, &f);
    const sim_kernel *kernel = program ? sim_find_kernel(program, KERNEL_NAME, &f) : NULL;
    if (!kernel)
        printf("The simulator cannot load it: %s\n", f.message);
    const unsigned char *results = kernel ? simulate(p, kernel, k, backwards) : NULL;
    if (program)
        sim_unload(program);
    return results;
}
