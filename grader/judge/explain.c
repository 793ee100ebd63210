// Why runs did not give the answer.
#include <string.h>

#include "course/catalogue.h"
#include "judge/compare.h"
#include "judge/verdict.h"

// ---- How a run ended ----

// The finding at which a sanitizer ended the run, or NULL.
static const finding *run_stopping_finding(const case_run *r)
{
    for (size_t i = 0; !run_succeeded(r) && i < r->findings.count; i++) {
        const finding *found = &r->findings.items[i];
        // The program can make up a finding, and feedback shows the id even for a hidden case.
        if (!catalogue_find(found->id))
            continue;
        if (catalogue_rule(found->id) == RULE_MEMORY || text_equal(found->id, ID_READ_NOT_WAITED) ||
            text_equal(found->id, ID_WRITE_NOT_WAITED) || text_equal(found->id, ID_CRASH))
            return found;
    }
    return NULL;
}

static diagnosis of_exit(pool *p, const case_run *r)
{
    const finding *stopper = run_stopping_finding(r);
    if (stopper)
        return diagnosis_of_finding(stopper);
    const char *log = r->errors[0] ? r->errors : NULL;
    if (r->ending == RUN_SIGNALED)
        return (diagnosis){.id = ID_CRASH,
                           .message = text_format(p, "The program crashed with signal %d (%s).",
                                                  r->code, strsignal(r->code)),
                           .log = log};
    return (diagnosis){.id = ID_EXIT_STATUS,
                       .message = text_format(p, "The program stopped with status %d.", r->code),
                       .log = log};
}

// For a run that did not end with status 0.
static diagnosis explain_ending(pool *p, const lab *l, const case_run *r)
{
    const struct {
        const char *id, *what;
    } limits[] = {
        [RUN_CPU_LIMIT] = {ID_HANG, text_format(p, "was still running after %u seconds of CPU time",
                                                l->cpu_seconds)},
        [RUN_WALL_LIMIT] = {ID_HANG, "stood still, waiting, until its time ran out"},
        [RUN_MEMORY_LIMIT] = {ID_MEMORY_LIMIT,
                              text_format(p, "was stopped at %u MiB of memory", l->memory_mb)},
        [RUN_PROCESS_LIMIT] = {ID_PROCESS_LIMIT, "was stopped for starting too many processes"},
        [RUN_OUTPUT_LIMIT] = {ID_OUTPUT_LIMIT, "was stopped for printing or writing too much"},
    };
    if (!limits[r->ending].id)
        return of_exit(p, r);
    return (diagnosis){.id = limits[r->ending].id,
                       .message = text_format(p, "The program %s.", limits[r->ending].what)};
}

// ---- Wrong outputs, and their causes ----

// Findings that break no rule, but say why there is no answer.
static const finding *obstacle(const case_run *r)
{
    LIST_EACH(const finding, found, r->findings) {
        const catalogue_entry *entry = catalogue_find(found->id);
        if (entry && entry->rule == RULE_NONE && entry->role == ROLE_CAUSE)
            return found;
    }
    return NULL;
}

// A failed call is a fair suspect only if the program gave up at it, or did not handle it.
static const finding *fatal_call(const case_run *r)
{
    bool ignored = run_find(r, ID_FAILED_CALL_IGNORED) != NULL;
    bool gave_up = r->ending == RUN_EXITED && r->code != 0 && !run_stopping_finding(r);
    const finding *last = NULL;
    LIST_EACH(const finding, call, r->failed_calls) {
        if (!catalogue_find(call->id) || (text_equal(call->id, ID_DEVICE_NOT_FOUND) && !gave_up))
            continue;
        if (ignored)
            return call;
        // A program that ended well may have handled a failure that was none of its making.
        if (gave_up || !last || !text_equal(call->id, ID_CALL_FAILED))
            last = call;
    }
    return gave_up || run_succeeded(r) ? last : NULL;
}

static bool is_byte_size_of_an_array(const case_data *data, size_t size)
{
    LIST_EACH(const case_input, input, data->inputs)
        if (input->values.rank > 0 && size == ocl_array_bytes(&input->values))
            return true;
    LIST_EACH(const case_answer, answer, data->answers)
        if (answer->values.rank > 0 && size == ocl_array_bytes(&answer->values))
            return true;
    return false;
}

// Whether an output has as many elements as the read has bytes, and nothing beyond them.
static bool output_is_cut_short(const verdict *v, const case_run *r, size_t bytes)
{
    for (size_t n = 0; run_succeeded(r) && n < r->data->answers.count; n++) {
        const case_answer *answer = &r->data->answers.items[n];
        if (answer->values.rank == 0 || answer->values.count != bytes ||
            !output_is_comparable(answer, &r->outputs[n]))
            continue;
        const cell_comparison c = compare(v->pool, answer, &r->outputs[n].values);
        const size_t size = ocl_type_size(answer->values.type);
        size_t next = (bytes + size - 1) / size;
        while (next < c.count && compare_may_be_untouched(&c, next))
            next++;
        if (next == c.count && c.unwritten > 0)
            return true;
    }
    return false;
}

// Whether an input has as many elements as the write has bytes, and kernels then missed some data.
static bool input_is_cut_short(const verdict *v, const case_run *r, size_t bytes)
{
    size_t missing = 0;
    bool fits = false;
    LIST_EACH(const case_input, input, r->data->inputs) {
        if (input->values.rank == 0)
            continue;
        missing += ocl_array_bytes(&input->values);
        fits = fits || input->values.count == bytes;
    }
    LIST_EACH(const transfer, t, r->transfers)
        if (!t->to_host)
            missing -= t->bytes < missing ? t->bytes : missing;
    const bool was_felt =
        compare_saw_stray_reads(v->evidence, r->data->suite) || r->failed_calls.count > 0;
    return fits && missing > 0 && was_felt;
}

static diagnosis transfer_cause(const verdict *v, const case_run *r)
{
    LIST_EACH(const transfer, t, r->transfers) {
        if (t->bytes == 0 || is_byte_size_of_an_array(r->data, t->bytes))
            continue;
        if (t->to_host ? output_is_cut_short(v, r, t->bytes) : input_is_cut_short(v, r, t->bytes))
            return diagnosis_at(ID_BYTES_FOR_ELEMENTS,
                                text_format(v->pool,
                                            "This call copies %zu byte%s %s the device, and the "
                                            "array has %zu element%s of several bytes each.",
                                            t->bytes, text_plural(t->bytes),
                                            t->to_host ? "from" : "to", t->bytes,
                                            text_plural(t->bytes)),
                                &t->place);
    }
    return (diagnosis){0};
}

// CUDA's launch takes a number of groups where OpenCL's takes a number of work-items.
static diagnosis group_count_cause(pool *p, const case_run *r)
{
    LIST_EACH(const case_work, work, r->data->work) {
        const launch *l = run_first_launch(r, work->kernel);
        if (!l || !l->has_local || l->local[0] == 0 || l->global[0] >= work->items[0] ||
            l->global[0] != (work->items[0] - 1) / l->local[0] + 1)
            continue;
        return diagnosis_at(ID_GROUPS_FOR_WORK_ITEMS,
                            text_format(p,
                                        "You launched %s with a global size of %zu. That is how "
                                        "many groups of %zu it takes to cover %zu work-items.",
                                        l->kernel, l->global[0], l->local[0], work->items[0]),
                            &l->place);
    }
    return (diagnosis){0};
}

// Whether the kernel's launches, all together, have fewer work-items than the work.
static bool grid_is_short(const case_run *r, const case_work *work)
{
    const launch *first = run_first_launch(r, work->kernel);
    if (!first || (first->global[0] >= work->items[0] && first->global[1] >= work->items[1]))
        return false;
    // Launches of one size are pieces of the work. Those of shrinking sizes are passes over it.
    size_t alike = 0;
    LIST_EACH(const launch, l, r->launches)
        alike += !l->refused && text_equal(l->kernel, work->kernel) &&
                 launch_items(l) == launch_items(first);
    return alike < 2 || work->items[1] > 0 || first->global[0] < work->items[0] / (alike + 1);
}

// A small grid is right for a kernel that loops, and a right run with one shows that this does.
static bool small_grid_can_work(run_list runs, const char *kernel)
{
    LIST_EACH(const case_run, r, runs)
        LIST_EACH(const case_work, work, r->data->work)
            if (!r->knocked_out && text_equal(work->kernel, kernel) && grid_is_short(r, work) &&
                r->data->answers.count > 0 && r->data->answers.items[0].values.count > 1 &&
                run_is_right(r))
                return true;
    return false;
}

static diagnosis grid_cause(pool *p, const case_run *r, run_list runs)
{
    LIST_EACH(const case_work, work, r->data->work) {
        if (!grid_is_short(r, work) || small_grid_can_work(runs, work->kernel))
            continue;
        const launch *l = run_first_launch(r, work->kernel);
        size_t columns = work->items[0];
        size_t rows = work->items[1];
        bool swapped =
            rows > 0 && l->dimensions == 2 && l->global[0] >= rows && l->global[1] >= columns;
        bool rounded = l->has_local && l->global[0] + l->local[0] > columns &&
                       l->global[1] + l->local[1] > rows;
        return diagnosis_at(swapped ? ID_AXES_SWAPPED : ID_GRID_ROUNDED_DOWN,
                            text_format(p, "You launched %s, and the work needs %s.%s",
                                        launch_text(p, l), work_text(p, work),
                                        swapped   ? " The two sizes have changed places."
                                        : rounded ? " The grid was rounded down."
                                                  : ""),
                            &l->place);
    }
    return (diagnosis){0};
}

// The shape of the launch that made the outputs. With launches of several shapes, it is unknown.
static const launch *only_shape(const case_run *r)
{
    const launch *first = run_first_launch(r, NULL);
    LIST_EACH(const launch, l, r->launches)
        if (!l->refused && (memcmp(l->global, first->global, sizeof l->global) != 0 ||
                            launch_group_size(l) != launch_group_size(first)))
            return NULL;
    return first;
}

static bool read_anything_back(const case_run *r)
{
    for (size_t i = 0; i < r->transfers.count; i++)
        if (r->transfers.items[i].to_host)
            return true;
    return false;
}

static diagnosis unusable_output(pool *p, const case_answer *answer, const run_output *output)
{
    if (output->problem)
        return (diagnosis){.id = ID_MISSING_OUTPUT,
                           .message = text_format(p,
                                                  "The program ended with status 0, but there "
                                                  "is no output %s: %s.",
                                                  answer->name, output->problem)};
    return (diagnosis){.id = ID_WRONG_VALUES,
                       .message =
                           text_format(p, "%s has %zu element%s, and should have %zu.",
                                       answer->name, output->values.count,
                                       text_plural(output->values.count), answer->values.count)};
}

// A task that launches nothing, and whose arrays are all of one length, tabulates a function. This
// gives the arguments of one row, or none if the case is no such table.
static text_list arguments_of_row(pool *p, const case_data *data, const cell_comparison *c,
                                  text_list *names)
{
    text_list values = {0};
    bool has_column = false;
    if (data->suite->is_kernel || data->suite->launches || c->count < 2)
        return values;
    LIST_EACH(const case_input, input, data->inputs) {
        const bool is_column = input->values.rank > 0;
        if (is_column && input->values.count != c->count)
            return (text_list){0};
        has_column = has_column || is_column;
        text_list_add(p, names, input->name);
        text_list_add(p, &values,
                      compare_value_text(p, &input->values, is_column ? c->first_bad : 0));
    }
    return has_column ? values : (text_list){0};
}

// Adds the inputs of a table's first wrong row, unless the lab's own message quotes them.
static void tell_wrong_row(pool *p, const case_run *r, const cell_comparison *c, diagnosis *d)
{
    text_list names = {0};
    const text_list values = arguments_of_row(p, r->data, c, &names);
    text_list arguments = {0};
    bool is_quoted = !catalogue_find(d->id);
    for (size_t i = 0; i < values.count; i++) {
        const char *joint = i + 1 == values.count ? " and " : ", ";
        text_list_format(p, &arguments, "%s%s = %s", i > 0 ? joint : "", names.items[i],
                         values.items[i]);
        is_quoted = is_quoted && strstr(d->message, values.items[i]);
    }
    if (values.count == 0 || is_quoted)
        return;
    const wrong_value *first = d->samples.items;
    d->message = text_format(p, "%s For %s, %s is %s, and should be %s.", d->message,
                             text_join(p, arguments, ""), compare_element_name(p, c, c->first_bad),
                             first->actual, first->expected);
}

// Whether a run of several groups, with a work-item for each cell, wrote more than one group could.
static bool writes_beyond_one_group(pool *p, const case_run *r, size_t index)
{
    const launch *l = only_shape(r);
    if (!l || !l->has_local || r->knocked_out || !run_succeeded(r) ||
        index >= r->data->answers.count)
        return false;
    const case_answer *answer = &r->data->answers.items[index];
    const run_output *output = &r->outputs[index];
    if (!output_is_comparable(answer, output) || launch_items(l) < answer->values.count)
        return false;
    const cell_comparison c = compare(p, answer, &output->values);
    size_t written = 0;
    for (size_t i = 0; i < c.count; i++)
        written += output->stores ? output->stores[i].is_stored : !compare_may_be_untouched(&c, i);
    return written > launch_group_size(l);
}

// What was written can have the size of one group by chance, which the other cases then show.
static void name_pattern(pool *p, const cell_comparison *c, const case_run *r, size_t index,
                         run_list runs, diagnosis *d)
{
    const launch *shape = only_shape(r);
    pattern_name(p, c, shape, d);
    LIST_EACH(const case_run, other, runs) {
        if (!shape || !text_equal(d->id, ID_ONLY_FIRST_GROUP_WRITTEN))
            return;
        if (other->data == r->data || !writes_beyond_one_group(p, other, index))
            continue;
        launch without_groups = *shape;
        without_groups.has_local = false;
        pattern_name(p, c, &without_groups, d);
    }
}

static diagnosis wrong_output(const verdict *v, const case_run *r, size_t index, run_list runs)
{
    pool *p = v->pool;
    const case_answer *answer = &r->data->answers.items[index];
    if (!output_is_comparable(answer, &r->outputs[index]))
        return unusable_output(p, answer, &r->outputs[index]);
    diagnosis d = {0};
    cell_comparison c = compare_output(p, v->evidence, r, index);
    if (c.first_bad == c.count)
        return d;
    const launch *l = run_first_launch(r, NULL);
    const case_suspect *suspect = pattern_find_suspect(p, &c, r, runs);
    if (suspect)
        d = (diagnosis){.id = suspect->diagnosis, .message = suspect->message};
    else
        name_pattern(p, &c, r, index, runs, &d);
    compare_add_samples(p, &c, &d);
    tell_wrong_row(p, r, &c, &d);
    if (r->data->suite->is_kernel) {
        d.file = LAB_KERNEL_FILE;
        remarks_place_output(p, r, &c, r->outputs[index].stores, &d);
    } else if (!suspect && c.unwritten == c.count && l && !l->refused && !read_anything_back(r)) {
        d.id = ID_OUTPUT_NOT_READ_BACK;
        d.message =
            text_format(p, "%s ran, but nothing was read back into %s.", l->kernel, answer->name);
    }
    return d;
}

// How much a diagnosis tells: a cause more than a pattern, and a pattern more than none.
static int clarity(const diagnosis *d)
{
    const catalogue_entry *entry = d->id ? catalogue_find(d->id) : NULL;
    if (!entry || entry->role != ROLE_SYMPTOM)
        return d->id ? 3 : 0;
    const bool is_vague = text_equal(d->id, ID_WRONG_VALUES) ||
                          text_equal(d->id, ID_OUTPUT_NEVER_WRITTEN) ||
                          text_equal(d->id, ID_OUTPUT_UNCHANGED);
    return is_vague ? 1 : 2;
}

typedef struct {
    const case_run *run;
    diagnosis cause;  // in the host's calls; its id may be NULL
    diagnosis effect; // likewise
} explanation;

// What is seen to be wrong: how the run ended, or else its most telling wrong output.
static diagnosis find_effect(const verdict *v, const case_run *r, run_list runs)
{
    if (!run_succeeded(r))
        return explain_ending(v->pool, v->lab, r);
    diagnosis effect = {0};
    for (size_t i = 0; i < r->data->answers.count; i++) {
        diagnosis d = wrong_output(v, r, i, runs);
        if (clarity(&d) > clarity(&effect))
            effect = d;
    }
    return effect;
}

// What in the host's calls would have that effect.
static diagnosis find_cause(const verdict *v, const case_run *r, run_list runs,
                            const diagnosis *effect, const finding *call)
{
    pool *p = v->pool;
    const diagnosis mismatched = groups_that_differ(p, r);
    if (mismatched.id && !call)
        return mismatched;
    diagnosis miscounted = group_count_cause(p, r);
    if (miscounted.id && call && text_equal(call->id, ID_GRID_NOT_DIVISIBLE))
        return miscounted;
    bool call_says_why =
        call && !text_equal(call->id, ID_EMPTY_LAUNCH) && !text_equal(call->id, ID_CALL_FAILED);
    diagnosis cause = call_says_why ? diagnosis_of_finding(call) : transfer_cause(v, r);
    // A small grid is right for a kernel that loops, so it is blamed only for wrong values.
    if (!cause.id && (call || effect->samples.count > 0))
        cause = miscounted.id ? miscounted : grid_cause(p, r, runs);
    return cause.id || !call ? cause : diagnosis_of_finding(call);
}

static explanation explain_run(const verdict *v, const case_run *r, run_list runs)
{
    const finding *found = obstacle(r);
    explanation e = {.run = r,
                     .effect = found ? diagnosis_of_finding(found) : find_effect(v, r, runs)};
    if (found || r->data->suite->is_kernel)
        return e;
    // The lab's own reading of the values beats a guess from a call that was handled.
    const finding *call = e.effect.id && !catalogue_find(e.effect.id) ? NULL : fatal_call(r);
    e.cause = find_cause(v, r, runs, &e.effect, call);
    if (call && text_equal(e.effect.id, ID_EXIT_STATUS))
        e.effect = text_equal(e.cause.id, ID_GROUPS_FOR_WORK_ITEMS) ? diagnosis_of_finding(call)
                                                                    : (diagnosis){0};
    return e;
}

static int explanation_clarity(const explanation *e)
{
    return text_equal(e->cause.id, ID_CALL_FAILED) ? 2 : clarity(&e->cause) + clarity(&e->effect);
}

// The lab's words for a mistake fit its task better than the general ones.
static bool is_labs_own_word(const explanation *e, const explanation *than)
{
    return explanation_clarity(e) == explanation_clarity(than) && !than->cause.id && e->effect.id &&
           !catalogue_find(e->effect.id) && than->effect.samples.count > 0 &&
           catalogue_find(than->effect.id);
}

// A picture of a few pixels shows nothing, so a larger case with the same diagnosis is better.
static bool draws_better(const explanation *e, const explanation *than)
{
    enum { ENOUGH_PIXELS = 200 };
    const case_data *data = than->run->data;
    if (!text_equal(e->effect.id, than->effect.id) || !text_equal(e->cause.id, than->cause.id) ||
        e->run->data->size <= data->size || e->run->data->spec->secret)
        return false;
    LIST_EACH(const case_answer, answer, data->answers)
        if (answer->is_picture)
            return answer->values.shape[0] * answer->values.shape[1] < ENOUGH_PIXELS;
    return false;
}

// A wrong output has no place of its own in a task, and a bare one gives little to go on.
static void narrow_down(const verdict *v, const explanation *e, run_list runs, diagnosis *effect)
{
    const catalogue_entry *entry = catalogue_find(effect->id);
    const bool is_bare =
        entry && entry->role == ROLE_SYMPTOM && !e->cause.id && !run_has_unsafe_kernel(e->run);
    const char *note = is_bare ? failing_cases_note(v->pool, v->evidence, runs) : NULL;
    if (note)
        effect->message = text_format(v->pool, "%s %s", effect->message, note);
    blame_host(v, e->run, is_bare, effect);
}

static void report(verdict *v, const explanation *e, run_list runs)
{
    diagnosis effect = e->effect;
    if (effect.samples.count > 0 || text_equal(effect.id, ID_WRONG_VALUES))
        narrow_down(v, e, runs, &effect);
    if (effect.samples.count > 0 && !e->run->data->spec->secret)
        effect.pictures = pictures_of_run(v->pool, e->run);
    if (e->cause.id)
        verdict_fail(v, e->run, e->cause);
    if (effect.id)
        verdict_fail(v, e->run, effect);
}

void explain_wrong_runs(verdict *v, run_list runs)
{
    explanation smallest = {0};
    explanation clearest = {0};
    LIST_EACH(const case_run, r, runs) {
        if (r->knocked_out || simulator_gave_up(v->evidence, r) || run_is_right(r))
            continue;
        if (smallest.run && !smallest.run->data->spec->secret && r->data->spec->secret)
            break;
        explanation e = explain_run(v, r, runs);
        if (!smallest.run)
            smallest = e;
        if (!clearest.run || explanation_clarity(&e) > explanation_clarity(&clearest) ||
            is_labs_own_word(&e, &clearest) || draws_better(&e, &clearest))
            clearest = e;
    }
    if (clearest.run)
        report(v, &clearest, runs);
    if (smallest.run && smallest.run != clearest.run)
        report(v, &smallest, runs);
}
