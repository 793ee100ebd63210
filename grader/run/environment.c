#include "run/environment.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

// PoCL 7 declares OpenCL 1.2's image functions only with this macro.
#define POCL_BUILD_FLAGS "POCL_EXTRA_BUILD_FLAGS=-D__opencl_c_images=1"

// How users point a loader at their drivers. These are the only variables that are passed on.
static const char *const loader_variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                               "OPENCL_VENDOR_PATH"};
static const char *const driver_variables[] = {"LD_LIBRARY_PATH", "RUSTICL_ENABLE",
                                               "CUDA_VISIBLE_DEVICES"};
static const char *const topology_variables[] = {"HWLOC_SYNTHETIC"};
static const char *const toolchain_variables[] = {"CLKIT_CLANG", "CLKIT_LLVM_SPIRV"};

bool environment_has_device(const command *c)
{
    return c->backend == ON_DEVICE || (c->backend == ON_SIMULATOR && c->monitored);
}

static void pass_on(pool *p, text_list *variables, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = getenv(names[i]);
        if (value)
            text_list_add(p, variables, text_format(p, "%s=%s", names[i], value));
    }
}

static void add_prebuilt(pool *p, const command *c, text_list *variables)
{
    text_list_add(p, variables, text_format(p, "CLKIT_PREBUILT=%s/" CACHE_FOLDER, c->folder));
}

// PoCL asks hwloc for the processors and the memory. Where /sys tells of none, as under gVisor, it
// has no device unless they are described.
static void add_topology(pool *p, const machine *w, text_list *variables)
{
    if (!w->invents_topology) {
        pass_on(p, variables, topology_variables, COUNT_OF(topology_variables));
        return;
    }
    const long long memory = (long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    text_list_add(p, variables,
                  text_format(p, "HWLOC_SYNTHETIC=numa:1(memory=%lld) core:%ld pu:1", memory,
                              sysconf(_SC_NPROCESSORS_ONLN)));
}

static void add_device(pool *p, const machine *w, const command *c, text_list *variables)
{
    pass_on(p, variables, loader_variables, COUNT_OF(loader_variables));
    if (!w->is_pocl)
        pass_on(p, variables, driver_variables, COUNT_OF(driver_variables));
    add_topology(p, w, variables);
    text_list_add(p, variables, text_format(p, "POCL_CACHE_DIR=%s/" CACHE_FOLDER, c->folder));
    const bool optimised = c->at_full_speed || w->optimises;
    text_list_add(p, variables, optimised ? POCL_BUILD_FLAGS : POCL_BUILD_FLAGS " -cl-opt-disable");
    if (c->at_full_speed)
        return;
    if (w->is_pocl && c->backend == ON_DEVICE)
        add_prebuilt(p, c, variables);
    // The basic device has no threads: results repeat, and a process that has started it can fork.
    text_list_add(p, variables, "POCL_DEVICES=basic");
    text_list_add(p, variables, "POCL_WORK_GROUP_SPECIALIZATION=0");
    // PoCL 7.1 would repeat a load from local memory after a barrier, when the value has changed.
    text_list_add(p, variables, "POCL_PREGION_VALUE_REMAT=0");
}

static void add_simulator(pool *p, const command *c, text_list *variables)
{
    const simulation *s = &c->simulation;
    text_list_add(p, variables, "CLKIT_SIMULATE=1");
    pass_on(p, variables, toolchain_variables, COUNT_OF(toolchain_variables));
    add_prebuilt(p, c, variables);
    if (s->budget > 0)
        text_list_add(p, variables, text_format(p, "CLKIT_BUDGET=%" PRIu64, s->budget));
    if (s->group_scale > 0)
        text_list_add(p, variables, text_format(p, "CLKIT_STEP_LIMIT=%u", s->group_scale));
    if (!s->has_doubles)
        text_list_add(p, variables, "CLKIT_NO_DOUBLES=1");
}

text_list environment_variables(pool *p, const machine *w, const command *c)
{
    text_list variables = {0};
    if (c->monitored) {
        text_list_add(p, &variables,
                      text_format(p, "LD_PRELOAD=%s", machine_tool(p, w, "monitor.so")));
        // The monitor counts OpenCL's leaks, and LeakSanitizer blames PoCL's on the program.
        // NVIDIA's driver maps memory into the shadow gap.
        text_list_add(p, &variables,
                      "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:symbolize=0:"
                      "malloc_context_size=0:quarantine_size_mb=32:protect_shadow_gap=0:"
                      "allocator_may_return_null=1:alloc_dealloc_mismatch=0:handle_abort=1:"
                      "handle_sigill=1:detect_stack_use_after_return=1:print_legend=0");
    }
    if (environment_has_device(c))
        add_device(p, w, c, &variables);
    if (c->backend == ON_SIMULATOR)
        add_simulator(p, c, &variables);
    return variables;
}

static void add_named_path(pool *p, text_list *readable, const char *variable)
{
    const char *value = getenv(variable);
    if (value && value[0] == '/' && path_exists(value))
        text_list_add(p, readable, value);
}

text_list environment_readable(pool *p, const machine *w, const command *c)
{
    text_list readable = words_of(p, w->tools, c->readable, NULL);
    for (size_t i = 0; c->backend == ON_SIMULATOR && i < COUNT_OF(toolchain_variables); i++)
        add_named_path(p, &readable, toolchain_variables[i]);
    if (environment_has_device(c)) {
        for (size_t i = 0; i < COUNT_OF(loader_variables); i++)
            add_named_path(p, &readable, loader_variables[i]);
        // Never guessed from a driver's path, since the folder above it may be somebody's home.
        add_named_path(p, &readable, "CLKIT_DRIVER_FOLDER");
    }
    return readable;
}
