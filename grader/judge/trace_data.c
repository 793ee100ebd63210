// The page's data: the recording, with what only the grader knows of the case added to it.
#include "base/encoding.h"
#include "base/event.h"
#include "judge/compare.h"
#include "judge/verdict.h"
#include "run/headers.h"
#include "run/trace.h"
#include "run/trace_recording.h"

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
    static const char digits[] = "0123456789abcdef";
    const unsigned char *data = values->data;
    size_t size = drawn_cells(values) * ocl_type_size(values->type);
    char *hex = pool_alloc(p, 2 * size + 1);
    for (size_t i = 0; i < size; i++) {
        hex[2 * i] = digits[data[i] / 16];
        hex[2 * i + 1] = digits[data[i] % 16];
    }
    return hex;
}

// A letter for each cell, as the checks judge it.
static const char *states_of(pool *p, const case_answer *answer, const run_output *output)
{
    static const char letters[] = {[CELL_RIGHT] = 'r', [CELL_WRONG] = 'w', [CELL_UNWRITTEN] = 'u'};
    comparison c = compare(p, answer, &output->values);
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

static void put_argument(pool *p, json_t *array, const run *r, const char *role, const char *name)
{
    const case_data *data = r->data;
    put_text(p, array, "role", text_equal(role, "inout") ? "input and output" : role);
    for (size_t i = 0; i < data->inputs.count; i++)
        if (text_equal(data->inputs.items[i].name, name))
            put_values(p, array, "before", &data->inputs.items[i].values);
    for (size_t i = 0; i < data->answers.count; i++) {
        const case_answer *answer = &data->answers.items[i];
        if (!text_equal(answer->name, name))
            continue;
        put_values(p, array, "expected", &answer->values);
        if (compare_is_comparable(answer, &r->outputs[i]))
            put_text(p, array, "states", states_of(p, answer, &r->outputs[i]));
    }
}

// Students name parameters as they like, so arrays are matched by their place in launch.txt.
static void put_arguments(pool *p, const json_t *arrays, const run *r)
{
    text_list roles = words_of(p, "scalar", "input", "inout", "output", "scratch", NULL);
    text_list lines = text_lines(p, r->data->launch);
    json_int_t argument = 0;
    for (size_t n = 0; n < lines.count; n++) {
        text_list words = text_split(p, lines.items[n], " ");
        if (words.count < 2 || !text_list_has(roles, words.items[0]))
            continue;
        for (size_t i = 0; i < json_array_size(arrays); i++) {
            json_t *array = json_array_get(arrays, i);
            if (json_integer_value(json_object_get(array, "argument")) == argument)
                put_argument(p, array, r, words.items[0], words.items[1]);
        }
        argument++;
    }
}

// In the result record's form, with causes before what follows from them.
static json_t *diagnoses_of(pool *p, const result *verdict)
{
    json_t *record = json_loads(result_to_json(p, verdict), 0, NULL);
    const json_t *checks = json_object_get(record, "checks");
    json_t *all = json_array();
    size_t causes = 0;
    for (size_t n = 0; n < json_array_size(checks); n++) {
        const json_t *list = json_object_get(json_array_get(checks, n), "diagnoses");
        for (size_t i = 0; i < json_array_size(list); i++) {
            json_t *d = json_array_get(list, i);
            json_array_insert(
                all, json_object_get(d, "follows_from") ? json_array_size(all) : causes++, d);
        }
    }
    json_decref(record);
    return all;
}

static json_t *counts_of(measurement_list measurements)
{
    json_t *counts = json_object();
    for (size_t i = 0; i < measurements.count; i++)
        put_number(counts, measurements.items[i].measure, measurements.items[i].value);
    return counts;
}

static void put_counts(pool *p, json_t *root, const run *r)
{
    json_t *lines = json_object();
    for (size_t i = 0; i < r->lines.count; i++)
        json_object_set_new(lines, text_format(p, "%u", r->lines.items[i].line),
                            counts_of(r->lines.items[i].measurements));
    json_object_set_new(root, "lines", lines);
    json_object_set_new(root, "totals", counts_of(r->measurements));
}

// The page numbers a header's lines as they follow kernel.cl's, so a heading needs their own place.
static void put_header_places(pool *p, const case_set *k, const json_t *diagnoses)
{
    for (size_t i = 0; i < json_array_size(diagnoses); i++) {
        json_t *d = json_array_get(diagnoses, i);
        unsigned line = (unsigned)json_integer_value(json_object_get(d, "line"));
        const source_place place = headers_place(k, LAB_KERNEL_FILE, line);
        if (!text_equal(place.file, LAB_KERNEL_FILE))
            put_text(p, d, "place", text_format(p, "%s:%u", place.file, place.line));
    }
}

const char *trace_data(pool *p, const evidence *e, const run *recorded, const result *verdict)
{
    json_t *root = recording_parse(recorded->recording);
    if (!root)
        return NULL;
    put_text(p, root, "lab", text_format(p, "%s: %s", verdict->lab, verdict->title));
    put_text(p, root, "kernel", recorded->data->suite->name);
    put_text(p, root, "case", recorded->data->spec->name);
    put_text(p, root, "launch", launch_text(p, &recorded->launches.items[0]));
    put_text(p, root, "source", headers_listing(p, e->case_set, LAB_KERNEL_FILE));
    put_number(root, "seed", verdict->seed);
    put_number(root, "most_cells", TRACE_MOST_CELLS);
    bool finished = run_succeeded(recorded) && !run_find(recorded, ID_SIMULATOR_FAILURE);
    json_object_set_new(root, "finished", json_boolean(finished));
    json_object_set_new(root, "diagnoses", diagnoses_of(p, verdict));
    put_header_places(p, e->case_set, json_object_get(root, "diagnoses"));
    put_arguments(p, json_object_get(root, "arrays"), recorded);
    put_counts(p, root, recorded);
    const char *text = pool_adopt(p, json_dumps(root, JSON_COMPACT));
    json_decref(root);
    return text;
}
