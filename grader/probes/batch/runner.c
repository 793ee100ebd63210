// Takes the place of a lab's main() and calls it once for each run of a plan, so that many cases
// share one start-up. The lab is linked with -Wl,--wrap=main.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ocl_api.h"
#include "probes/batch/batch.h"

enum { MOST_PLATFORMS = 16 };

// The linker chooses these symbols.
int lab_entry(int argc, char **argv) __asm__("__real_main");
int runner_entry(int argc, char **argv) __asm__("__wrap_main");

typedef cl_int list_platforms(cl_uint, cl_platform_id *, cl_uint *);
typedef cl_int list_devices(cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *);

// Tells the grader that the program is loaded and its sanitizers are running. A student may well
// have a function called write().
static void announce_start(void)
{
    static const char announcement[] = "runner: started\n";
    syscall(SYS_write, STDOUT_FILENO, announcement, sizeof announcement - 1);
}

// This list runs before all constructors, in the order of linking: the sanitizers' entry is first.
__attribute__((used,
               section(".preinit_array"))) static void (*const at_start)(void) = announce_start;

// Calls the loader directly, since a preloaded monitor must see the lab's calls alone. A failure
// here costs only time: each child then starts OpenCL itself.
static void start_opencl(void)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (loader == NULL)
        return;
    list_platforms *get_platforms = (list_platforms *)dlsym(loader, "clGetPlatformIDs");
    list_devices *get_devices = (list_devices *)dlsym(loader, "clGetDeviceIDs");
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (get_platforms == NULL || get_devices == NULL ||
        get_platforms(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_uint devices = 0;
        get_devices(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices);
    }
}

static int run_task(char *name, char *folder, void *device)
{
    char program[] = "lab";
    char flag[] = "--device";
    char *arguments[] = {program, flag, device, name, folder, NULL};
    return lab_entry(5, arguments);
}

int runner_entry(int argc, char **argv)
{
    clkit_batch batch = {.run = run_task};
    if (argc != 5 || !clkit_batch_parse_seconds(argv[1], &batch.cpu_seconds) ||
        !clkit_batch_parse_seconds(argv[2], &batch.wall_seconds) ||
        (strcmp(argv[4], "warm") != 0 && strcmp(argv[4], "cold") != 0)) {
        fputs("usage: program CPU_SECONDS WALL_SECONDS DEVICE warm|cold\n", stderr);
        return 2;
    }
    batch.data = argv[3];
    if (strcmp(argv[4], "warm") == 0)
        start_opencl();
    // Exit handlers belong to the runs.
    _exit(clkit_batch_run(&batch));
}
