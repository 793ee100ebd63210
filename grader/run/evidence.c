// Facts that can be read off the evidence. Plans choose by them what to run next, and the judge builds on them.
#include "run/evidence.h"
#include "base/encoding.h"
#include "course/catalogue.h"

// ---- The submission's files ----

const student_file *evidence_file(const evidence *e, const char *name)
{
    if (text_equal(name, LAB_HOST_FILE))
        return &e->host_file;
    return text_equal(name, LAB_KERNEL_FILE) ? &e->kernel_file : NULL;
}

source_place evidence_place(const evidence *e, const char *file, unsigned line)
{
    const student_file *source = evidence_file(e, file);
    for (size_t i = 0; source && i < source->headers.count; i++) {
        const source_header *h = &source->headers.items[i];
        if (!h->is_course_file && line > h->lines_before && line - h->lines_before <= h->line_count)
            return (source_place){h->name, line - h->lines_before, h->text};
    }
    return (source_place){file, line, source ? source->text : NULL};
}

const char *source_listing(pool *p, const student_file *file)
{
    const char *listing = file->text;
    LIST_EACH(const source_header, h, file->headers)
        if (!h->is_course_file)
            listing = text_format(p, "%s\n\n// %s\n%s", listing, h->name, h->text);
    return listing;
}

const char *source_excerpt(pool *p, const char *text, unsigned line)
{
    if (!text || line == 0)
        return NULL;
    text_list lines = text_lines(p, text);
    if (line > lines.count)
        return NULL;
    // "OCL_CHECK(" alone would tell nothing, so the call on the next line is shown with it.
    const char *shown = text_trim(p, lines.items[line - 1]);
    if (line < lines.count && (text_ends(shown, "(") || text_ends(shown, "=")))
        shown = text_format(p, "%s%s%s", shown, text_ends(shown, "=") ? " " : "",
                            text_trim(p, lines.items[line]));
    return encoding_one_line(p, shown, 160);
}

// ---- Builds ----

bool build_succeeded(const build *b)
{
    return !b->refused && !b->fault;
}

const build *build_of_kernel(const build *b, const char *kernel)
{
    LIST_EACH(const broken_kernel, broken, b->broken)
        if (text_equal(broken->kernel, kernel))
            return broken->build;
    return b;
}

bool build_has_doubles_on(const build *b, const device_profile *device)
{
    return b->has_doubles && (b->without_doubles || !device->lacks_doubles);
}

// ---- One run ----

// A host can ask for any sizes, and a product that wrapped round would look small or even be 0.
static size_t volume(const size_t sizes[3])
{
    size_t product = 1;
    for (size_t i = 0; i < 3; i++)
        if (__builtin_mul_overflow(product, sizes[i], &product))
            product = SIZE_MAX;
    return product;
}

size_t launch_items(const launch *l)
{
    return volume(l->global);
}

size_t launch_group_size(const launch *l)
{
    return l->has_local ? volume(l->local) : 0;
}

uint64_t measurement_of(measurement_list measurements, const char *measure)
{
    for (size_t i = 0; i < measurements.count; i++)
        if (text_equal(measurements.items[i].measure, measure))
            return measurements.items[i].value;
    return 0;
}

uint64_t run_measurement(const case_run *r, const char *measure)
{
    return measurement_of(r->measurements, measure);
}

const finding *run_find(const case_run *r, const char *id)
{
    for (size_t i = 0; i < r->findings.count; i++)
        if (text_equal(r->findings.items[i].id, id))
            return &r->findings.items[i];
    return NULL;
}

const launch *run_first_launch(const case_run *r, const char *kernel)
{
    const launch *refused = NULL;
    LIST_EACH(const launch, l, r->launches) {
        if (kernel && !text_equal(l->kernel, kernel))
            continue;
        if (!l->refused)
            return l;
        refused = refused ? refused : l;
    }
    return refused;
}

bool run_succeeded(const case_run *r)
{
    return r->ending == RUN_EXITED && r->code == 0;
}

bool output_is_comparable(const case_answer *answer, const run_output *output)
{
    return !output->problem && output->values.type == answer->values.type &&
           output->values.count == answer->values.count;
}

bool run_is_right(const case_run *r)
{
    if (!run_succeeded(r))
        return false;
    for (size_t n = 0; n < r->data->answers.count; n++) {
        const case_answer *answer = &r->data->answers.items[n];
        if (!output_is_comparable(answer, &r->outputs[n]))
            return false;
        for (size_t i = 0; i < answer->values.count; i++)
            if (!ocl_value_matches(ocl_array_get(&r->outputs[n].values, i),
                                   ocl_array_get(&answer->values, i),
                                   answer->tolerance ? answer->tolerance[i] : 0))
                return false;
    }
    return true;
}

bool run_has_hung_kernel(const case_run *r)
{
    return !run_succeeded(r) && (run_find(r, ID_KERNEL_HANG) || run_find(r, ID_LOCK_HANGS_WARP));
}

bool run_has_unsafe_kernel(const case_run *r)
{
    for (size_t i = 0; i < r->findings.count; i++)
        if (catalogue_rule(r->findings.items[i].id) & KERNEL_RULES)
            return true;
    return run_has_hung_kernel(r);
}

bool run_is_sound(const case_run *r)
{
    return run_is_right(r) && !run_has_unsafe_kernel(r);
}

// ---- All the runs ----

bool kernel_is_unsafe(const evidence *e, const char *kernel)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite->is_kernel && text_equal(r->data->suite->name, kernel) &&
            run_has_unsafe_kernel(r))
            return true;
    return false;
}

bool task_is_apart(const evidence *e, const lab_suite *task)
{
    return !task->is_kernel && text_list_has(e->tasks_apart, task->name);
}

bool task_replaces(const evidence *e, const char *task, const char *kernel)
{
    LIST_EACH(const case_run, r, e->runs)
        if (task_is_apart(e, r->data->suite) && text_equal(r->data->suite->name, task) &&
            text_list_has(r->stand_ins, kernel))
            return true;
    return false;
}

bool task_launches(const evidence *e, const char *task, const char *kernel)
{
    LIST_EACH(const case_run, r, e->runs)
        if (!r->data->suite->is_kernel && text_equal(r->data->suite->name, task) &&
            run_first_launch(r, kernel))
            return true;
    // An inspected program is one task, which launched every kernel that was seen.
    return e->inspection != NULL;
}

static bool wipes_all(const case_run *r)
{
    return r->wipe.is_on && !r->wipe.kernel && r->wipe.allowance == 0;
}

wipe_outcome wipe_outcome_of(const evidence *e, const lab_suite *task, const char *kernel)
{
    size_t runs = 0, right = 0;
    LIST_EACH(const case_run, r, e->runs) {
        if (r->data->suite != task || !r->wipe.is_on || wipes_all(r) ||
            !text_equal(r->wipe.kernel, kernel))
            continue;
        runs++;
        right += run_is_right(r);
    }
    return (wipe_outcome){runs, runs > 0 && right == runs};
}

const case_run *run_with_all_wiped(const evidence *e, const lab_suite *task)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == task && wipes_all(r))
            return r;
    return NULL;
}

static bool device_ran_well(const evidence *e, const case_data *data)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data == data && !r->simulated && !r->knocked_out && !r->void_result)
            return run_succeeded(r);
    return false;
}

bool simulator_gave_up(const evidence *e, const case_run *r)
{
    if (!r->simulated || run_has_unsafe_kernel(r))
        return false;
    if (run_find(r, ID_SIMULATOR_FAILURE))
        return true;
    if (run_succeeded(r) || r->over_budget || r->ending == RUN_OUTPUT_LIMIT)
        return false;
    // No student code runs natively in the driver. In the program it does, so the device decides.
    bool explained = r->findings.count > (run_find(r, ID_CRASH) ? 1U : 0U);
    return r->data->suite->is_kernel || (!explained && device_ran_well(e, r->data));
}
