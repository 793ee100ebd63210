// The order of work. The simulator goes first: it takes milliseconds where PoCL's compiler takes
// seconds, and a kernel that it finds unsafe need not run on the device at all. Such a kernel's
// native result would be luck, so its tasks are judged in the simulator alone, where it repeats.
//
// Every case is simulated as far as a budget of steps allows, and the device judges the rest.
#include <pthread.h>

#include "base/file.h"
#include "judge/checks.h"
#include "judge/verdict.h"
#include "run/appeal.h"
#include "run/batch.h"
#include "run/engine.h"
#include "run/excuse.h"
#include "run/headers.h"

// The steps that one case may take in the simulator. A kernel's are several times the limit of one
// group, so that a hang is named. A task's are below it, since its groups may rightly be long.
#define KERNEL_BUDGET UINT64_C(450000000)
#define TASK_BUDGET UINT64_C(30000000)

typedef struct {
    pool *pool;
    evidence *e;
    const engine_options *options;
    const char *kernel_source;   // or NULL
    const char *simulator_cache; // or NULL
    build device_build;
    enum { BUILD_NOT_STARTED, BUILD_IN_THREAD, BUILD_DONE } device_build_state;
    pthread_t builder;
    bool device_is_broken;
    bool device_cannot_build; // though the simulator can, and the source is not to blame
    bool has_told_of_loss;
} job;

static void *build_for_device(void *argument)
{
    job *j = argument;
    j->device_build = compile_kernel_for_device(j->pool, j->e->case_set, j->kernel_source);
    j->device_is_broken =
        excuse_build(j->pool, j->e->case_set, CONTROL_BUILD_KERNEL, &j->device_build);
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
    return j->kernel_source && build_succeeded(&j->e->kernel);
}

static bool can_simulate(const job *j)
{
    return kernel_is_usable(j) && j->e->case_set->machine->toolchain && !j->e->simulator_refusal;
}

// The device may refuse kernel.cl too, if it has the time to say so.
static void heed_device_build(job *j)
{
    const build *b = device_build(j);
    if (build_succeeded(b) || text_equal(b->fault, MACHINE_OUT_OF_TIME))
        return;
    if (can_simulate(j) && !j->device_is_broken && appeal_excuses_build(j->e->case_set->machine, b))
        j->device_cannot_build = true;
    else
        j->e->kernel = *b;
}

static void compile_kernel(job *j)
{
    evidence *e = j->e;
    if (!e->case_set->machine->toolchain) {
        e->kernel = *device_build(j);
        return;
    }
    e->kernel = compile_kernel_for_simulator(j->pool, e->case_set, j->kernel_source);
    j->simulator_cache = e->kernel.product;
    const bool is_broken = excuse_build(j->pool, e->case_set, CONTROL_BUILD_SPIRV, &e->kernel);
    if (is_broken || !e->kernel.fault || text_equal(e->kernel.fault, MACHINE_OUT_OF_TIME))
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
    if (!batch_run(j->pool, e->case_set, b, runs, &f))
        *problem = text_format(j->pool, "%s", f.message);
    else if (b->program)
        *problem = excuse_for_runs(j->pool, e->case_set, runs);
    for (size_t i = 0; i < runs.count && !*problem; i++)
        LIST_APPEND(j->pool, e->runs, runs.items[i]);
}

// Hidden cases get a batch of their own, or a visible run could read their inputs and print them.
// So do those on a device without doubles, in a lab that has them.
static void make_runs(job *j, batch b, run_list runs)
{
    run_list parts[2][2] = {0};
    b.kernel_source = j->kernel_source;
    for (size_t i = 0; i < runs.count; i++) {
        run *r = &runs.items[i];
        r->simulated = b.backend == ON_SIMULATOR;
        const bool hidden = r->data->spec->secret != NULL;
        const bool doubles =
            r->simulated && build_has_doubles_on(&j->e->kernel, r->data->spec->device);
        LIST_APPEND(j->pool, parts[hidden][doubles], *r);
    }
    for (size_t i = 0; i < 4; i++) {
        b.simulation.has_doubles = i % 2 == 1;
        make_batch(j, &b, parts[i / 2][i % 2]);
    }
}

static void plan(job *j, run_list *runs, const case_data *data, bool knocked_out)
{
    run r = {.data = data, .knocked_out = knocked_out, .errors = ""};
    r.counted = lab_counts_case(j->e->case_set->lab, data->spec);
    LIST_APPEND(j->pool, *runs, r);
}

// The kernels' cases among the kit's from `first` up to `end`.
static void run_kernels(job *j, size_t first, size_t end)
{
    const case_set *k = j->e->case_set;
    run_list runs = {0};
    for (size_t i = first; i < end; i++) {
        if (!k->cases.items[i].suite->is_kernel)
            continue;
        plan(j, &runs, &k->cases.items[i], false);
        run_note_planned_launch(j->pool, &runs.items[runs.count - 1]);
    }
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
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (!r->over_budget || kernel_is_unsafe(e, r->data->suite->name))
            continue;
        run again = {.data = r->data, .errors = ""};
        run_note_planned_launch(j->pool, &again);
        LIST_APPEND(j->pool, runs, again);
    }
    if (runs.count > 0 && build_succeeded(device_build(j)))
        make_runs(j, (batch){.backend = ON_DEVICE, .cache = j->device_build.product}, runs);
    else if (runs.count > 0 && text_equal(j->device_build.fault, MACHINE_OUT_OF_TIME))
        j->e->fault = MACHINE_OUT_OF_TIME;
    else if (runs.count > 0)
        heed_device_build(j);
}

// A host may finish a handful of values itself, but not this many.
enum { WORTH_A_LAUNCH = 100 };

// On a task's largest case, and on its smallest that is worth a launch. A simulated clock would give
// the right time even for a launch that does nothing, so such cases are left out.
static void plan_knock_outs_of(job *j, const lab_suite *task, run_list *runs)
{
    const case_set *k = j->e->case_set;
    const case_data *smallest = NULL;
    const case_data *largest = NULL;
    for (size_t i = 0; i < k->cases.count; i++) {
        const case_data *data = &k->cases.items[i];
        if (data->suite != task || !case_settings_are_empty(&data->settings) ||
            data->spec->secret || data->size < 2)
            continue;
        largest = data;
        if (!smallest && data->size >= WORTH_A_LAUNCH)
            smallest = data;
    }
    if (smallest && smallest != largest)
        plan(j, runs, smallest, true);
    if (largest)
        plan(j, runs, largest, true);
}

static void plan_knock_outs(job *j, run_list *runs)
{
    const lab *l = j->e->case_set->lab;
    for (size_t i = 0; i < l->suites.count; i++)
        if (!l->suites.items[i].is_kernel && l->suites.items[i].launches)
            plan_knock_outs_of(j, &l->suites.items[i], runs);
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
    const case_set *k = j->e->case_set;
    run_list runs = {0};
    for (size_t i = 0; i < k->cases.count; i++) {
        const case_data *data = &k->cases.items[i];
        if (!data->suite->is_kernel && data->suite->launches)
            plan(j, &runs, data, false);
    }
    plan_knock_outs(j, &runs);
    // The device will not run a kernel that hangs, so the simulator must go far enough to see it.
    const uint64_t budget = some_kernel_hung(j->e) ? KERNEL_BUDGET : TASK_BUDGET;
    make_runs(j,
              (batch){.backend = ON_SIMULATOR,
                      .simulation.budget = budget,
                      .program = j->e->host.product,
                      .cache = j->simulator_cache},
              runs);
}

static bool task_is_unsafe(const evidence *e, const lab_suite *task)
{
    for (size_t n = 0; n < e->runs.count; n++) {
        const run *r = &e->runs.items[n];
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
    for (size_t n = 0; n < e->runs.count; n++) {
        const run *r = &e->runs.items[n];
        if (r->data->suite == task && !r->knocked_out && !r->over_budget &&
            r->ending >= RUN_CPU_LIMIT && r->launches.count == 0)
            return true;
    }
    return false;
}

static run_list plan_device_runs(job *j, bool *needs_kernel)
{
    const case_set *k = j->e->case_set;
    run_list runs = {0};
    *needs_kernel = false;
    for (size_t i = 0; i < k->cases.count; i++) {
        const lab_suite *suite = k->cases.items[i].suite;
        if (suite->is_kernel ||
            (suite->launches && (!kernel_is_usable(j) || j->device_cannot_build)) ||
            task_is_stuck(j->e, suite) || task_is_unsafe(j->e, suite))
            continue;
        plan(j, &runs, &k->cases.items[i], false);
        *needs_kernel = *needs_kernel || suite->launches;
    }
    if (*needs_kernel && !can_simulate(j))
        plan_knock_outs(j, &runs);
    return runs;
}

static void run_program_on_device(job *j)
{
    const evidence *e = j->e;
    bool needs_kernel = false;
    run_list runs = plan_device_runs(j, &needs_kernel);
    if (needs_kernel) {
        heed_device_build(j);
        runs = plan_device_runs(j, &needs_kernel);
    }
    make_runs(j,
              (batch){.backend = ON_DEVICE,
                      .program = e->host.product,
                      .cache = needs_kernel ? j->device_build.product : NULL},
              runs);
}

static void void_lucky_runs(evidence *e)
{
    for (size_t i = 0; i < e->runs.count; i++) {
        run *r = &e->runs.items[i];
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
    const run *x = a;
    const run *y = b;
    if (x->data != y->data)
        return x->data < y->data ? -1 : 1;
    return 2 * (x->knocked_out - y->knocked_out) + (y->simulated - x->simulated);
}

// Tells of the first loss, and returns whether the work may stop there.
static bool take_stock(job *j)
{
    const engine_options *options = j->options;
    bool tells = options->at_first_loss && !j->has_told_of_loss;
    if (!options->stop_at_loss && !tells)
        return false;
    LIST_SORT(j->e->runs, smaller_case_first);
    const result *so_far = engine_judge(j->pool, j->e, options);
    if (!result_has_status(so_far, STATUS_FAIL))
        return false;
    if (tells)
        options->at_first_loss(so_far, options->context);
    j->has_told_of_loss = true;
    for (size_t i = 0; i < options->not_before.count; i++)
        if (!result_find_diagnosis(so_far, options->not_before.items[i]))
            return false;
    return options->stop_at_loss;
}

// Most wrong kernels fail on a small case, and the large ones take most of the simulator's time.
enum { SMALL_CASE_SIZE = 130 };

static void simulate_kernels(job *j)
{
    const case_set *k = j->e->case_set;
    size_t small = 0;
    while (j->options->at_first_loss && small < k->cases.count &&
           k->cases.items[small].size <= SMALL_CASE_SIZE)
        small++;
    run_kernels(j, 0, small);
    if (small > 0 && !simulator_failed(j->e))
        take_stock(j);
    run_kernels(j, small, k->cases.count);
}

const evidence *engine_gather(pool *p, const case_set *k, const submission *files,
                              const engine_options *options)
{
    k = headers_attach(p, k, files);
    evidence *e = pool_alloc(p, sizeof *e);
    *e = (evidence){.case_set = k,
                    .host_file = submission_find(files, LAB_HOST_FILE),
                    .kernel_file = submission_find(files, LAB_KERNEL_FILE)};
    job j = {p, e, options, .kernel_source = e->kernel_file ? e->kernel_file->text : NULL};
    if (j.kernel_source && e->host_file->text && options->use_two_cores &&
        pthread_create(&j.builder, NULL, build_for_device, &j) == 0)
        j.device_build_state = BUILD_IN_THREAD;

    if (j.kernel_source)
        compile_kernel(&j);
    if (can_simulate(&j))
        simulate_kernels(&j);
    if (can_simulate(&j) && !options->kernels_only)
        finish_kernels_on_device(&j);
    if (e->host_file->text && !options->kernels_only && !take_stock(&j)) {
        e->host = compile_host(p, k, e->host_file->text);
        excuse_build(p, k, CONTROL_BUILD_HOST, &e->host);
    }
    if (e->host.product && can_simulate(&j))
        simulate_program(&j);
    if (e->host.product && !e->host.fault && !take_stock(&j))
        run_program_on_device(&j);
    LIST_SORT(e->runs, smaller_case_first);
    if (can_simulate(&j) && k->machine->is_pocl)
        appeal_to_simulator(p, e, j.device_cannot_build ? &j.device_build : NULL);
    void_lucky_runs(e);
    if (e->host.product)
        folder_remove(path_parent(p, e->host.product));
    if (j.simulator_cache)
        folder_remove(path_parent(p, j.simulator_cache));
    if (j.device_build_state == BUILD_IN_THREAD)
        device_build(&j);
    return e;
}
