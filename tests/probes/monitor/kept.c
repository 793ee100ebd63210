// Scenes about what a program keeps or loses, and about the calls of later versions.
#include "scene.h"

typedef struct link {
    struct link *next;
    cl_mem buffer;
} link;

static link *volatile cache;

static link *new_link(link *next)
{
    link *added = malloc(sizeof *added);
    *added = (link){next, clCreateBuffer(context, 0, BYTES, NULL, NULL)};
    return added;
}

SCENE(life_goes_on_in_a_static, RIGHT)
{
    static volatile cl_kernel kept;
    const char *source = "kernel void k(global int *to) { *to = 1; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    kept = clCreateKernel(program, "k", NULL);
    EXPECT(kept != NULL);
}

SCENE(life_never_ends_after_a_static_is_overwritten, "leaked-object")
{
    static volatile cl_mem latest;
    for (int i = 0; i < 2; i++)
        latest = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    EXPECT(latest != NULL);
}

SCENE(heap_is_reached_from_a_static, RIGHT)
{
    static char *volatile middle;
    cache = new_link(new_link(NULL));
    char *block = malloc(BYTES);
    middle = block + N;
    EXPECT(middle != NULL);
    free(realloc(strdup("grown"), BYTES));
}

SCENE(heap_is_lost_with_what_it_holds, "leaked-memory leaked-object")
{
    cache = new_link(new_link(NULL));
    cache = NULL;
}

SCENE(api_of_later_versions, RIGHT)
{
    const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    const cl_sampler_properties plain[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
    cl_command_queue own = clCreateCommandQueueWithProperties(context, device, timed, NULL);
    cl_sampler sampler = clCreateSamplerWithProperties(context, plain, NULL);
    cl_mem to = clCreateBufferWithProperties(context, NULL, CL_MEM_WRITE_ONLY, BYTES, NULL, NULL);
    cl_kernel clone = clCloneKernel(twice(in, to), NULL);
    OK(launch(own, clone, N, 0));
    fetch(own, to);
    EXPECT(holds_multiples(results, 2));
    OK(clEnqueueReadBuffer(own, to, CL_TRUE, 0, 0, results, NO_EVENTS));
    OK(clReleaseKernel(clone));
    OK(clReleaseMemObject(to));
    OK(clReleaseSampler(sampler));
    OK(clReleaseCommandQueue(own));
}
