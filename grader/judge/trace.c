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

typedef enum { TOO_LARGE, TINY, ONE_GROUP, SOME_GROUPS, TYPICAL, COUNTED } picture_merit;

// How good a picture a passing run makes. Of equals, the smallest is drawn.
static picture_merit merit_of(const case_run *r)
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
static bool is_better(const case_run *r, const case_run *best)
{
    if ((merit_of(r) == COUNTED) != (merit_of(best) == COUNTED) ||
        r->data->suite == best->data->suite)
        return merit_of(r) > merit_of(best);
    return r->data->suite < best->data->suite;
}

const case_run *trace_choose(pool *p, const evidence *e)
{
    const case_run *best = NULL;
    LIST_EACH(const case_run, r, e->runs) {
        if (r->ending == RUN_NOT_MADE)
            continue;
        if (result_has_status(trace_judge(p, e, r, &(replay_options){0}), STATUS_FAIL))
            return r;
        if (!best || is_better(r, best))
            best = r;
    }
    return best;
}

// ---- The simulator's recording (docs/probes.md), which comes from the sandbox ----

enum { LARGEST_NUMBER = 1 << 30, LARGEST_ACCESS = 1 << 20, WIDEST_WARP = 1024, REQUEST_HEAD = 7 };

static bool is_between(const json_t *value, json_int_t lowest, json_int_t highest)
{
    return json_is_integer(value) && json_integer_value(value) >= lowest &&
           json_integer_value(value) <= highest;
}

// The letters of a row's form.
static bool fits(const json_t *value, char letter, size_t arrays)
{
    switch (letter) {
    case 'a': // an array's number
        return is_between(value, 0, (json_int_t)arrays - 1);
    case 'k': // a kind of access
        return is_between(value, 0, 2);
    case 'o': // an offset, which may be far out of range
        return is_between(value, -(1LL << 52), 1LL << 52);
    case 's': // the size of an access
        return is_between(value, 1, LARGEST_ACCESS);
    case 'p':
        return is_between(value, 1, LARGEST_NUMBER);
    default:
        return is_between(value, -1, LARGEST_NUMBER);
    }
}

static bool starts_as(const json_t *row, const char *form, size_t arrays)
{
    for (size_t i = 0; form[i]; i++)
        if (!fits(json_array_get(row, i), form[i], arrays))
            return false;
    return true;
}

static bool is_row(const json_t *row, const char *form, size_t arrays)
{
    return json_array_size(row) == strlen(form) && starts_as(row, form, arrays);
}

static bool is_type(const char *name)
{
    for (ocl_type type = OCL_CHAR; type <= OCL_DOUBLE; type++)
        if (text_equal(ocl_type_name(type), name))
            return true;
    return false;
}

static bool is_hex(const json_t *value)
{
    return json_is_string(value) &&
           strspn(json_string_value(value), "0123456789abcdef") == json_string_length(value);
}

static bool is_array_entry(json_t *entry, size_t arrays)
{
    const char *name = NULL;
    const char *type = NULL;
    int local = 0;
    int argument = 0;
    json_t *size = NULL;
    json_t *shape = NULL;
    json_t *after = NULL;
    bool ok = json_unpack(entry, "{s:s, s:b, s:i, s:s, s:o, s:o, s:o !}", "name", &name, "local",
                          &local, "argument", &argument, "type", &type, "bytes", &size, "shape",
                          &shape, "after", &after) == 0 &&
              is_type(type) && is_between(size, 0, LARGEST_NUMBER) && json_is_array(shape) &&
              is_hex(after);
    for (size_t i = 0; ok && i < json_array_size(shape); i++)
        ok = fits(json_array_get(shape, i), 'n', arrays);
    return ok;
}

static bool is_request(json_t *row, size_t arrays)
{
    bool ok = starts_as(row, "nknnnnn", arrays) && json_array_size(row) > REQUEST_HEAD;
    for (size_t i = REQUEST_HEAD; ok && i < json_array_size(row); i++)
        ok = is_row(json_array_get(row, i), "naos", arrays);
    return ok;
}

static bool is_step(json_t *step, size_t arrays)
{
    (void)arrays;
    int number = 0;
    json_t *memory = NULL;
    bool ok = json_unpack(step, "{s:i, s:i, s:i, s:o !}", "group", &number, "line", &number,
                          "arrived", &number, "memory", &memory) == 0 &&
              json_is_array(memory);
    for (size_t i = 0; ok && i < json_array_size(memory); i++)
        ok = is_hex(json_array_get(memory, i));
    return ok;
}

static const struct {
    const char *key;
    const char *form; // of its rows, or else NULL
    bool (*is_item)(json_t *item, size_t arrays);
} lists[] = {{"arrays", NULL, is_array_entry},
             {"accesses", "aosknnnn", NULL},
             {"races", "aonnnnnnn", NULL},
             {"requests", NULL, is_request},
             {"steps", NULL, is_step}};

static bool has_lists(const json_t *root)
{
    size_t arrays = json_array_size(json_object_get(root, "arrays"));
    bool ok = true;
    for (size_t n = 0; ok && n < COUNT_OF(lists); n++) {
        const json_t *list = json_object_get(root, lists[n].key);
        ok = json_is_array(list);
        for (size_t i = 0; ok && i < json_array_size(list); i++)
            ok = lists[n].form ? is_row(json_array_get(list, i), lists[n].form, arrays)
                               : lists[n].is_item(json_array_get(list, i), arrays);
    }
    return ok;
}

static bool has_launch(const json_t *root)
{
    enum { KEYS = 6 };
    return json_object_size(root) == KEYS + COUNT_OF(lists) &&
           is_between(json_object_get(root, "dimensions"), 1, 3) &&
           is_between(json_object_get(root, "warp"), 1, WIDEST_WARP) &&
           is_between(json_object_get(root, "banks"), 1, WIDEST_WARP) &&
           json_is_boolean(json_object_get(root, "cut")) &&
           is_row(json_object_get(root, "global"), "ppp", 0) &&
           is_row(json_object_get(root, "local"), "ppp", 0);
}

json_t *recording_parse(const char *text)
{
    json_t *root = json_loads(text, 0, NULL);
    if (has_launch(root) && has_lists(root))
        return root;
    json_decref(root);
    return NULL;
}

// ---- The page's data: the recording, and what only the grader knows of the case ----

static void put_text(pool *p, json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_string(encoding_printable(p, text, MIB)));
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
static const char *states_of(pool *p, const case_answer *answer, const run_output *output)
{
    static const char letters[] = {[CELL_RIGHT] = 'r', [CELL_WRONG] = 'w', [CELL_UNWRITTEN] = 'u'};
    cell_comparison c = compare(p, answer, &output->values);
    char *states = pool_alloc(p, drawn_cells(&answer->values) + 1);
    for (size_t i = 0; i < drawn_cells(&answer->values); i++)
        states[i] = letters[c.cells[i]];
    return states;
}

// The kernel sees only a pointer. The case knows the type and the shape.
static void put_values(pool *p, json_t *array, const char *key, const ocl_array *values)
{
    json_t *shape = json_array();
    for (size_t i = 0; i < values->rank; i++)
        json_array_append_new(shape, json_integer((json_int_t)values->shape[i]));
    json_object_set_new(array, "shape", shape);
    put_text(p, array, "type", ocl_type_name(values->type));
    put_text(p, array, key, hex_of(p, values));
}

static void put_argument(pool *p, json_t *array, const case_run *r, argument_role role,
                         const char *name)
{
    const case_data *data = r->data;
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
        if (output_is_comparable(answer, &r->outputs[i]))
            put_text(p, array, "states", states_of(p, answer, &r->outputs[i]));
    }
}

// Students name parameters as they like, so arrays are matched by their place in the launch.
static void put_arguments(pool *p, const json_t *arrays, const case_run *r)
{
    const case_launch *plan = &r->data->launch;
    for (unsigned n = 0; n < plan->argument_count; n++) {
        const launch_argument *argument = &plan->arguments[n];
        for (size_t i = 0; i < json_array_size(arrays); i++) {
            json_t *array = json_array_get(arrays, i);
            if (json_integer_value(json_object_get(array, "argument")) == n)
                put_argument(p, array, r, argument->role, argument->name);
        }
    }
}

// In the result record's form, with causes before what follows from them.
static json_t *diagnoses_of(pool *p, const evidence *e, const result *judged)
{
    json_t *all = json_array();
    size_t causes = 0;
    for (size_t n = 0; n < judged->checks.count; n++) {
        const diagnosis_list *list = &judged->checks.items[n].diagnoses;
        for (size_t i = 0; i < list->count; i++) {
            diagnosis d = list->items[i];
            d.replay = NULL; // it names the user's folder, and the page may be passed on
            json_t *value = result_diagnosis_to_value(&d);
            // The page numbers a header's lines as they follow kernel.cl's, so a heading needs
            // their own place.
            const source_place place = evidence_place(e, LAB_KERNEL_FILE, d.line);
            if (!text_equal(place.file, LAB_KERNEL_FILE))
                put_text(p, value, "place", text_format(p, "%s:%u", place.file, place.line));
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

const char *trace_data(pool *p, const evidence *e, const case_run *recorded, const result *judged)
{
    json_t *root = recording_parse(recorded->recording);
    if (!root)
        return NULL;
    put_text(p, root, "lab", text_format(p, "%s: %s", judged->lab, judged->title));
    put_text(p, root, "kernel", recorded->data->suite->name);
    put_text(p, root, "case", recorded->data->spec->name);
    put_text(p, root, "launch", launch_text(p, &recorded->launches.items[0]));
    put_text(p, root, "source", source_listing(p, &e->kernel_file));
    put_number(root, "seed", judged->seed);
    put_number(root, "most_cells", TRACE_MOST_CELLS);
    bool finished = run_succeeded(recorded) && !run_find(recorded, ID_SIMULATOR_FAILURE);
    json_object_set_new(root, "finished", json_boolean(finished));
    json_object_set_new(root, "diagnoses", diagnoses_of(p, e, judged));
    put_arguments(p, json_object_get(root, "arrays"), recorded);
    json_t *lines = json_object();
    for (size_t i = 0; i < recorded->lines.count; i++)
        json_object_set_new(lines, text_format(p, "%u", recorded->lines.items[i].line),
                            counts_of(recorded->lines.items[i].measurements));
    json_object_set_new(root, "lines", lines);
    json_object_set_new(root, "totals", counts_of(recorded->measurements));
    const char *text = pool_adopt(p, json_dumps(root, JSON_COMPACT));
    json_decref(root);
    return text;
}
