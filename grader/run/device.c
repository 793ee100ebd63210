// Finds the OpenCL device, and gives commands what they need to reach it. All that the grader knows
// of PoCL's peculiarities is in the table `pocl`.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "run/machine.h"

// Other drivers ignore PoCL's variables, so those are set for any device.
static const struct {
    const char *platform;
    const char *package; // the helper names it where there is no platform at all
    const char *icd;
    driver_quirks quirks;
    const char *build_flags;
    const char *no_optimiser;
    long optimises_from_version;
    const char *old_device_kind;
    const char *topology_variable;
    const char *cache_variable;
    const char *when_checking, *when_inspecting;
    const char *memory_variable, *inspecting_gb;
} pocl = {
    .platform = "Portable Computing Language",
    .package = "pocl-opencl-icd",
    .icd = "/etc/OpenCL/vendors/pocl.icd",
    .quirks = {.is_self_contained = true,
               .can_fork = true,
               .takes_prebuilt = true,
               .names_processor = true,
               .yields_to_simulator = true,
               // Only built-in functions have mangled names.
               .missing_builtin = "Cannot find symbol _Z"},

    // PoCL 7 declares OpenCL 1.2's image functions only with this macro.
    .build_flags = "POCL_EXTRA_BUILD_FLAGS=-D__opencl_c_images=1",

    // Neither setting is right everywhere: PoCL 3.1 and 5.0 miscompile the textbook interleaved
    // reduction with their optimiser, and PoCL 7.1 gets images wrong without it.
    .no_optimiser = " -cl-opt-disable",
    .optimises_from_version = 7,
    .old_device_kind = "basic", // which saves asking for the version

    // PoCL asks hwloc for the processors and the memory. Where /sys tells of none, as under gVisor, it
    // has no device unless they are described.
    .topology_variable = "HWLOC_SYNTHETIC",
    .cache_variable = "POCL_CACHE_DIR",

    // The basic device has no threads: results repeat, and a process that has started it can fork.
    // PoCL 7.1 would repeat a load from local memory after a barrier, when the value has changed.
    .when_checking =
        "POCL_DEVICES=basic POCL_WORK_GROUP_SPECIALIZATION=0 POCL_PREGION_VALUE_REMAT=0",

    // PoCL only keeps the memory. It needs no threads, and must hide no host's division by zero.
    .when_inspecting = "POCL_DEVICES=basic POCL_SIGFPE_HANDLER=0",
    .memory_variable = "POCL_MEMORY_LIMIT",
    .inspecting_gb = "4",
};

// ---- The environment ----

// How users point a loader at their drivers. These are the only variables that are passed on.
static const char *const loader_variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                               "OPENCL_VENDOR_PATH", NULL};
static const char *const driver_variables[] = {"LD_LIBRARY_PATH", "RUSTICL_ENABLE",
                                               "CUDA_VISIBLE_DEVICES", NULL};

static const char *described_topology(pool *p)
{
    const long long memory = (long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return text_format(p, "%s=numa:1(memory=%lld) core:%ld pu:1", pocl.topology_variable, memory,
                       sysconf(_SC_NPROCESSORS_ONLN));
}

void device_add_variables(pool *p, const opencl_device *d, const job_command *c,
                          text_list *variables)
{
    environment_pass_on(p, loader_variables, variables);
    if (!d->quirks.is_self_contained)
        environment_pass_on(p, driver_variables, variables);
    if (d->needs_topology)
        text_list_add(p, variables, described_topology(p));
    else
        environment_pass_on(p, (const char *[]){pocl.topology_variable, NULL}, variables);
    text_list_format(p, variables, "%s=%s/" CACHE_FOLDER, pocl.cache_variable, c->folder);
    const bool optimised = c->at_full_speed || d->optimises;
    text_list_format(p, variables, "%s%s", pocl.build_flags, optimised ? "" : pocl.no_optimiser);
    if (!c->at_full_speed)
        text_list_add_all(p, variables, text_split(p, pocl.when_checking, " "));
}

void device_add_readable(pool *p, text_list *readable)
{
    environment_add_paths(p, loader_variables, readable);
    // Never guessed from a driver's path, since the folder above it may be somebody's home.
    environment_add_paths(p, (const char *[]){"CLKIT_DRIVER_FOLDER", NULL}, readable);
}

// Only PoCL is needed, and Mesa's Clover throws as it loads, which ends a sanitized C program.
bool device_hide_other_drivers(pool *p, const char *folder, text_list *variables, fault *f)
{
    if (getenv("OCL_ICD_VENDORS") || getenv("OPENCL_VENDOR_PATH") || !path_exists(pocl.icd))
        return true;
    const char *vendors = path_join(p, folder, "vendors");
    text_list_format(p, variables, "OCL_ICD_VENDORS=%s/", vendors);
    bytes library = {0};
    return file_read(p, pocl.icd, MIB, &library, f) && folder_make(vendors, f) &&
           file_write(path_join(p, vendors, path_base(pocl.icd)), library, f);
}

bool device_add_inspect_variables(pool *p, const char *folder, text_list *variables, fault *f)
{
    text_list_add_all(p, variables, text_split(p, pocl.when_inspecting, " "));
    text_list_add(p, variables,
                  environment_unless_set(p, pocl.memory_variable, pocl.inspecting_gb));
    text_list_format(p, variables, "%s=%s/pocl", pocl.cache_variable, folder);
    return device_hide_other_drivers(p, folder, variables, f);
}

// ---- Finding the device ----

static bool no_device(pool *p, const char *wanted, const char *said, fault *f)
{
    said = encoding_printable(p, text_trim(p, said), 2000);
    if (wanted && !strstr(said, pocl.package))
        return fault_input(f, "%s", said);
    return fault_machine(
        f,
        "%s\nInstall PoCL, which runs OpenCL on the CPU:\n"
        "  sudo apt-get install pocl-opencl-icd ocl-icd-opencl-dev\n"
        "For a driver outside /usr, set CLKIT_DRIVER_FOLDER to the full path of its folder.",
        strstr(said, pocl.package) ? "there is no OpenCL platform." : said);
}

static bool needs_optimiser(pool *p, const machine *m, const char *folder)
{
    if (text_after(m->device.name, pocl.old_device_kind))
        return false;
    job_command ask = {
        .argv = words_of(p, scratch_tool(p, &m->scratch, "driver"), "version", pocl.platform, NULL),
        .folder = folder,
        .backend = ON_DEVICE};
    text_list lines = text_lines(p, command_run(p, m, &ask).output);
    return lines.count > 0 &&
           strtol(lines.items[lines.count - 1], NULL, 10) >= pocl.optimises_from_version;
}

// Asked inside the sandbox, so that the answer is one that jobs can use.
bool device_find(pool *p, machine *m, const char *wanted, fault *f)
{
    opencl_device *d = &m->device;
    d->quirks = wanted ? (driver_quirks){0} : pocl.quirks;
    job_command describe = {.stage = "find-device",
                            .argv = words_of(p, scratch_tool(p, &m->scratch, "driver"), "describe",
                                             wanted ? wanted : pocl.platform, NULL),
                            .folder = scratch_new_folder(p, &m->scratch, f),
                            .backend = ON_DEVICE};
    if (!describe.folder)
        return false;
    sandbox_outcome outcome = command_run(p, m, &describe);
    if (outcome.ending == SANDBOX_FAULT)
        return fault_machine(f, "the sandbox cannot run a program: %s", outcome.fault);
    text_list names = text_lines(p, outcome.output);
    if (outcome.ending != SANDBOX_EXITED || outcome.code != 0 || names.count < 2) {
        if (d->needs_topology)
            return no_device(p, wanted, outcome.output, f);
        d->needs_topology = true;
        return device_find(p, m, wanted, f);
    }
    d->platform = encoding_one_line(p, names.items[names.count - 2], 200);
    d->name = encoding_one_line(p, names.items[names.count - 1], 200);
    d->optimises = !wanted && needs_optimiser(p, m, describe.folder);
    return wanted && text_equal(d->platform, pocl.platform) ? device_find(p, m, NULL, f) : true;
}
