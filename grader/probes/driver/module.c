// From kernel.cl to a case's kernel in the simulator.
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "probes/driver/driver.h"

const char *module_fault_as_log(pool *p, const fault *f)
{
    char *rest = NULL;
    const unsigned long line =
        text_starts(f->message, "line ") ? strtoul(f->message + strlen("line "), &rest, 10) : 0;
    if (line > 0 && *rest == ':')
        return text_format(p, "kernel.cl:%lu:1: error%s\n", line, rest);
    return text_format(p, "error: %s\n", f->message);
}

static _Noreturn void blame_source(pool *p, const char *kernel, const char *log, bool needs_doubles)
{
    sim_finding finding = {.id = ID_KERNEL_COMPILE_ERROR,
                           .kernel = kernel,
                           .message = log,
                           .line = spirv_error_line(p, log)};
    if (needs_doubles) {
        finding.id = ID_DOUBLE_UNSUPPORTED;
        finding.message = "kernel.cl uses `double`, but this device has no double precision.";
    }
    stop_with(&finding);
}

static _Noreturn void explain_fault(pool *p, const char *kernel, const fault *f)
{
    if (f->kind == FAULT_INPUT)
        blame_source(p, kernel, module_fault_as_log(p, f), false);
    stop_with_finding(ID_SIMULATOR_FAILURE, kernel, "The simulator cannot load %s: %s", kernel,
                      f->message);
}

static bytes build(pool *p, const launch_case *launch)
{
    const spirv_request request = {.source = pool_adopt(p, ocl_read_source("kernel.cl")),
                                   .options = launch->options,
                                   .saves = true};
    const spirv_result built = spirv_compile(p, &request);
    if (built.verdict == SPIRV_BAD_SOURCE)
        blame_source(p, launch->kernel, built.log, built.needs_doubles);
    if (built.verdict == SPIRV_UNSUPPORTED)
        stop_with_finding(ID_SIMULATOR_FAILURE, launch->kernel, "The simulator cannot build %s: %s",
                          launch->kernel, text_trim(p, built.log));
    if (built.verdict != SPIRV_BUILT)
        stop_with_error("%s", text_trim(p, built.log));
    return built.module;
}

const sim_kernel *module_load_kernel(pool *p, const launch_case *launch)
{
    const bytes module = build(p, launch);
    fault f = {0};
    sim_program *program = sim_load(&module, 1, &f);
    if (program == NULL)
        explain_fault(p, launch->kernel, &f);
    signature_check_name(p, launch, sim_kernel_names(program));
    const sim_kernel *kernel = sim_find_kernel(program, launch->kernel, &f);
    if (kernel == NULL)
        explain_fault(p, launch->kernel, &f);
    return kernel;
}
