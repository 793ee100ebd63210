#include "judge/verdict.h"

#include "base/encoding.h"
#include "base/event.h"
#include "course/lab.h"
#include "judge/catalogue.h"
#include "judge/compare.h"

enum { MOST_DIAGNOSES = 8 };

diagnosis diagnosis_at(const char *id, const char *message, const code_location *where)
{
    return (diagnosis){.id = id, .message = message, .file = where->file, .line = where->line};
}

diagnosis diagnosis_of_finding(const finding *found)
{
    diagnosis d = diagnosis_at(found->id, found->message, &found->place);
    d.other_line = found->other_line == d.line ? 0 : found->other_line;
    return d;
}

static const char *sizes_text(pool *p, const size_t sizes[3], size_t dimensions)
{
    text_list parts = {0};
    for (size_t i = 0; i < dimensions; i++)
        text_list_add(p, &parts, text_format(p, "%zu", sizes[i]));
    return text_join(p, parts, " x ");
}

const char *launch_text(pool *p, const launch *l)
{
    const char *items = text_format(p, "%s work-item%s", sizes_text(p, l->global, l->dimensions),
                                    text_plural(launch_items(l)));
    size_t group = launch_group_size(l);
    if (group == 0)
        return items;
    size_t groups = launch_items(l) / group;
    return text_format(p, "%s, %zu group%s of %s", items, groups, text_plural(groups),
                       sizes_text(p, l->local, l->dimensions));
}

const launch *run_first_launch(const run *r, const char *kernel)
{
    const launch *refused = NULL;
    for (size_t i = 0; i < r->launches.count; i++) {
        const launch *l = &r->launches.items[i];
        if (kernel && !text_equal(l->kernel, kernel))
            continue;
        if (!l->refused)
            return l;
        refused = refused ? refused : l;
    }
    return refused;
}

static const char *case_text(pool *p, const run *r)
{
    const lab_case *spec = r->data->spec;
    text_list parts = {0};
    for (size_t i = 0; i < spec->parameters.count; i++)
        text_list_add(p, &parts,
                      text_join(p, text_split(p, spec->parameters.items[i], "="), " = "));
    if (spec->device != lab_default_device())
        text_list_add(p, &parts, text_format(p, "on %s", spec->device->description));
    // The student's own run may look right, and they should know why this one differs.
    if (r->simulated && !r->data->suite->is_kernel && !r->knocked_out)
        text_list_add(p, &parts, "in the simulator");
    return text_join(p, parts, ", ");
}

const char *source_excerpt(pool *p, const char *source, unsigned line)
{
    if (!source || line == 0)
        return NULL;
    text_list lines = text_lines(p, source);
    if (line > lines.count)
        return NULL;
    // "OCL_CHECK(" alone would tell nothing, so the call on the next line is shown with it.
    const char *text = text_trim(p, lines.items[line - 1]);
    if (line < lines.count && (text_ends(text, "(") || text_ends(text, "=")))
        text = text_format(p, "%s%s%s", text, text_ends(text, "=") ? " " : "",
                           text_trim(p, lines.items[line]));
    return encoding_one_line(p, text, 160);
}

static const char *source_line(const verdict *v, const char *file, unsigned line)
{
    const evidence *e = v->evidence;
    const submission_file *source = text_equal(file, LAB_HOST_FILE)     ? e->host_file
                                    : text_equal(file, LAB_KERNEL_FILE) ? e->kernel_file
                                                                        : NULL;
    return source ? source_excerpt(v->pool, source->text, line) : NULL;
}

static void complete(const verdict *v, const run *r, diagnosis *d)
{
    const lab_diagnosis *own = lab_find_diagnosis(v->lab, d->id);
    const catalogue_entry *entry = catalogue_find(d->id);
    d->why = own ? own->why : entry ? entry->why : NULL;
    d->advice = own ? own->advice : entry ? entry->advice : NULL;
    d->message = encoding_printable(v->pool, d->message, 2000);
    d->source = d->log ? NULL : source_line(v, d->file, d->line);
    d->other_source = source_line(v, d->file, d->other_line);
    if (!r)
        return;
    const lab_suite *suite = r->data->suite;
    d->subject = text_format(v->pool, "%s %s", suite->is_kernel ? "kernel" : "task", suite->name);
    d->case_name = r->data->spec->name;
    d->case_text = case_text(v->pool, r);
}

bool diagnosis_is_repeat(const diagnosis *a, const diagnosis *b)
{
    bool same_lines = (a->line == b->line && a->other_line == b->other_line) ||
                      (a->line == b->other_line && a->other_line == b->line);
    return text_equal(a->id, b->id) && text_equal(a->file, b->file) && same_lines &&
           (a->line > 0 || text_equal(a->subject, b->subject));
}

// Of a hidden case only the kind of mistake and its place are told: every other word could carry
// the case's data, and the program chooses some of them.
static diagnosis without_data(const verdict *v, const diagnosis *d)
{
    const catalogue_entry *entry = catalogue_find(d->id);
    return (diagnosis){.id = d->id,
                       .message = text_format(v->pool, "This shows in a hidden case.%s%s",
                                              entry ? " " : "", entry ? entry->what : ""),
                       .why = d->why,
                       .advice = d->advice,
                       .file = d->source ? d->file : NULL,
                       .line = d->source ? d->line : 0,
                       .source = d->source,
                       .subject = d->subject,
                       .case_text = "a hidden case"};
}

static void add(verdict *v, const run *r, diagnosis d)
{
    complete(v, r, &d);
    if (r && r->data->spec->secret)
        d = without_data(v, &d);
    diagnosis_list *list = &v->result->diagnoses;
    bool id_is_new = true;
    for (size_t i = 0; i < list->count; i++) {
        if (diagnosis_is_repeat(&list->items[i], &d))
            return;
        id_is_new = id_is_new && !text_equal(list->items[i].id, d.id);
    }
    if (id_is_new || list->count < MOST_DIAGNOSES)
        LIST_APPEND(v->pool, *list, d);
}

// A failure stands even beside an error: that much is known to be wrong.
void verdict_fail(verdict *v, const run *r, diagnosis d)
{
    v->result->status = STATUS_FAIL;
    v->result->reason = NULL;
    add(v, r, d);
}

void verdict_fail_for_doubles(verdict *v)
{
    const build *b = &v->evidence->kernel;
    if (!b->without_doubles)
        return;
    const char *message = text_format(
        v->pool, "kernel.cl does not compile on a GPU without doubles: %s.", b->without_doubles);
    const code_location where = {.file = LAB_KERNEL_FILE, .line = b->double_line};
    verdict_fail(v, NULL, diagnosis_at(ID_DOUBLE_UNSUPPORTED, message, &where));
}

void verdict_error(verdict *v, const char *reason)
{
    if (v->result->status == STATUS_FAIL)
        return;
    v->result->status = STATUS_ERROR;
    v->result->reason = encoding_printable(v->pool, reason, 2000);
}

void verdict_skip(verdict *v, const char *reason)
{
    if (v->result->status != STATUS_PASS)
        return;
    v->result->status = STATUS_SKIP;
    v->result->reason = reason;
}

void verdict_simulator_failed(verdict *v, const run *r)
{
    const finding *found = run_find(r, ID_SIMULATOR_FAILURE);
    diagnosis d = {.id = ID_SIMULATOR_FAILURE,
                   .message = r->ending == RUN_SIGNALED || r->ending == RUN_EXITED
                                  ? "The simulator crashed on this case."
                                  : "The simulator ran out of time or memory on this case."};
    verdict_error(v, "The simulator could not run this code.");
    if (v->result->status == STATUS_ERROR)
        add(v, r, found ? diagnosis_of_finding(found) : d);
}

bool run_has_hung_kernel(const run *r)
{
    return !run_succeeded(r) && (run_find(r, ID_KERNEL_HANG) || run_find(r, ID_LOCK_HANGS_WARP));
}

bool run_has_unsafe_kernel(const run *r)
{
    for (size_t i = 0; i < r->findings.count; i++)
        if (catalogue_rule(r->findings.items[i].id) & KERNEL_RULES)
            return true;
    return run_has_hung_kernel(r);
}

bool run_is_sound(const run *r)
{
    return compare_run_is_right(r) && !run_has_unsafe_kernel(r);
}

bool kernel_is_unsafe(const evidence *e, const char *kernel)
{
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (r->data->suite->is_kernel && text_equal(r->data->suite->name, kernel) &&
            run_has_unsafe_kernel(r))
            return true;
    }
    return false;
}

static bool device_ran_well(const evidence *e, const case_data *data)
{
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (r->data == data && !r->simulated && !r->knocked_out && !r->void_result)
            return run_succeeded(r);
    }
    return false;
}

bool simulator_gave_up(const evidence *e, const run *r)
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
