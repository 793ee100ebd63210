// Forms one check's verdict: its status, and its diagnoses in the words that the student reads.
#include "judge/verdict.h"

#include <ctype.h>

#include "base/encoding.h"
#include "course/catalogue.h"

enum { MOST_DIAGNOSES = 8, MOST_WARNINGS = 60 };

diagnosis diagnosis_at(const char *id, const char *message, const code_location *where)
{
    return (diagnosis){.id = id,
                       .message = message,
                       .file = where->file,
                       .line = where->line,
                       .column = where->column};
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
        text_list_format(p, &parts, "%zu", sizes[i]);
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

const char *work_text(pool *p, const case_work *work)
{
    if (work->items[1] > 0)
        return text_format(p, "%zu x %zu work-item%s", work->items[0], work->items[1],
                           text_plural(work->items[0] * work->items[1]));
    return text_format(p, "%zu work-item%s", work->items[0], text_plural(work->items[0]));
}

text_list case_parameters(pool *p, const lab_case *spec)
{
    text_list parts = {0};
    for (size_t i = 0; i < spec->parameters.count; i++)
        text_list_add(p, &parts,
                      text_join(p, text_split(p, spec->parameters.items[i], "="), " = "));
    return parts;
}

static const char *case_text(pool *p, const case_run *r)
{
    const lab_case *spec = r->data->spec;
    text_list parts = case_parameters(p, spec);
    if (spec->device != lab_default_device())
        text_list_format(p, &parts, "on %s", spec->device->description);
    LIST_EACH(const kernel_limit, limit, spec->limits)
        text_list_format(p, &parts, "%s limited to groups of %zu", limit->kernel, limit->group);
    // The student's own run may look right, and they should know why this one differs.
    if (r->simulated && !r->data->suite->is_kernel && !r->knocked_out)
        text_list_add(p, &parts, "in the simulator");
    return text_join(p, parts, ", ");
}

static const char *source_line(const verdict *v, const char *file, unsigned line)
{
    const student_file *source = evidence_file(v->evidence, file);
    return source ? source_excerpt(v->pool, source->text, line) : NULL;
}

// The simulator names an element as "tile[3]", or as "tile at index -1".
static const char *array_named_in(pool *p, const char *message)
{
    const char *end = message;
    while (*end && *end != '[' && !text_starts(end, " at index "))
        end++;
    const char *start = end;
    while (start > message && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    return *end && start < end ? text_copy(p, start, (size_t)(end - start)) : NULL;
}

static void complete(const verdict *v, open_diagnosis *whole)
{
    diagnosis *d = &whole->told;
    const lab_diagnosis *own = lab_find_diagnosis(v->lab, d->id);
    const catalogue_entry *entry = catalogue_find(d->id);
    d->why = own && own->why ? own->why : entry ? entry->why : NULL;
    if (own && own->advice)
        d->advice = own->advice;
    else if (!d->advice && entry)
        d->advice = entry->advice;
    d->message = encoding_printable(v->pool, d->message, 2000);
    whole->array = array_named_in(v->pool, d->message);
    if (!d->source && !d->log)
        d->source = source_line(v, d->file, d->line);
    if (!d->other_source)
        d->other_source = source_line(v, d->file, d->other_line);
    if (whole->about.name)
        d->subject =
            text_format(v->pool, "%s %s", whole->about.kind == ABOUT_KERNEL ? "kernel" : "task",
                        whole->about.name);
}

bool subject_equal(diagnosis_subject a, diagnosis_subject b)
{
    return a.kind == b.kind && text_equal(a.name, b.name);
}

bool draft_is_repeat(const open_diagnosis *a, const open_diagnosis *b)
{
    const diagnosis *x = &a->told;
    const diagnosis *y = &b->told;
    bool same_lines = (x->line == y->line && x->other_line == y->other_line) ||
                      (x->line == y->other_line && x->other_line == y->line);
    return text_equal(x->id, y->id) && text_equal(x->file, y->file) && same_lines &&
           (x->line > 0 || subject_equal(a->about, b->about));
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

static void keep_unless_repeat(verdict *v, const open_diagnosis *d)
{
    bool id_is_new = true;
    LIST_EACH(const open_diagnosis, earlier, v->drafts) {
        const bool tells_more = v->tells_all && d->told.line == 0 &&
                                !text_equal(earlier->told.message, d->told.message);
        if (draft_is_repeat(earlier, d) && !tells_more)
            return;
        id_is_new = id_is_new && !text_equal(earlier->told.id, d->told.id);
    }
    if (id_is_new || v->tells_all || v->drafts.count < MOST_DIAGNOSES)
        LIST_APPEND(v->pool, v->drafts, *d);
}

void verdict_add(verdict *v, open_diagnosis d)
{
    complete(v, &d);
    keep_unless_repeat(v, &d);
}

static void add(verdict *v, const case_run *r, diagnosis told)
{
    open_diagnosis d = {.told = told, .run = r, .shows_values = told.samples.count > 0};
    if (r) {
        const lab_suite *suite = r->data->suite;
        d.about = (diagnosis_subject){suite->is_kernel ? ABOUT_KERNEL : ABOUT_TASK, suite->name};
        d.told.case_name = r->data->spec->name;
        d.told.case_text = case_text(v->pool, r);
    }
    complete(v, &d);
    if (r && r->data->spec->secret)
        d.told = without_data(v, &d.told);
    keep_unless_repeat(v, &d);
}

// A failure stands even beside an error: that much is known to be wrong.
void verdict_fail(verdict *v, const case_run *r, diagnosis d)
{
    v->result.status = STATUS_FAIL;
    v->result.reason = NULL;
    const diagnosis_list causes = r ? remarks_explaining(v->pool, r, &d) : (diagnosis_list){0};
    for (size_t i = 0; i < causes.count; i++)
        add(v, r, causes.items[i]);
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
    if (v->result.status == STATUS_FAIL)
        return;
    v->result.status = STATUS_ERROR;
    v->result.reason = encoding_printable(v->pool, reason, 2000);
}

void verdict_skip(verdict *v, const char *reason)
{
    if (v->result.status != STATUS_PASS)
        return;
    v->result.status = STATUS_SKIP;
    v->result.reason = reason;
}

void verdict_simulator_failed(verdict *v, const case_run *r)
{
    const finding *found = run_find(r, ID_SIMULATOR_FAILURE);
    diagnosis d = {.id = ID_SIMULATOR_FAILURE,
                   .message = r->ending == RUN_SIGNALED || r->ending == RUN_EXITED
                                  ? "The simulator crashed on this case."
                                  : "The simulator ran out of time or memory on this case."};
    verdict_error(v, "The simulator could not run this code.");
    if (v->result.status == STATUS_ERROR)
        add(v, r, found ? diagnosis_of_finding(found) : d);
}

check_result verdict_finish(const verdict *v)
{
    check_result finished = v->result;
    for (size_t i = 0; i < v->drafts.count; i++)
        LIST_APPEND(v->pool, finished.diagnoses, v->drafts.items[i].told);
    return finished;
}

void result_advise(pool *p, result *r, warning advice)
{
    LIST_EACH(const warning, w, r->warnings)
        if (w->line == advice.line && text_equal(w->file, advice.file) &&
            text_equal(w->message, advice.message))
            return;
    if (advice.file && r->warnings.count < MOST_WARNINGS)
        LIST_APPEND(p, r->warnings, advice);
}
