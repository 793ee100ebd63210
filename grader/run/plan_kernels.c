// The plans that run kernels with no host code: counting, tracing and timing.
#include "base/encoding.h"
#include "base/file.h"
#include "judge/checks.h"
#include "judge/compare.h"
#include "run/batch.h"
#include "run/headers.h"
#include "run/timing.h"
#include "run/timings.h"
#include "run/trace.h"

// ---- Tracing ----

// Fewer groups or smaller ones hide how work is shared out.
enum { SEVERAL_GROUPS = 3, SEVERAL_ITEMS = 8 };

static bool no_such_kernel(pool *p, const lab *l, const char *kernel, fault *f)
{
    text_list names = {0};
    for (size_t i = 0; i < l->suites.count; i++)
        if (l->suites.items[i].is_kernel)
            text_list_add(p, &names, l->suites.items[i].name);
    if (names.count == 0)
        return fault_input(f, "%s has no kernel to trace", l->name);
    return fault_input(f, "%s has no kernel '%s'. Its kernels are: %s", l->name, kernel,
                       text_join(p, names, ", "));
}

static bool is_wanted(const lab_suite *suite, const char *kernel)
{
    return suite->is_kernel && (!kernel || text_equal(suite->name, kernel));
}

static bool no_such_case(pool *p, const case_set *k, const char *kernel, fault *f)
{
    text_list names = {0};
    for (size_t n = 0; n < k->lab->suites.count; n++) {
        const lab_suite *suite = &k->lab->suites.items[n];
        for (size_t i = 0; is_wanted(suite, kernel) && i < suite->cases.count; i++)
            if (!text_list_has(names, suite->cases.items[i].name))
                text_list_add(p, &names, suite->cases.items[i].name);
    }
    if (names.count == 0)
        return no_such_kernel(p, k->lab, kernel, f);
    return fault_input(f, "'%s' is not a case of %s. The cases that can be traced are: %s",
                       k->only_case, kernel ? kernel : "a kernel", text_join(p, names, ", "));
}

const case_set *trace_case_set(pool *p, const case_set *k, const char *kernel, fault *f)
{
    case_set *narrow = pool_alloc(p, sizeof *narrow);
    *narrow = *k;
    narrow->cases.items = NULL;
    narrow->cases.count = 0;
    for (size_t i = 0; i < k->cases.count; i++)
        if (is_wanted(k->cases.items[i].suite, kernel))
            LIST_APPEND(p, narrow->cases, k->cases.items[i]);
    return narrow->cases.count > 0 || no_such_case(p, k, kernel, f) ? narrow : NULL;
}

const result *trace_judge(pool *p, const evidence *e, const run *r)
{
    case_set one_case = *e->case_set;
    one_case.only_case = r->data->spec->name;
    one_case.cases.items = (case_data *)r->data;
    one_case.cases.count = 1;
    evidence one_run = *e;
    one_run.case_set = &one_case;
    one_run.runs = (run_list){(run *)r, 1};
    return checks_judge(p, &one_run, "");
}

static size_t group_count(const launch *l)
{
    return l->has_local ? launch_items(l) / launch_group_size(l) : 1;
}

typedef enum { TOO_LARGE, TINY, ONE_GROUP, SOME_GROUPS, TYPICAL, COUNTED } appeal;

// How good a picture a passing run makes. Of equals, the smallest is drawn.
static appeal appeal_of(const run *r)
{
    const launch *l = &r->launches.items[0];
    if (r->data->size > TRACE_MOST_CELLS || launch_items(l) > TRACE_MOST_CELLS)
        return TOO_LARGE;
    if (r->counted && group_count(l) > 1)
        return COUNTED;
    bool mostly_busy = 2 * r->data->size >= launch_items(l);
    if (mostly_busy && group_count(l) >= SEVERAL_GROUPS && launch_group_size(l) >= SEVERAL_ITEMS)
        return TYPICAL;
    if (r->data->size < SEVERAL_ITEMS)
        return TINY;
    return group_count(l) > 1 ? SOME_GROUPS : ONE_GROUP;
}

// Suites lie in the manifest's order, and the first kernel is the lab's main one.
static bool is_better(const run *r, const run *best)
{
    if ((appeal_of(r) == COUNTED) != (appeal_of(best) == COUNTED) ||
        r->data->suite == best->data->suite)
        return appeal_of(r) > appeal_of(best);
    return r->data->suite < best->data->suite;
}

const run *trace_choose(pool *p, const evidence *e)
{
    const run *best = NULL;
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (r->ending == RUN_NOT_MADE)
            continue;
        if (result_has_status(trace_judge(p, e, r), STATUS_FAIL))
            return r;
        if (!best || is_better(r, best))
            best = r;
    }
    return best;
}

const run *trace_record(pool *p, const evidence *e, const run *chosen, fault *f)
{
    run *r = pool_alloc(p, sizeof *r);
    *r = (run){
        .data = chosen->data, .simulated = true, .counted = true, .traced = true, .errors = ""};
    run_note_planned_launch(p, r);
    batch b = {.backend = ON_SIMULATOR,
               .simulation.has_doubles = e->kernel.has_doubles,
               .kernel_source = e->kernel_file->text};
    return batch_run(p, e->case_set, &b, (run_list){r, 1}, f) ? r : NULL;
}

// ---- Timing ----

// CPU time adds up over all the threads of a CPU device, so here the clock is the real limit.
enum { WALL_SECONDS = 60, CPU_SECONDS = 64 * WALL_SECONDS };

// Rusticl 22.3 has no clock, and says that every command took 1 ns.
enum { FEWEST_NANOSECONDS = 10 };

static const char case_folder[] = "case";

// "timed NANOSECONDS BYTES cpu|other", after whatever the kernel printed.
static bool read_figures(pool *p, const char *output, timed_run *t, fault *f)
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

static bool run_driver(pool *p, const case_set *k, const char *folder, timed_run *t, fault *f)
{
    const machine *w = k->machine;
    // PoCL's device has another name when it may use its threads.
    command c = {.argv = words_of(p, machine_tool(p, w, "driver"), "time", t->run.data->suite->name,
                                  case_folder, w->is_pocl ? w->platform : w->device, NULL),
                 .folder = folder,
                 .backend = ON_DEVICE,
                 .at_full_speed = true,
                 .cpu_seconds = CPU_SECONDS,
                 .wall_seconds = WALL_SECONDS,
                 .memory_mb = k->lab->memory_mb};
    const char *output = machine_must_run(p, w, &c, "the launch", f);
    if (!output)
        return false;
    t->run.ending = RUN_EXITED;
    run_read(p, folder, case_folder, &t->run);
    return read_figures(p, output, t, f);
}

bool timing_run(pool *p, const case_set *k, const lab_suite *suite, const char *kernel_source,
                timed_run *t, fault *f)
{
    *t = (timed_run){.run.data = case_set_make_timed_case(p, k, suite, f)};
    const char *folder = t->run.data ? machine_new_folder(p, k->machine, f) : NULL;
    if (!folder)
        return false;
    bool ok = case_data_write_inputs(t->run.data, path_join(p, folder, case_folder), f) &&
              file_write(path_join(p, folder, LAB_KERNEL_FILE), bytes_of(kernel_source), f) &&
              headers_write(p, k, LAB_KERNEL_FILE, folder, f) && run_driver(p, k, folder, t, f);
    folder_remove(folder);
    return ok;
}

// A kernel that is right but slow is timed too: its author has the most to learn from that.
static bool is_right_and_safe(const lab *l, const lab_suite *suite, const result *r)
{
    for (size_t i = 0; i < l->checks.count; i++) {
        const lab_check *check = &l->checks.items[i];
        bool matters = check->kind == CHECK_KERNEL_OUTPUT || check->kind == CHECK_KERNEL_SAFETY;
        if (matters && lab_check_covers(check, suite) && r->checks.items[i].status != STATUS_PASS)
            return false;
    }
    return true;
}

static const char *describe_case(pool *p, const lab_case *c)
{
    text_list parts = {0};
    for (size_t i = 0; i < c->parameters.count; i++)
        text_list_add(p, &parts, text_join(p, text_split(p, c->parameters.items[i], "="), " = "));
    return text_join(p, parts, ", ");
}

static timing time_kernel(pool *p, const evidence *e, const lab_suite *suite)
{
    timing t = {.kernel = suite->name, .case_text = describe_case(p, suite->timed)};
    pool *large = pool_new();
    timed_run made = {0};
    fault f = {0};
    if (!timing_run(large, e->case_set, suite, e->kernel_file->text, &made, &f)) {
        t.problem = encoding_one_line(p, f.message, 500);
    } else if (!compare_run_is_right(&made.run)) {
        t.problem = "its output was wrong at this size, with the device's optimiser on";
    } else {
        t.ms = (double)made.nanoseconds / 1e6;
        t.gb_per_s = (double)made.bytes / (double)made.nanoseconds;
        t.on_cpu = made.on_cpu;
    }
    pool_free(large);
    return t;
}

void timings_add(pool *p, const evidence *e, result *r)
{
    const lab *l = e->case_set->lab;
    for (size_t i = 0; i < l->suites.count; i++) {
        const lab_suite *suite = &l->suites.items[i];
        if (!suite->timed || !is_right_and_safe(l, suite, r))
            continue;
        timing t = time_kernel(p, e, suite);
        LIST_APPEND(p, r->timings, t);
    }
}
