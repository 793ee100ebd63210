// The simulator as part of a process: where its events go, and the limits that its launches have.
#include <stdlib.h>
#include <unistd.h>

#include "probes/spirv/spirv.h"

enum { CANNOT_REPORT = 3 };

void events_write(const probe_event *e)
{
    const char *path = getenv("CLKIT_EVENTS");
    if (path && event_append(path, e))
        return;
    event_write(STDERR_FILENO, e);
    if (path && *path != '\0')
        _exit(CANNOT_REPORT);
}

void events_announce_watching(void)
{
    static pid_t announced;
    if (getenv("CLKIT_EVENTS") && announced != getpid())
        events_write(&(probe_event){.kind = EVENT_WATCHING});
    announced = getpid();
}

void events_write_finding(const sim_finding *finding)
{
    events_write(
        &(probe_event){.kind = finding->certainty == SIM_PROVEN ? EVENT_FINDING : EVENT_REMARK,
                       .id = finding->id,
                       .kernel = finding->kernel ? finding->kernel : "",
                       .message = finding->message,
                       .line = finding->line,
                       .column = finding->column,
                       .other_line = finding->other_line});
}

static void on_finding(void *context, const sim_finding *finding)
{
    (void)context;
    events_write_finding(finding);
}

static void on_counts(void *context, const probe_event *costs)
{
    (void)context;
    events_write(costs);
}

sim_listener events_listener(void)
{
    return (sim_listener){.found = on_finding, .counted = on_counts, .output = stdout};
}

uint32_t sampler_bits(bool normalised, unsigned address, bool linear)
{
    static const uint32_t addresses[] = {0, SAMPLER_CLAMP_TO_EDGE, SAMPLER_CLAMP, SAMPLER_REPEAT,
                                         SAMPLER_MIRRORED_REPEAT};
    return (normalised ? SAMPLER_NORMALISED : 0U) +
           (address < COUNT_OF(addresses) ? addresses[address] : 0) +
           (linear ? SAMPLER_LINEAR : SAMPLER_NEAREST);
}

// A launch takes time of its own, so a host that keeps making tiny ones must use up its budget too.
enum { STEPS_A_LAUNCH = 20000 };

static uint64_t launches;

// What the process has simulated so far.
static uint64_t spent;

static void ignore(const char *variable, const char *wanted, bool *has_said)
{
    if (!*has_said)
        fprintf(stderr, "simulator: ignoring %s=%s: not %s\n", variable, getenv(variable), wanted);
    *has_said = true;
}

static uint64_t group_steps(uint64_t usual)
{
    static bool has_said;
    const char *text = getenv("CLKIT_STEP_LIMIT");
    if (!text || *text == '\0' || usual == 0)
        return usual;
    char *end = NULL;
    const double factor = strtod(text, &end);
    if (*end != '\0' || !(factor >= 0)) {
        ignore("CLKIT_STEP_LIMIT", "a number from 0 up", &has_said);
        return usual;
    }
    if (factor == 0 || factor > 1e9)
        return 0;
    const uint64_t steps = (uint64_t)(factor * (double)SIM_STEPS_A_SECOND);
    return steps > 0 ? steps : 1;
}

static bool read_budget(uint64_t *budget)
{
    static bool has_said;
    const char *text = getenv("CLKIT_BUDGET");
    if (!text || *text == '\0')
        return false;
    if (text_to_number(text, budget))
        return true;
    ignore("CLKIT_BUDGET", "a whole number", &has_said);
    return false;
}

// Without exit handlers, which could launch again or wait for this launch.
static _Noreturn void leave(int status)
{
    fflush(NULL);
    _exit(status);
}

static _Noreturn void leave_over_budget(void)
{
    events_write(&(probe_event){.kind = EVENT_OVER_BUDGET});
    leave(EXIT_OVER_BUDGET);
}

sim_ending budget_run(simulator *sim, sim_launch launch)
{
    uint64_t budget = 0;
    const bool is_limited = read_budget(&budget);
    const uint64_t charged = spent + launches++ * STEPS_A_LAUNCH;
    if (is_limited && charged >= budget)
        leave_over_budget();
    launch.budget = is_limited ? budget - charged : 0;
    // A counted case is large enough to tell slow from fast, so a long group is no sign of a hang.
    launch.group_steps = group_steps(launch.wants_counts && is_limited ? 0 : SIM_STEPS_A_SECOND);
    const sim_outcome outcome = sim_run(sim, &launch);
    spent += outcome.steps;
    if (outcome.ending == SIM_OVER_BUDGET)
        leave_over_budget();
    if (outcome.ending == SIM_HUNG)
        leave(EXIT_KERNEL_HANG);
    return outcome.ending;
}

uint64_t budget_spent(void)
{
    return spent;
}
