// The plan for grading. The simulator goes first: it takes milliseconds where PoCL's compiler takes
// seconds, and a kernel that it finds unsafe need not run on the device at all. Such a kernel's
// native result would be luck, so its tasks are judged in the simulator alone, where it repeats.
//
// A kernel that fails its own cases is replaced by a stand-in, if the lab has one (stand_ins.c).
//
// Every case is simulated as far as a budget of steps allows, and the device judges the rest.
#include <pthread.h>

#include "run/steps.h"

typedef struct {
    pool *pool;
    const case_set *set;
    const check_plan *plan;
    evidence *e;
    const char *simulator_cache; // or NULL
    stand_in_set stand_ins;
    batch simulated_program; // how the tasks were simulated, if they were
    build device_build;
    enum { BUILD_NOT_STARTED, BUILD_IN_THREAD, BUILD_DONE } device_build_state;
    pthread_t builder;
    bool device_is_broken;
    bool device_cannot_build; // though the simulator can, and the source is not to blame
} job;

static void *build_for_device(void *argument)
{
    job *j = argument;
    j->device_build = compile_kernel_for_device(j->pool, j->set, &j->e->kernel_file);
    j->device_is_broken =
        control_fails_build(j->pool, j->set, CONTROL_BUILD_KERNEL, &j->device_build);
    return NULL;
}

static const build *device_build(job *j)
{
    if (j->device_build_state == BUILD_IN_THREAD)
        pthread_join(j->builder, NULL);
    else if (j->device_build_state == BUILD_NOT_STARTED)
        build_for_device(j);
    j->device_build_state = BUILD_DONE;
    return &j->device_build;
}

static bool kernel_is_usable(const job *j)
{
    return j->e->kernel_file.text && build_succeeded(&j->e->kernel);
}

static bool can_simulate(const job *j)
{
    return kernel_is_usable(j) && j->set->machine->toolchain && !j->e->simulator_refusal;
}

// The device may refuse kernel.cl too, if it has the time to say so.
static void heed_device_build(job *j)
{
    const build *b = device_build(j);
    if (build_succeeded(b) || b->out_of_time)
        return;
    if (can_simulate(j) && !j->device_is_broken &&
        driver_fails_build(&j->set->machine->device.quirks, b))
        j->device_cannot_build = true;
    else
        j->e->kernel = *b;
}

static void compile_kernel(job *j)
{
    evidence *e = j->e;
    if (!j->set->machine->toolchain) {
        e->kernel = *device_build(j);
        return;
    }
    e->kernel = compile_kernels(j->pool, j->set, &e->kernel_file);
    j->simulator_cache = e->kernel.product;
    const bool is_broken = control_fails_build(j->pool, j->set, CONTROL_BUILD_SPIRV, &e->kernel);
    if (is_broken || !e->kernel.fault || e->kernel.out_of_time)
        return;
    e->simulator_refusal = text_format(
        j->pool,
        "The device compiles kernel.cl, but the simulator does not: %s. That is no fault "
        "of the kernel; tell your instructor.",
        text_trim(j->pool, e->kernel.fault));
    e->kernel = *device_build(j);
}

static void make_batch(job *j, const batch *b, run_list runs)
{
    evidence *e = j->e;
    // What keeps the program from running takes nothing from the kernels' own checks.
    const char **problem = b->program ? &e->host.fault : &e->fault;
    fault f = {0};
    if (runs.count == 0 || *problem)
        return;
    if (!batch_run(j->pool, j->set, b, runs, &f))
        *problem = text_format(j->pool, "%s", f.message);
    else if (b->program)
        *problem = control_problem_in_runs(j->pool, j->set, runs);
    for (size_t i = 0; i < runs.count && !*problem; i++)
        LIST_APPEND(j->pool, e->runs, runs.items[i]);
}

// Hidden cases get a batch of their own, or a visible run could read their inputs and print them.
// So do those on a device without doubles, in a lab that has them.
static void make_runs(job *j, batch b, run_list runs)
{
    run_list parts[2][2] = {0};
    b.kernel = &j->e->kernel_file;
    b.stand_ins = &j->stand_ins;
    LIST_EACH(const case_run, r, runs) {
        const bool hidden = r->data->spec->secret != NULL;
        const bool doubles =
            b.backend == ON_SIMULATOR && build_has_doubles_on(&j->e->kernel, r->data->spec->device);
        LIST_APPEND(j->pool, parts[hidden][doubles], *r);
    }
    for (size_t i = 0; i < 4; i++) {
        b.simulation.has_doubles = i % 2 == 1;
        make_batch(j, &b, parts[i / 2][i % 2]);
    }
}

static void add_run(job *j, run_list *runs, const case_data *data)
{
    case_run r = {.data = data};
    r.counted = lab_counts_case(j->set->lab, data->spec);
    r.lists_calls = data->suite->fails_calls && !data->spec->secret;
    LIST_APPEND(j->pool, *runs, r);
}

// Most wrong kernels fail on a small case, and the large ones take most of the simulator's time.
enum { SMALL_CASE_SIZE = 130 };

// The kernels' cases are simulated in the order of these numbers.
static size_t stage_of(const job *j, const case_data *data)
{
    if (j->plan->by_puzzle)
        return (size_t)(data->suite - j->set->lab->suites.items);
    return j->plan->small_cases_first && data->size <= SMALL_CASE_SIZE ? 0 : 1;
}

// The kernels' cases of the stages from `first` up to `end`.
static void run_kernels(job *j, size_t first, size_t end)
{
    run_list runs = {0};
    LIST_EACH(const case_data, data, j->set->cases)
        if (data->suite->is_kernel && stage_of(j, data) >= first && stage_of(j, data) < end &&
            !build_of_kernel(&j->e->kernel, data->suite->name)->refused)
            add_run(j, &runs, data);
    make_runs(j,
              (batch){.backend = ON_SIMULATOR,
                      .simulation.budget = KERNEL_BUDGET,
                      .cache = j->simulator_cache},
              runs);
}

// The kernels' cases that the simulator did not finish.
static void finish_kernels_on_device(job *j)
{
    const evidence *e = j->e;
    run_list runs = {0};
    LIST_EACH(const case_run, r, e->runs)
        if (r->over_budget && !kernel_is_unsafe(e, r->data->suite->name))
            LIST_APPEND(j->pool, runs, (case_run){.data = r->data});
    if (runs.count > 0 && build_succeeded(device_build(j)))
        make_runs(j, (batch){.backend = ON_DEVICE, .cache = j->device_build.product}, runs);
    else if (runs.count > 0 && j->device_build.out_of_time)
        j->e->fault = OUT_OF_TIME_REASON;
    else if (runs.count > 0)
        heed_device_build(j);
}

static bool some_kernel_hung(const evidence *e)
{
    for (size_t i = 0; i < e->runs.count; i++)
        if (run_has_hung_kernel(&e->runs.items[i]))
            return true;
    return false;
}

static void simulate_program(job *j)
{
    const case_set *set = j->set;
    run_list runs = {0};
    // A task whose answer does not come from a kernel may launch one all the same.
    LIST_EACH(const case_data, data, set->cases)
        if (!data->suite->is_kernel && (data->suite->launches || j->stand_ins.kernels.count > 0))
            add_run(j, &runs, data);
    plan_knock_outs(j->pool, set, &runs);
    // The device will not run a kernel that hangs, so the simulator must go far enough to see it.
    const uint64_t budget = some_kernel_hung(j->e) ? KERNEL_BUDGET : TASK_BUDGET;
    j->simulated_program = (batch){.backend = ON_SIMULATOR,
                                   .simulation.budget = budget,
                                   .program = j->e->host.product,
                                   .cache = j->simulator_cache,
                                   .stand_ins = &j->stand_ins};
    make_runs(j, j->simulated_program, runs);
    for (unsigned round = 0; round < WIPE_ROUNDS; round++)
        make_runs(j, j->simulated_program, plan_wipes(j->pool, j->e));
}

static bool task_is_unsafe(const evidence *e, const lab_suite *task)
{
    LIST_EACH(const case_run, r, e->runs) {
        if (r->data->suite != task)
            continue;
        // The host can make up findings, so only those that cost points may spare it the device.
        if (r->simulated && !r->knocked_out && run_has_unsafe_kernel(r))
            return true;
        for (size_t i = 0; i < r->launches.count; i++)
            if (kernel_is_unsafe(e, r->launches.items[i].kernel))
                return true;
    }
    return false;
}

// A host that passed a limit before its first launch would only do so again.
static bool task_is_stuck(const evidence *e, const lab_suite *task)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == task && !r->knocked_out && !r->over_budget &&
            r->ending >= RUN_CPU_LIMIT && r->launches.count == 0)
            return true;
    return false;
}

static run_list plan_device_runs(job *j, bool *needs_kernel)
{
    const case_set *set = j->set;
    run_list runs = {0};
    *needs_kernel = false;
    for (size_t i = 0; i < set->cases.count; i++) {
        const lab_suite *suite = set->cases.items[i].suite;
        if (suite->is_kernel || task_is_apart(j->e, suite) ||
            (suite->launches && (!kernel_is_usable(j) || j->device_cannot_build)) ||
            task_is_stuck(j->e, suite) || task_is_unsafe(j->e, suite))
            continue;
        add_run(j, &runs, &set->cases.items[i]);
        *needs_kernel = *needs_kernel || suite->launches;
    }
    if (*needs_kernel && !can_simulate(j))
        plan_knock_outs(j->pool, set, &runs);
    return runs;
}

static void run_program_on_device(job *j)
{
    evidence *e = j->e;
    bool needs_kernel = false;
    run_list runs = plan_device_runs(j, &needs_kernel);
    if (needs_kernel) {
        heed_device_build(j);
        runs = plan_device_runs(j, &needs_kernel);
    }
    const batch b = {.backend = ON_DEVICE,
                     .program = e->host.product,
                     .cache = needs_kernel ? j->device_build.product : NULL};
    make_runs(j, b, runs);
    trials_run(j->pool, j->set, b, e);
}

static void void_lucky_runs(evidence *e)
{
    LIST_EACH(case_run, r, e->runs) {
        r->void_result = r->void_result || (!r->simulated && task_is_unsafe(e, r->data->suite));
    }
}

static bool simulator_failed(const evidence *e)
{
    for (size_t i = 0; i < e->runs.count; i++)
        if (simulator_gave_up(e, &e->runs.items[i]))
            return true;
    return false;
}

static int smaller_case_first(const void *a, const void *b)
{
    const case_run *x = a;
    const case_run *y = b;
    if (x->data != y->data)
        return x->data < y->data ? -1 : 1;
    return 2 * (x->knocked_out - y->knocked_out) + (y->simulated - x->simulated);
}

static bool has_enough(job *j)
{
    if (!j->plan->is_enough)
        return false;
    LIST_SORT(j->e->runs, smaller_case_first);
    return j->plan->is_enough(j->pool, j->e, j->plan->context);
}

static bool all_runs_are_sound(const evidence *e)
{
    LIST_EACH(const case_run, r, e->runs)
        if (!run_is_sound(r))
            return false;
    return true;
}

static void simulate_kernels(job *j)
{
    const check_plan *plan = j->plan;
    size_t done = 0;
    do {
        const size_t end = done > 0 ? done + 1 : plan->first_puzzle + 1;
        run_kernels(j, done, end);
        done = end;
        if ((j->e->runs.count > 0 || plan->by_puzzle) && !simulator_failed(j->e))
            has_enough(j);
    } while (plan->by_puzzle && done < j->set->lab->suites.count && all_runs_are_sound(j->e));
    run_kernels(j, done, SIZE_MAX);
}

// Returns whether it went through all its stages.
static bool run_program(job *j)
{
    evidence *e = j->e;
    if (can_simulate(j) || j->stand_ins.file.text)
        simulate_program(j);
    stand_ins_settle(j->pool, j->set, e, &j->stand_ins);
    if (e->host.fault || has_enough(j))
        return false;
    e->trials.count = 0; // those of an earlier round had other stand-ins
    if (j->simulated_program.program)
        trials_run(j->pool, j->set, j->simulated_program, e);
    run_program_on_device(j);
    LIST_SORT(e->runs, smaller_case_first);
    return true;
}

const evidence *gather_check(pool *p, const case_set *set, const submission *files,
                             const check_plan *plan)
{
    if (lab_is_project(set->lab))
        return gather_project(p, set, files);
    evidence *e = evidence_begin(p, set, files);
    job j = {.pool = p, .set = set, .plan = plan, .e = e};
    if (e->kernel_file.text && e->host_file.text && plan->use_two_cores &&
        pthread_create(&j.builder, NULL, build_for_device, &j) == 0)
        j.device_build_state = BUILD_IN_THREAD;

    if (e->kernel_file.text)
        compile_kernel(&j);
    if (can_simulate(&j))
        simulate_kernels(&j);
    if (can_simulate(&j) && !plan->kernels_only)
        finish_kernels_on_device(&j);
    if (e->host_file.text && !plan->kernels_only && !has_enough(&j)) {
        e->host = compile_host(p, set, &e->host_file);
        control_fails_build(p, set, CONTROL_BUILD_HOST, &e->host);
    }
    if (e->host.product) {
        stand_ins_choose(p, set, files, e, &j.stand_ins);
        while (run_program(&j) && stand_ins_reconsider(p, set, e, &j.stand_ins))
            continue;
    }
    LIST_SORT(e->runs, smaller_case_first);
    if (can_simulate(&j) && set->machine->device.quirks.yields_to_simulator)
        overrule_device(p, set, e, j.device_cannot_build ? &j.device_build : NULL,
                        j.device_build_state == BUILD_DONE ? j.device_build.product : NULL);
    void_lucky_runs(e);
    stand_ins_remove(p, &j.stand_ins);
    if (e->host.product)
        folder_remove(path_parent(p, e->host.product));
    if (j.simulator_cache)
        folder_remove(path_parent(p, j.simulator_cache));
    if (j.device_build_state == BUILD_IN_THREAD)
        device_build(&j);
    return e;
}
