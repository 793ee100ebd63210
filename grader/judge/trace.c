// Chooses the run that `clkit trace` draws, and makes the data of its page.
#include <nettle/base16.h>
#include <string.h>

#include "base/encoding.h"
#include "judge/compare.h"
#include "judge/verdict.h"

// The page draws this many cells of one grid.
enum { TRACE_MOST_CELLS = 16384 };

// ---- Which run to draw ----

// Fewer groups or smaller ones hide how work is shared out.
enum { SEVERAL_GROUPS = 3, SEVERAL_ITEMS = 8 };

// More than these are hard to take in.
enum { MANY_ITEMS = 64, MANY_CELLS = 1024 };

const result *trace_judge(pool *p, const evidence *e, const case_run *r,
                          const replay_options *replay)
{
    evidence one_run = *e;
    one_run.only_case = r->data->spec->name;
    one_run.cases = (case_list){(case_data *)r->data, 1};
    one_run.runs = (run_list){(case_run *)r, 1};
    return judge_checks(p, &one_run, replay, false);
}

static size_t group_count(const launch *l)
{
    return l->has_local ? launch_items(l) / launch_group_size(l) : 1;
}

typedef enum { TOO_LARGE, TINY, CROWDED, ONE_GROUP, SOME_GROUPS, TYPICAL } picture_merit;

// How good a picture a run makes. Of equals, the smallest is drawn.
static picture_merit merit_of(const case_run *r)
{
    if (r->launches.count == 0 || launch_items(&r->launches.items[0]) == 0)
        return TOO_LARGE;
    const launch *l = &r->launches.items[0];
    if (r->data->size > TRACE_MOST_CELLS || launch_items(l) > TRACE_MOST_CELLS)
        return TOO_LARGE;
    if (r->data->size < SEVERAL_ITEMS)
        return TINY;
    if (r->data->size > MANY_CELLS || launch_items(l) / group_count(l) > MANY_ITEMS)
        return CROWDED;
    bool mostly_busy = 2 * r->data->size >= launch_items(l);
    if (mostly_busy && group_count(l) >= SEVERAL_GROUPS && launch_group_size(l) >= SEVERAL_ITEMS)
        return TYPICAL;
    return group_count(l) > 1 ? SOME_GROUPS : ONE_GROUP;
}

// Suites lie in the manifest's order, and the first kernel is the lab's main one.
static bool is_better(const case_run *r, const case_run *best)
{
    if (r->data->suite == best->data->suite)
        return merit_of(r) > merit_of(best);
    return r->data->suite < best->data->suite;
}

const case_run *trace_choose(pool *p, const evidence *e)
{
    const case_run *passing = NULL, *failing = NULL;
    LIST_EACH(const case_run, r, e->runs) {
        if (r->ending == RUN_NOT_MADE)
            continue;
        const bool fails =
            result_has_status(trace_judge(p, e, r, &(replay_options){0}), STATUS_FAIL);
        const case_run **best = fails ? &failing : &passing;
        if (!*best || is_better(r, *best))
            *best = r;
    }
    return failing ? failing : passing;
}

// ---- The page's data: the recording, and what only the grader knows of the case ----

static void put_text(pool *p, json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_string(encoding_printable(p, text ? text : "", MIB)));
}

static void put_number(json_t *object, const char *key, uint64_t number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

static size_t drawn_cells(const ocl_array *values)
{
    return values->count < TRACE_MOST_CELLS ? values->count : TRACE_MOST_CELLS;
}

static const char *hex_of(pool *p, const ocl_array *values)
{
    size_t size = drawn_cells(values) * ocl_type_size(values->type);
    char *hex = pool_alloc(p, BASE16_ENCODE_LENGTH(size) + 1);
    base16_encode_update(hex, size, values->data);
    return hex;
}

// A letter for each cell, as the checks judge it.
static char *states_of(pool *p, const case_answer *answer, const run_output *output)
{
    static const char letters[] = {[CELL_RIGHT] = 'r', [CELL_WRONG] = 'w', [CELL_UNWRITTEN] = 'u'};
    cell_comparison c = compare(p, answer, &output->values);
    char *states = pool_alloc(p, drawn_cells(&answer->values) + 1);
    for (size_t i = 0; i < drawn_cells(&answer->values); i++)
        states[i] = letters[c.cells[i]];
    return states;
}

// A wrong cell whose last store was of a raced value is told from one that nothing has written.
static void mark_raced_cells(pool *p, const json_t *root, size_t number, const ocl_array *answer,
                             char *states)
{
    enum { ARRAY, OFFSET, SIZE, KIND, STATE = 10, RACED = 2 };
    const json_int_t cell_bytes = (json_int_t)ocl_type_size(answer->type);
    const json_int_t count = (json_int_t)strlen(states);
    const char *judged = text_format(p, "%s", states);
    const json_t *accesses = json_object_get(root, "accesses");
    for (size_t i = 0; i < json_array_size(accesses); i++) {
        json_int_t row[STATE + 1];
        for (size_t k = 0; k < COUNT_OF(row); k++)
            row[k] = json_integer_value(json_array_get(json_array_get(accesses, i), k));
        if (row[ARRAY] != (json_int_t)number || row[KIND] == 0 || row[OFFSET] < 0)
            continue;
        for (json_int_t cell = row[OFFSET] / cell_bytes;
             cell < count && cell * cell_bytes < row[OFFSET] + row[SIZE]; cell++)
            states[cell] = (char)(row[STATE] == RACED && judged[cell] != 'r' ? 'x' : judged[cell]);
    }
}

// The kernel sees only a pointer. The case knows the type and the shape.
static void put_form(pool *p, json_t *array, const ocl_array *values)
{
    json_t *shape = json_array();
    for (size_t i = 0; i < values->rank; i++)
        json_array_append_new(shape, json_integer((json_int_t)values->shape[i]));
    json_object_set_new(array, "shape", shape);
    put_text(p, array, "type", ocl_type_name(values->type));
}

static void put_values(pool *p, json_t *array, const char *key, const ocl_array *values)
{
    put_form(p, array, values);
    put_text(p, array, key, hex_of(p, values));
}

static void put_argument(pool *p, const json_t *root, size_t number, const case_run *r,
                         argument_role role, const char *name)
{
    const case_data *data = r->data;
    json_t *array = json_array_get(json_object_get(root, "arrays"), number);
    put_text(p, array, "role",
             role == ARGUMENT_INOUT ? "input and output" : argument_role_name(role));
    for (size_t i = 0; i < data->inputs.count; i++)
        if (text_equal(data->inputs.items[i].name, name))
            put_values(p, array, "before", &data->inputs.items[i].values);
    for (size_t i = 0; i < data->answers.count; i++) {
        const case_answer *answer = &data->answers.items[i];
        if (!text_equal(answer->name, name))
            continue;
        put_values(p, array, "expected", &answer->values);
        if (!output_is_comparable(answer, &r->outputs[i]))
            continue;
        char *states = states_of(p, answer, &r->outputs[i]);
        mark_raced_cells(p, root, number, &answer->values, states);
        put_text(p, array, "states", states);
    }
}

// Students name parameters as they like, so arrays are matched by their place in the launch.
static void put_arguments(pool *p, const json_t *root, const case_run *r)
{
    const json_t *arrays = json_object_get(root, "arrays");
    const case_launch *plan = &r->data->launch;
    for (unsigned n = 0; n < plan->argument_count; n++) {
        const launch_argument *argument = &plan->arguments[n];
        for (size_t i = 0; i < json_array_size(arrays); i++) {
            json_t *array = json_array_get(arrays, i);
            if (json_integer_value(json_object_get(array, "argument")) != n)
                continue;
            if (argument->role == ARGUMENT_OUTPUT)
                put_form(p, array, &argument->array);
            put_argument(p, root, i, r, argument->role, argument->name);
        }
    }
}

// In the result record's form, with causes before what follows from them.
static json_t *diagnoses_of(pool *p, const trace_subject *s)
{
    const evidence *e = s->evidence;
    const result *judged = s->judged;
    json_t *all = json_array();
    size_t causes = 0;
    for (size_t n = 0; judged && n < judged->checks.count; n++) {
        const diagnosis_list *list = &judged->checks.items[n].diagnoses;
        for (size_t i = 0; i < list->count; i++) {
            diagnosis d = list->items[i];
            d.replay = NULL; // it names the user's folder, and the page may be passed on
            json_t *value = result_diagnosis_to_value(&d);
            // The page numbers a header's lines as they follow kernel.cl's, so a heading needs
            // their own place.
            const source_place place = e ? evidence_place(e, LAB_KERNEL_FILE, d.line)
                                         : (source_place){.file = LAB_KERNEL_FILE};
            if (!text_equal(place.file, LAB_KERNEL_FILE))
                put_text(p, value, "place", text_format(p, "%s:%u", place.file, place.line));
            else if (s->file && d.line > 0)
                put_text(p, value, "place", text_format(p, "%s:%u", s->file, d.line));
            json_array_insert_new(all, d.follows_from ? json_array_size(all) : causes++, value);
        }
    }
    return all;
}

static json_t *counts_of(measurement_list measurements)
{
    json_t *counts = json_object();
    for (size_t i = 0; i < measurements.count; i++)
        put_number(counts, measurements.items[i].measure, measurements.items[i].value);
    return counts;
}

static void put_counts(pool *p, json_t *root, const case_run *r)
{
    json_t *lines = json_object();
    for (size_t i = 0; r && i < r->lines.count; i++)
        json_object_set_new(lines, text_format(p, "%u", r->lines.items[i].line),
                            counts_of(r->lines.items[i].measurements));
    json_object_set_new(root, "lines", lines);
    json_object_set_new(root, "totals", r ? counts_of(r->measurements) : json_object());
}

const char *trace_page_data(pool *p, const char *recording, const trace_subject *s)
{
    json_t *root = recording ? recording_parse(recording) : NULL;
    if (!root)
        return NULL;
    put_text(p, root, "lab", s->title);
    put_text(p, root, "kernel", s->kernel);
    put_text(p, root, "case", s->case_name);
    put_text(p, root, "launch", s->launch);
    put_text(p, root, "source", s->source);
    put_number(root, "seed", s->seed);
    put_number(root, "most_cells", TRACE_MOST_CELLS);
    json_object_set_new(root, "finished", json_boolean(s->finished));
    json_object_set_new(root, "diagnoses", diagnoses_of(p, s));
    if (s->run && s->run->data)
        put_arguments(p, root, s->run);
    put_counts(p, root, s->run);
    const char *text = pool_adopt(p, json_dumps(root, JSON_COMPACT));
    json_decref(root);
    return text;
}

const char *trace_data(pool *p, const evidence *e, const case_run *recorded, const result *judged)
{
    if (recorded->launches.count == 0)
        return NULL;
    const trace_subject subject = {.title = text_format(p, "%s: %s", judged->lab, judged->title),
                                   .kernel = recorded->data->suite->name,
                                   .case_name = recorded->data->spec->name,
                                   .launch = launch_text(p, &recorded->launches.items[0]),
                                   .source = source_listing(p, &e->kernel_file),
                                   .seed = judged->seed,
                                   .finished = run_succeeded(recorded) &&
                                               !run_find(recorded, ID_SIMULATOR_FAILURE),
                                   .judged = judged,
                                   .run = recorded,
                                   .evidence = e};
    return trace_page_data(p, recorded->recording, &subject);
}
