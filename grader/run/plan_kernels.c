// The plans that run kernels with no host code: counting, tracing and timing.
#include "base/encoding.h"
#include "run/steps.h"

// ---- Counting ----

static bool plan_counted_runs(pool *p, const case_set *set, run_list *runs, fault *f)
{
    for (size_t i = 0; i < set->cases.count; i++) {
        case_run r = {.data = &set->cases.items[i], .counted = true};
        if (r.data->suite->is_kernel && (set->only_case || lab_counts_case(set->lab, r.data->spec)))
            LIST_APPEND(p, *runs, r);
    }
    if (runs->count > 0)
        return true;
    if (set->only_case)
        return fault_input(f,
                           "'%s' is a case of the whole program; only a kernel's cases are counted",
                           set->only_case);
    return fault_input(f, "no check of %s counts a case%s; name a kernel's case with --case",
                       set->lab->name, set->lab->suites.count == 1 ? " of that kernel" : "");
}

// A case from the command line can ask for a group that no device would launch.
static bool groups_fit(run_list runs, fault *f)
{
    LIST_EACH(const case_run, r, runs) {
        const device_profile *device = r->data->spec->device;
        size_t group = 1;
        for (size_t i = 0; i < r->data->launch.dimensions; i++)
            group *= r->data->launch.local[i];
        if (r->data->spec->line == 0 && group > device->kernel_group)
            return fault_input(f, "that case has groups of %zu, and the device allows at most %zu",
                               group, device->kernel_group);
    }
    return true;
}

const evidence *gather_counts(pool *p, const machine *m, const lab *l, uint64_t seed,
                              const char *only_case, const submission *files, fault *f)
{
    const case_set wanted = {
        .machine = m, .lab = l, .seed = seed, .only_case = only_case, .host = sanitized_host};
    const bool can_simulate = m->toolchain || fault_machine(f, "%s", m->no_simulator);
    const case_set *set = can_simulate ? case_set_make(p, wanted, f) : NULL;
    run_list runs = {0};
    if (!set || !plan_counted_runs(p, set, &runs, f) || !groups_fit(runs, f))
        return NULL;
    evidence *e = evidence_begin(p, set, files);
    e->kernel = compile_kernels(p, set, &e->kernel_file);
    LIST_EACH(const case_run, r, runs)
        e->kernel = *build_of_kernel(&e->kernel, r->data->suite->name);
    if (e->kernel.fault) {
        fault_machine(f, "%s", e->kernel.fault);
        return NULL;
    }
    if (e->kernel.refused)
        return e;
    const batch b = {.backend = ON_SIMULATOR,
                     .simulation.budget = KERNEL_BUDGET,
                     .simulation.has_doubles = e->kernel.has_doubles,
                     .kernel = &e->kernel_file,
                     .cache = e->kernel.product};
    e->runs = runs;
    return batch_run(p, set, &b, runs, f) ? e : NULL;
}

// ---- Tracing ----

static bool no_such_kernel(pool *p, const lab *l, const char *kernel, fault *f)
{
    text_list names = {0};
    for (size_t i = 0; i < l->suites.count; i++)
        if (l->suites.items[i].is_kernel)
            text_list_add(p, &names, l->suites.items[i].name);
    if (lab_is_project(l))
        return fault_input(f,
                           "an open project has no cases; in its folder, try "
                           "'clkit inspect --trace trace.html -- make %s'",
                           l->make_run);
    if (names.count == 0)
        return fault_input(f, "%s has no kernel to trace", l->name);
    return fault_input(f, "%s has no kernel '%s'. Its kernels are: %s", l->name, kernel,
                       text_join(p, names, ", "));
}

static bool is_wanted(const lab_suite *suite, const char *kernel)
{
    return suite->is_kernel && (!kernel || text_equal(suite->name, kernel));
}

static bool no_such_case(pool *p, const case_set *set, const char *kernel, fault *f)
{
    text_list names = {0};
    LIST_EACH(const lab_suite, suite, set->lab->suites)
        for (size_t i = 0; is_wanted(suite, kernel) && i < suite->cases.count; i++)
            text_list_add_once(p, &names, suite->cases.items[i].name);
    if (names.count == 0)
        return no_such_kernel(p, set->lab, kernel, f);
    return fault_input(f, "'%s' is not a case of %s. The cases that can be traced are: %s",
                       set->only_case, kernel ? kernel : "a kernel", text_join(p, names, ", "));
}

const case_set *trace_case_set(pool *p, const case_set *set, const char *kernel, fault *f)
{
    case_set *narrow = pool_alloc(p, sizeof *narrow);
    *narrow = *set;
    narrow->cases = (case_list){0};
    for (size_t i = 0; i < set->cases.count; i++)
        if (is_wanted(set->cases.items[i].suite, kernel))
            LIST_APPEND(p, narrow->cases, set->cases.items[i]);
    return narrow->cases.count > 0 || no_such_case(p, set, kernel, f) ? narrow : NULL;
}

const case_run *gather_trace(pool *p, const case_set *set, const evidence *e,
                             const case_run *chosen, fault *f)
{
    case_run *r = pool_alloc(p, sizeof *r);
    *r = (case_run){.data = chosen->data, .counted = true, .traced = true};
    batch b = {.backend = ON_SIMULATOR,
               .simulation.has_doubles = e->kernel.has_doubles,
               .kernel = &e->kernel_file};
    return batch_run(p, set, &b, (run_list){r, 1}, f) ? r : NULL;
}

const evidence *gather_recordings(pool *p, const case_set *set, const submission *files, fault *f)
{
    enum { SMALL_BUDGET = 3000000 };
    evidence *e = evidence_begin(p, set, files);
    e->kernel = compile_kernels(p, set, &e->kernel_file);
    if (e->kernel.fault) {
        fault_machine(f, "%s", e->kernel.fault);
        return NULL;
    }
    if (e->kernel.refused)
        return e;
    LIST_EACH(const case_data, data, set->cases)
        LIST_APPEND(p, e->runs, ((case_run){.data = data, .counted = true, .traced = true}));
    const batch b = {.backend = ON_SIMULATOR,
                     .simulation = {.budget = SMALL_BUDGET, .has_doubles = e->kernel.has_doubles},
                     .kernel = &e->kernel_file,
                     .cache = e->kernel.product};
    const bool ok = batch_run(p, set, &b, e->runs, f);
    if (e->kernel.product)
        folder_remove(path_parent(p, e->kernel.product));
    return ok ? e : NULL;
}

// ---- Timing ----

// CPU time adds up over all the threads of a CPU device, so here the clock is the real limit.
enum { WALL_SECONDS = 60, CPU_SECONDS = 64 * WALL_SECONDS };

// Rusticl 22.3 has no clock, and says that every command took 1 ns.
enum { FEWEST_NANOSECONDS = 10 };

static const char case_folder[] = "case";

// "timed NANOSECONDS BYTES cpu|other", after whatever the kernel printed.
static bool read_figures(pool *p, const char *output, timed_launch *t, fault *f)
{
    text_list lines = text_split(p, output, "\n");
    const char *last = lines.count > 0 ? text_after(lines.items[lines.count - 1], "timed ") : NULL;
    text_list words = text_split(p, last ? last : "", " ");
    if (words.count != 3 || !text_to_number(words.items[0], &t->nanoseconds) ||
        !text_to_number(words.items[1], &t->bytes) || t->nanoseconds < FEWEST_NANOSECONDS)
        return fault_machine(f, "the device gave no time");
    t->on_cpu = text_equal(words.items[2], "cpu");
    return true;
}

static bool run_driver(pool *p, const case_set *set, const char *folder, const case_data *data,
                       timed_launch *t, fault *f)
{
    const machine *m = set->machine;
    const opencl_device *d = &m->device;
    job_command c = {.argv = words_of(p, scratch_tool(p, &m->scratch, "driver"), "time",
                                      data->suite->name, case_folder,
                                      d->quirks.names_processor ? d->platform : d->name, NULL),
                     .folder = folder,
                     .backend = ON_DEVICE,
                     .at_full_speed = true,
                     .cpu_seconds = CPU_SECONDS,
                     .wall_seconds = WALL_SECONDS,
                     .memory_mb = set->lab->memory_mb};
    const char *output = command_must_run(p, m, &c, "the launch", f);
    if (!output)
        return false;
    case_run r = {.data = data, .ending = RUN_EXITED};
    run_read(p, folder, case_folder, &r);
    t->is_right = run_is_right(&r);
    return read_figures(p, output, t, f);
}

timed_launch gather_timing(pool *p, const case_set *set, const evidence *e, const lab_suite *suite)
{
    pool *large = pool_new();
    timed_launch t = {0};
    fault f = {0};
    const case_data *data = case_set_make_timed_case(large, set, suite, &f);
    const char *folder = data ? scratch_new_folder(large, &set->machine->scratch, &f) : NULL;
    if (!folder || !case_data_write_inputs(data, path_join(large, folder, case_folder), &f) ||
        !source_write(large, &e->kernel_file, folder, &f) ||
        !run_driver(large, set, folder, data, &t, &f))
        t.problem = encoding_one_line(p, f.message, 500);
    if (folder)
        folder_remove(folder);
    pool_free(large);
    return t;
}
