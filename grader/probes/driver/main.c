// The driver builds and launches kernels with none of the student's host code (docs/probes.md).
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "probes/batch/batch.h"
#include "probes/driver/driver.h"

enum { NO_TOOLS = 1, WRONG_CALL = 2 };

static void ask_platform(cl_device_id device, cl_platform_info what, char answer[LONGEST_LINE])
{
    cl_platform_id platform = NULL;
    OCL_CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
    OCL_CHECK(clGetPlatformInfo(platform, what, LONGEST_LINE, answer, NULL));
}

static int describe(const char *spec)
{
    cl_device_id device = ocl_choose_device(spec);
    char platform_name[LONGEST_LINE];
    ask_platform(device, CL_PLATFORM_NAME, platform_name);
    char *device_name = ocl_device_text(device, CL_DEVICE_NAME);
    printf("%s\n%s\n", platform_name, device_name);
    free(device_name);
    return 0;
}

static int print_version(const char *spec)
{
    char *version = ocl_device_text(ocl_choose_device(spec), CL_DRIVER_VERSION);
    puts(version);
    free(version);
    return 0;
}

// A distribution's patch to a library leaves its version alone, but changes the build id among its
// notes.
static int print_build(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    const char *name = path_base(library->dlpi_name);
    if (!strstr(name, "pocl") && !strstr(name, "LLVM") && !strstr(name, "clang"))
        return 0;
    printf("is %s ", name);
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const unsigned char *notes = (const unsigned char *)(library->dlpi_addr + segment->p_vaddr);
        for (size_t at = 0; segment->p_type == PT_NOTE && at < segment->p_memsz; at++)
            printf("%02x", notes[at]);
    }
    putchar('\n');
    return 0;
}

// Says which driver and kernel compiler serve a device, closely enough to tell two builds apart.
static int identify(const char *spec)
{
    cl_device_id device = ocl_choose_device(spec);
    char platform_version[LONGEST_LINE];
    ask_platform(device, CL_PLATFORM_VERSION, platform_version);
    char *driver_version = ocl_device_text(device, CL_DRIVER_VERSION);
    printf("is %s\nis %s\n", platform_version, driver_version);
    free(driver_version);
    if (strcasestr(platform_version, "pocl"))
        dl_iterate_phdr(print_build, NULL);
    return 0;
}

static int build(const char *spec, int option_sets, char **options)
{
    ocl_session session = ocl_open(ocl_choose_device(spec));
    const int status = compile_for_grader(&session, option_sets, options);
    ocl_close(&session);
    return status;
}

static int describe_tools(bool by_version)
{
    pool *p = pool_new();
    fault f = {0};
    spirv_tools tools = {0};
    const char *(*tell)(pool *, const char *, fault *) =
        by_version ? spirv_tool_version : spirv_tool_build;
    const char *clang = spirv_find_tools(p, &tools, &f) ? tell(p, tools.clang, &f) : NULL;
    const char *translator = clang != NULL ? tell(p, tools.translator, &f) : NULL;
    if (translator != NULL)
        printf("%s: %s\n%s: %s\n", tools.clang, clang, tools.translator, translator);
    else
        fprintf(stderr, "%s\n", f.message);
    pool_free(p);
    return translator != NULL ? 0 : NO_TOOLS;
}

// Without exit handlers, which would spend milliseconds taking LLVM apart.
static int launch_and_leave(char *kernel, char *folder, void *device)
{
    const int status = device_run_case(kernel, folder, device);
    fflush(NULL);
    _exit(status);
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    const bool simulates = strcmp(command, "simulate") == 0;
    clkit_batch batch = {.run = simulates ? simulate_case : launch_and_leave, .data = "0"};
    if ((simulates || strcmp(command, "launch") == 0) && argc == 4 &&
        clkit_batch_parse_seconds(argv[2], &batch.cpu_seconds) &&
        clkit_batch_parse_seconds(argv[3], &batch.wall_seconds))
        return clkit_batch_run(&batch);
    if (strcmp(command, "simulate-one") == 0 && argc == 4)
        return simulate_case(argv[2], argv[3], NULL);
    if (strcmp(command, "run") == 0 && (argc == 4 || argc == 5))
        return device_run_case(argv[2], argv[3], argc == 5 ? argv[4] : NULL);
    if (strcmp(command, "time") == 0 && (argc == 4 || argc == 5))
        return device_time_case(argv[2], argv[3], argc == 5 ? argv[4] : NULL);
    if (strcmp(command, "version") == 0 && argc == 3)
        return print_version(argv[2]);
    if (strcmp(command, "identify") == 0 && argc == 3)
        return identify(argv[2]);
    if (strcmp(command, "describe") == 0 && argc == 3)
        return describe(argv[2]);
    if (strcmp(command, "build") == 0 && argc >= 3)
        return build(argv[2], argc - 3, argv + 3);
    if (strcmp(command, "prepare") == 0 && argc >= 3)
        return simulate_prepare(argc - 2, argv + 2);
    if (strcmp(command, "kernels") == 0 && argc == 3)
        return simulate_list_kernels(argv[2]);
    if (strcmp(command, "toolchain") == 0 &&
        (argc == 2 || (argc == 3 && strcmp(argv[2], "versions") == 0)))
        return describe_tools(argc == 3);
    fputs("usage: driver simulate CPU_SECONDS WALL_SECONDS\n"
          "       driver simulate-one KERNEL FOLDER\n"
          "       driver launch CPU_SECONDS WALL_SECONDS\n"
          "       driver run KERNEL FOLDER [DEVICE]\n"
          "       driver time KERNEL FOLDER [DEVICE]\n"
          "       driver version DEVICE\n"
          "       driver identify DEVICE\n"
          "       driver describe DEVICE\n"
          "       driver build DEVICE [OPTIONS...]\n"
          "       driver prepare OPTIONS...\n"
          "       driver kernels OPTIONS\n"
          "       driver toolchain [versions]\n",
          stderr);
    return WRONG_CALL;
}
