// PoCL has faults of its own, and a limit on CPU time cannot tell a slow kernel from a stuck one. So
// where PoCL crashes or runs out of time on a case that is right and clean in the simulator, the
// simulator's verdict stands. So it does for a task's wrong values, if PoCL also gets one of its
// kernels wrong when no host code of the student's takes part.
#include "base/encoding.h"
#include "run/steps.h"

// The steps that a second simulation may take, for each second of CPU time that the lab allows a case. By
// default that is over a hundred times what the longest case of the course's solutions takes.
#define STEPS_FOR_A_SECOND UINT64_C(1000000000)

// One group that takes longer than this many times its usual limit would not have ended on PoCL
// either, which runs a lone work-item faster than the simulator does.
enum { GROUP_SCALE = 4 };

// The simulator has found every function of the student's own, so a missing one is the driver's.
bool driver_fails_build(const driver_quirks *quirks, const build *b)
{
    return quirks->yields_to_simulator &&
           (b->crashed ||
            (b->refused && b->problem && text_starts(b->problem, quirks->missing_builtin)));
}

// On a busy machine the clock can end a slow kernel before its CPU time does.
static bool ran_out_of_time(const case_run *native)
{
    return native->ending == RUN_CPU_LIMIT || native->ending == RUN_WALL_LIMIT;
}

static bool broke_down(const case_run *native)
{
    return ran_out_of_time(native) || native->ending == RUN_SIGNALED ||
           (!run_succeeded(native) && run_find(native, ID_CRASH)) ||
           (native->device_lacks && !run_is_right(native));
}

static bool gave_wrong_values(const case_run *native)
{
    return run_succeeded(native) && !run_is_right(native);
}

// `witness` is a kernel's own case that the device gets wrong, or NULL.
static bool may_be_overruled(const case_run *native, const case_data *witness)
{
    return broke_down(native) || (witness && gave_wrong_values(native));
}

static bool is_simulated_case(const case_run *r, const lab_suite *suite)
{
    return r->data->suite == suite && r->simulated && !r->knocked_out;
}

static case_run *run_on_device(const evidence *e, const case_data *data)
{
    LIST_EACH(case_run, r, e->runs)
        if (r->data == data && !r->simulated && !r->knocked_out && r->ending != RUN_NOT_MADE)
            return r;
    return NULL;
}

// So many launches within the first budget are small ones, and then it is the host that takes the
// time. The simulator would not get further than PoCL did.
static bool is_held_up_by_host(const case_run *simulated, const case_run *native)
{
    return native && ran_out_of_time(native) && simulated->over_budget &&
           simulated->launches.count >= MOST_REPEATED_EVENTS;
}

// A second simulation is slow, so it is not made for code that the simulator has already found wrong.
static bool is_worth_simulating(const evidence *e, const lab_suite *suite)
{
    LIST_EACH(const case_run, r, e->runs) {
        if (!is_simulated_case(r, suite) || r->ending == RUN_NOT_MADE)
            continue;
        if (r->over_budget ? run_has_unsafe_kernel(r) : !run_is_sound(r))
            return false;
        if (is_held_up_by_host(r, run_on_device(e, r->data)))
            return false;
    }
    return true;
}

static bool device_ever(const evidence *e, const lab_suite *suite, bool (*did)(const case_run *))
{
    LIST_EACH(const case_run, r, e->runs) {
        const case_run *native = is_simulated_case(r, suite) ? run_on_device(e, r->data) : NULL;
        if (native && did(native))
            return true;
    }
    return false;
}

// The visible cases of the task's kernels that the simulator finished, or none if a kernel fails any.
static run_list plan_kernels_alone(pool *p, const evidence *e, const lab_suite *task)
{
    run_list runs = {0};
    LIST_EACH(const case_run, r, e->runs) {
        const lab_suite *kernel = r->data->suite;
        if (!kernel->is_kernel || !task_launches(e, task->name, kernel->name))
            continue;
        if (r->over_budget ? run_has_unsafe_kernel(r) : !run_is_sound(r))
            return (run_list){0};
        if (r->simulated && !r->over_budget && !r->data->spec->secret)
            LIST_APPEND(p, runs, (case_run){.data = r->data});
    }
    return runs;
}

// A host can tell where it runs, so only the driver can show that wrong values are the device's.
// A device that gets no case right may be broken altogether, and is then no witness.
static const case_data *find_witness(pool *p, const case_set *set, evidence *e,
                                     const lab_suite *task, const char *device_cache)
{
    if (task->is_kernel || !device_ever(e, task, gave_wrong_values))
        return NULL;
    const run_list runs = plan_kernels_alone(p, e, task);
    const batch b = {.backend = ON_DEVICE, .kernel = &e->kernel_file, .cache = device_cache};
    fault f = {0};
    if (runs.count > 0 && !batch_run(p, set, &b, runs, &f)) {
        e->fault = text_format(p, "%s", f.message);
        return NULL;
    }
    const case_data *witness = NULL;
    bool device_works = false;
    LIST_EACH(const case_run, r, runs) {
        device_works = device_works || run_is_right(r);
        if (!witness && gave_wrong_values(r))
            witness = r->data;
    }
    return device_works ? witness : NULL;
}

static bool simulate_further(pool *p, const case_set *set, evidence *e, case_run *r)
{
    const bool is_kernel = r->data->suite->is_kernel;
    const batch b = {
        .backend = ON_SIMULATOR,
        .simulation = {.budget = e->lab->cpu_seconds * STEPS_FOR_A_SECOND,
                       .group_scale = GROUP_SCALE,
                       .has_doubles = build_has_doubles_on(&e->kernel, r->data->spec->device)},
        .program = is_kernel ? NULL : e->host.product,
        .kernel = &e->kernel_file,
        .cache = e->kernel.product};
    case_run again = {.data = r->data, .counted = r->counted};
    fault f = {0};
    if (!batch_run(p, set, &b, (run_list){&again, 1}, &f)) {
        e->fault = text_format(p, "%s", f.message);
        return false;
    }
    *r = again;
    return true;
}

// What only the device's run found may be why it broke down.
static bool found_nothing_new(const case_run *native, const case_run *simulated)
{
    for (size_t i = 0; !native->device_lacks && i < native->findings.count; i++) {
        const char *id = native->findings.items[i].id;
        if (!text_equal(id, ID_CRASH) && !run_find(simulated, id))
            return false;
    }
    return true;
}

static const char *failure_text(pool *p, const case_run *native, const case_data *witness)
{
    if (!broke_down(native))
        return text_format(p, "gave wrong values on case %s of kernel %s without host.c, and",
                           witness->spec->name, witness->suite->name);
    if (!native->device_lacks)
        return ran_out_of_time(native) ? "ran out of time" : "crashed";
    // The program can choose those words, so they could carry a hidden case's data.
    return text_format(p, "has no %s, and failed",
                       native->data->spec->secret ? "support for it"
                                                  : encoding_one_line(p, native->device_lacks, 80));
}

static void overrule(pool *p, evidence *e, case_run *native, const case_data *witness)
{
    const case_data *data = native->data;
    native->void_result = true;
    if (e->device_fault)
        return;
    e->device_fault = text_format(
        p,
        "PoCL %s on %s%s of %s %s. The simulator ran it to its end and found it right and clean, "
        "so the simulator's verdict stands.",
        failure_text(p, native, witness), data->spec->secret ? "a hidden case" : "case ",
        data->spec->secret ? "" : data->spec->name, data->suite->is_kernel ? "kernel" : "task",
        data->suite->name);
}

// Whether the simulator finds every case right and clean that the device did not get through.
static bool vouches_for_suite(pool *p, const case_set *set, evidence *e, const lab_suite *suite,
                              bool has_device, const case_data *witness)
{
    LIST_EACH(case_run, simulated, e->runs) {
        const case_run *native = run_on_device(e, simulated->data);
        if (!is_simulated_case(simulated, suite) || (native && !may_be_overruled(native, witness)))
            continue;
        const bool unfinished = simulated->over_budget || simulated->ending == RUN_NOT_MADE;
        if (unfinished && !simulate_further(p, set, e, simulated))
            return false;
        if (simulated->over_budget && !has_device)
            e->fault = "PoCL cannot build kernel.cl, and a case is too long for the simulator "
                       "alone. Tell your instructor.";
        if (!run_is_sound(simulated) || (native && !found_nothing_new(native, simulated)))
            return false;
    }
    return true;
}

static void overrule_suite(pool *p, const case_set *set, evidence *e, const lab_suite *suite,
                           bool has_device, const char *device_cache)
{
    if (!is_worth_simulating(e, suite))
        return;
    const case_data *witness = find_witness(p, set, e, suite, device_cache);
    const bool device_failed = !has_device || witness || device_ever(e, suite, broke_down);
    if (!device_failed || !vouches_for_suite(p, set, e, suite, has_device, witness))
        return;
    LIST_EACH(const case_run, simulated, e->runs) {
        case_run *native = run_on_device(e, simulated->data);
        if (is_simulated_case(simulated, suite) && native && may_be_overruled(native, witness))
            overrule(p, e, native, witness);
    }
}

void overrule_device(pool *p, const case_set *set, evidence *e, const build *failed_build,
                     const char *device_cache)
{
    const lab *l = e->lab;
    if (failed_build)
        e->device_fault = text_format(
            p, "PoCL cannot build kernel.cl (%s). The simulator can, so its verdict stands.",
            failed_build->crashed ? "its compiler crashes" : failed_build->problem);
    for (size_t i = 0; i < l->suites.count && !e->fault; i++)
        if (!task_is_apart(e, &l->suites.items[i]))
            overrule_suite(p, set, e, &l->suites.items[i], !failed_build, device_cache);
}
