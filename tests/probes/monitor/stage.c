// Plays scenes, each in a forked child whose events go to NAME.jsonl.
//
//     stage PREFIX...    prints "NAME FINDINGS" for each scene whose name starts with a prefix
//     stage --list       prints that for every scene, and plays none
//     stage --only NAME  plays one scene in this process, with the files that it was given
//
// A child's output goes to NAME.txt, and its exit status to NAME.status.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene.h"

enum { MOST = 16 };

static const char *source =
    "kernel void twice(global const int *from, global int *to)\n"
    "{ to[get_global_id(0)] = 2 * from[get_global_id(0)]; }\n"
    "kernel void alternate(global const int *from, global int *to, int odd)\n"
    "{ size_t i = 2 * get_global_id(0) + odd; to[i] = 2 * from[i]; }\n"
    "kernel void group_size(global const int *from, global int *to)\n"
    "{ to[get_global_id(0)] = get_local_size(0); }\n"
    "kernel void tiled(global const int *from, global int *to, local int *tile)\n"
    "{ tile[get_local_id(0)] = from[get_global_id(0)];\n"
    "  to[get_global_id(0)] = 2 * tile[get_local_id(0)]; }\n";

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_mem in, out;
int numbers[N], results[N];

static scene *scenes;
static cl_program program;
static cl_command_queue queues[MOST];
static cl_mem buffers[MOST];
static cl_kernel kernels[MOST];
static cl_event events[MOST];
static size_t queue_count, buffer_count, kernel_count, event_count;

void add_scene(scene *added)
{
    added->next = scenes;
    scenes = added;
}

void expect(bool holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    exit(9);
}

cl_command_queue new_queue(cl_command_queue_properties properties)
{
    return queues[queue_count++] = clCreateCommandQueue(context, device, properties, NULL);
}

cl_mem new_buffer(cl_mem_flags flags, void *host)
{
    return buffers[buffer_count++] = clCreateBuffer(context, flags, BYTES, host, NULL);
}

cl_program built_program(void)
{
    if (!program) {
        program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    }
    return program;
}

cl_int set_memory(cl_kernel kernel, cl_uint index, cl_mem memory)
{
    return clSetKernelArg(kernel, index, sizeof(cl_mem), (void *)&memory);
}

cl_kernel kernel_from(const char *text)
{
    cl_program own = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    OK(clBuildProgram(own, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = kernels[kernel_count++] = clCreateKernel(own, "k", NULL);
    OK(clReleaseProgram(own));
    return kernel;
}

cl_kernel new_kernel(const char *name, cl_mem from, cl_mem to)
{
    cl_kernel kernel = kernels[kernel_count++] = clCreateKernel(built_program(), name, NULL);
    OK(set_memory(kernel, 0, from));
    OK(set_memory(kernel, 1, to));
    return kernel;
}

cl_event *new_event(void)
{
    return &events[event_count++];
}

cl_kernel twice(cl_mem from, cl_mem to)
{
    return new_kernel("twice", from, to);
}

cl_int launch(cl_command_queue on, cl_kernel kernel, size_t global, size_t local)
{
    return clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, local ? &local : NULL, NO_EVENTS);
}

void launch_after(cl_command_queue on, cl_kernel kernel, const cl_event *after, cl_event *event)
{
    const size_t global = N;
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, NULL, after != NULL, after, event));
}

void fetch(cl_command_queue on, cl_mem buffer)
{
    OK(clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
}

int *map(cl_mem buffer, cl_map_flags flags)
{
    cl_int status;
    int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, BYTES, NO_EVENTS, &status);
    OK(status);
    return mapped;
}

void unmap(cl_mem buffer, void *pointer)
{
    OK(clEnqueueUnmapMemObject(queue, buffer, pointer, NO_EVENTS));
}

bool holds_multiples(const int *values, int factor)
{
    for (int i = 0; i < N; i++)
        if (values[i] != factor * i)
            return false;
    return true;
}

static void open_stage(void)
{
    for (int i = 0; i < N; i++)
        numbers[i] = i;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    in = new_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, numbers);
    out = new_buffer(CL_MEM_READ_WRITE, NULL);
}

// The context goes first, and in an exit handler: both are right.
static void close_stage(void)
{
    if (!context)
        return;
    clReleaseContext(context);
    if (program)
        clReleaseProgram(program);
    while (event_count)
        clReleaseEvent(events[--event_count]);
    while (kernel_count)
        clReleaseKernel(kernels[--kernel_count]);
    while (buffer_count)
        clReleaseMemObject(buffers[--buffer_count]);
    while (queue_count)
        clReleaseCommandQueue(queues[--queue_count]);
}

static const char *file_of(const scene *played, const char *extension)
{
    static char path[128];
    snprintf(path, sizeof path, "%s.%s", played->name, extension);
    return path;
}

static _Noreturn void play_here(const scene *played)
{
    atexit(close_stage);
    if (strncmp(played->name, "machine", strlen("machine")) != 0)
        open_stage();
    played->play();
    exit(0);
}

static void play(const scene *played)
{
    printf("%s %s\n", played->name, played->findings);
    fflush(stdout);
    if (fork() == 0) {
        setenv("CLKIT_EVENTS", file_of(played, "jsonl"), 1);
        EXPECT(freopen(file_of(played, "txt"), "w", stderr) != NULL);
        play_here(played);
    }
    int status = 0;
    wait(&status);
    FILE *file = fopen(file_of(played, "status"), "w");
    fprintf(file, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    fclose(file);
}

int main(int argc, char **argv)
{
    for (const scene *next = scenes; next; next = next->next) {
        if (argc == 2 && strcmp(argv[1], "--list") == 0)
            printf("%s %s\n", next->name, next->findings);
        if (argc == 3 && strcmp(argv[1], "--only") == 0 && strcmp(argv[2], next->name) == 0)
            play_here(next);
    }
    if (argc > 1 && argv[1][0] == '-')
        return argc != 2;
    // The children must not inherit this process's choice of files. Only `basic` survives a fork.
    const char *devices = getenv("POCL_DEVICES");
    if (devices && strcmp(devices, "basic") == 0 && clGetPlatformIDs(1, &platform, NULL) == 0)
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    for (const scene *next = scenes; next; next = next->next)
        for (int i = 1; i < argc; i++)
            if (strncmp(next->name, argv[i], strlen(argv[i])) == 0)
                play(next);
    return 0;
}
