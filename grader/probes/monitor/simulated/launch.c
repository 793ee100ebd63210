// Runs launches in the simulator.
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>

#include "base/event.h"
#include "bind.h"
#include "probes/monitor/settings.h"
#include "probes/spirv/spirv.h"
#include "program.h"
#include "progress.h"

// More would take days. Such a size is nearly always a negative number.
#define MOST_WORK_ITEMS ((size_t)1 << 40)

// A hang ends the process in the middle of its launch.
static void on_finding(void *context, const sim_finding *finding)
{
    (void)context;
    progress_end();
    events_write_finding(finding);
}

simulator *the_simulator(void)
{
    static simulator *sim;
    if (!sim) {
        sim_listener listener = events_listener();
        listener.found = on_finding;
        listener.progressed = settings.journal ? progress_show : NULL;
        sim = sim_new(listener);
    }
    return sim;
}

void simulated_start(void)
{
    events_announce_watching();
}

void simulated_check_launch(const kernel_record *record, const queue_record *queue,
                            const grid *shape)
{
    const kernel *self = record->base.handle;
    const size_t *required = self->code->required_group;
    if (queue->context != self->program->context)
        call_fail(CL_INVALID_CONTEXT, "The queue and the kernel belong to different contexts.");
    size_t items = 1, end = 0;
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        if (__builtin_mul_overflow(items, shape->global[i], &items) || items > MOST_WORK_ITEMS)
            call_fail(CL_INVALID_GLOBAL_WORK_SIZE,
                      "The grid has more than 2^40 work-items, which is the simulator's limit.");
        if (__builtin_add_overflow(shape->offset[i], shape->global[i], &end))
            call_take(CL_INVALID_GLOBAL_OFFSET);
    }
    for (cl_uint i = 0; required[0] && i < 3; i++)
        if (required[i] != (i < shape->dimensions ? shape->local[i] : 1))
            call_fail(CL_INVALID_WORK_GROUP_SIZE,
                      "The kernel requires a local size of %zu x %zu x %zu.", required[0],
                      required[1], required[2]);
}

// The program's own rounding, traps and decimal comma must not reach its kernels.
static sim_ending run_apart(const sim_launch *launch)
{
    static locale_t plain;
    plain = plain ? plain : newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t own_locale = uselocale(plain);
    fenv_t own_arithmetic;
    fegetenv(&own_arithmetic);
    fesetenv(FE_DFL_ENV);
    progress_begin();
    const sim_ending ending = budget_run(the_simulator(), *launch);
    progress_end();
    fflush(stdout);
    fesetenv(&own_arithmetic);
    uselocale(own_locale);
    return ending;
}

static cl_int run(command *self, const sim_launch *launch)
{
    const uint64_t before = budget_spent();
    if (run_apart(launch) == SIM_TOO_LARGE) {
        report_finding(ID_SIMULATOR_FAILURE, &self->base.site,
                       "The simulator cannot run kernel %.100s: its groups need too much private "
                       "or local memory.",
                       launch->kernel->name);
        return CL_OUT_OF_RESOURCES;
    }
    if (settings.duration_count == 0)
        self->duration += (cl_ulong)((double)(budget_spent() - before) * 1e9 / SIM_STEPS_A_SECOND);
    return CL_SUCCESS;
}

cl_int simulated_launch(command *self, const kernel_record *record, const argument *arguments,
                        const grid *shape)
{
    const sim_kernel *code = ((const kernel *)record->base.handle)->code;
    sim_argument *bound = allocate(code->parameters.count * sizeof *bound);
    sim_launch launch = {.kernel = code,
                         .arguments = bound,
                         .dimensions = shape->dimensions,
                         .warp_width = warp_width(),
                         .constant_limit = CONSTANT_BYTES,
                         .wants_touches = true};
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        launch.offset[i] = shape->offset[i];
        launch.global[i] = shape->global[i];
        launch.local[i] = shape->local[i];
    }
    cl_int status = bind_arguments(self->asked.queue, code, arguments, bound);
    if (status == CL_SUCCESS)
        status = run(self, &launch);
    const cl_int returned = unbind_arguments(self->asked.queue, code, arguments);
    free(bound);
    return status ? status : returned;
}
