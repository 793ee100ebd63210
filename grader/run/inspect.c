// Runs the program with the probes added to the user's own environment.
#include "run/inspect.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "judge/inspect.h"
#include "run/inspect_process.h"

#define POCL_ICD "/etc/OpenCL/vendors/pocl.icd"

// NAME=VALUE, with the user's value between the two given parts. Any part may be empty.
static const char *around(pool *p, const char *name, const char *separator, const char *before,
                          const char *after)
{
    const char *parts[] = {before, getenv(name), after};
    text_list present = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i] && parts[i][0])
            text_list_add(p, &present, parts[i]);
    return text_format(p, "%s=%s", name, text_join(p, present, separator));
}

static const char *unless_set(pool *p, const char *name, const char *value)
{
    const char *own = getenv(name);
    return text_format(p, "%s=%s", name, own && own[0] ? own : value);
}

static text_list variables_for(pool *p, const machine *w, const char *folder,
                               const lab_device *profile)
{
    // The loader is there for a program that opens it itself, and gets the monitor in its place.
    const char *probes = text_format(p, "%s:%s:libOpenCL.so.1", machine_tool(p, w, "redirect.so"),
                                     machine_tool(p, w, "monitor.so"));
    // LeakSanitizer would blame PoCL's leaks on the program.
    const char *log = text_format(p, "symbolize=0:log_path='%s/" JOURNAL_SANITIZER "'", folder);
    const char *needed = text_format(p, "verify_asan_link_order=0:detect_leaks=0:%s", log);
    return words_of(
        p, around(p, "LD_PRELOAD", ":", NULL, probes),
        around(p, "ASAN_OPTIONS", ":",
               "allocator_may_return_null=1:alloc_dealloc_mismatch=0:handle_abort=1", needed),
        around(p, "UBSAN_OPTIONS", ":", NULL, log), "CLKIT_SIMULATE=1",
        "CLKIT_BUDGET=", unless_set(p, "CLKIT_STEP_LIMIT", INSPECT_STEP_LIMIT),
        // PoCL only keeps the memory. It needs no threads, and must hide no host's division by zero.
        "POCL_DEVICES=basic", "POCL_SIGFPE_HANDLER=0", unless_set(p, "POCL_MEMORY_LIMIT", "4"),
        text_format(p, "POCL_CACHE_DIR=%s/pocl", folder),
        text_format(p, "CLKIT_EVENTS=%s/" JOURNAL_EVENTS, folder),
        text_format(p, "CLKIT_SETTINGS=%s/settings.txt", folder),
        profile->lacks_doubles ? "CLKIT_NO_DOUBLES=1" : NULL, NULL);
}

static bool write_settings(pool *p, const char *folder, const lab_device *profile, fault *f)
{
    const char *settings =
        text_format(p, "profile %s %u %u %u %u\ninspect %s\n", profile->is_gpu ? "gpu" : "cpu",
                    profile->group_limit, profile->kernel_group_limit, profile->local_bytes,
                    profile->warp_width, folder);
    return file_write(path_join(p, folder, "settings.txt"), bytes_of(settings), f);
}

// Only PoCL is needed, and Mesa's Clover throws as it loads, which ends a sanitized C program.
static bool hide_other_drivers(pool *p, const char *folder, text_list *variables, fault *f)
{
    if (getenv("OCL_ICD_VENDORS") || getenv("OPENCL_VENDOR_PATH") || !path_exists(POCL_ICD))
        return true;
    const char *vendors = path_join(p, folder, "vendors");
    text_list_add(p, variables, text_format(p, "OCL_ICD_VENDORS=%s/", vendors));
    bytes library = {0};
    return file_read(p, POCL_ICD, MIB, &library, f) && folder_make(vendors, f) &&
           file_write(path_join(p, vendors, "pocl.icd"), library, f);
}

static const result *inspect_in(pool *p, const machine *w, const inspect_request *request, fault *f)
{
    if (w->no_simulator) {
        fault_machine(f, "%s", w->no_simulator);
        return NULL;
    }
    const char *folder = machine_new_folder(p, w, f);
    if (!folder)
        return NULL;
    text_list variables = variables_for(p, w, folder, request->profile);
    int status = 0;
    if (!write_settings(p, folder, request->profile, f) ||
        !hide_other_drivers(p, folder, &variables, f) ||
        !process_run(p, request->argv, variables,
                     request->keep_stdout_clear ? STDERR_FILENO : STDOUT_FILENO, &status, f))
        return NULL;
    journal *seen = journal_read(p, folder, status, f);
    if (!seen)
        return NULL;
    result *r = judge_journal(p, seen, request->argv);
    r->device = text_format(p, "the simulator, as %s", request->profile->description);
    return r;
}

const result *inspect(pool *p, const course *c, const inspect_request *request, fault *f)
{
    const machine *w = machine_open_without_device(p, c, f);
    if (!w)
        return NULL;
    const result *r = inspect_in(p, w, request, f);
    machine_close(w);
    return r;
}
