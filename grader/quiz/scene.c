// Reads one group's part of a recording, whose format is in docs/probes.md.
#include "quiz/scene.h"

#include <limits.h>
#include <string.h>

#include "judge/judge.h"

long row_number(const json_t *row, size_t index)
{
    return (long)json_integer_value(json_array_get(row, index));
}

long field_number(const json_t *object, const char *key)
{
    return (long)json_integer_value(json_object_get(object, key));
}

const json_t *scene_list(const scene *s, const char *key)
{
    return json_object_get(s->recording, key);
}

json_t *scene_recording(const case_run *r)
{
    if (!r->recording || !run_succeeded(r) || r->events_unreadable || run_has_hung_kernel(r))
        return NULL;
    json_t *recording = recording_parse(r->recording);
    if (!json_is_true(json_object_get(recording, "cut")))
        return recording;
    json_decref(recording);
    return NULL;
}

static scene_array read_array(pool *p, const json_t *entry)
{
    scene_array a = {.name = text_keep(p, json_string_value(json_object_get(entry, "name"))),
                     .is_local = json_is_true(json_object_get(entry, "local")),
                     .is_image = json_is_true(json_object_get(entry, "image")),
                     .argument = field_number(entry, "argument"),
                     .bytes = field_number(entry, "bytes"),
                     .shape = json_object_get(entry, "shape")};
    while (!text_equal(ocl_type_name(a.type), json_string_value(json_object_get(entry, "type"))))
        a.type++;
    return a;
}

static scene_access read_access(const scene *s, const json_t *row)
{
    return (scene_access){.array = &s->arrays.items[row_number(row, 0)],
                          .offset = row_number(row, 1),
                          .size = row_number(row, 2),
                          .kind = (scene_access_kind)row_number(row, 3),
                          .item = row_number(row, 5),
                          .line = row_number(row, 6),
                          .step = row_number(row, 7),
                          .move = row_number(row, 8),
                          .hex = json_string_value(json_array_get(row, 9)),
                          .state = (scene_access_state)row_number(row, 10)};
}

// Whether the line is a whole statement that adds atomically and drops the old value. Such sums
// come out the same in any order.
static bool only_counts(pool *p, text_list lines, long line)
{
    if (line < 2 || (size_t)line > lines.count)
        return false;
    const char *text = text_trim(p, lines.items[line - 1]);
    const char *before = "";
    for (long n = line - 1; n > 0 && !*before; n--) {
        const char *whole = lines.items[n - 1], *comment = strstr(whole, "//");
        before =
            text_trim(p, text_copy(p, whole, comment ? (size_t)(comment - whole) : strlen(whole)));
    }
    return (text_starts(text, "atomic_inc(") || text_starts(text, "atomic_add(")) &&
           strstr(text, ");") && !strstr(text + 1, "atom") && *before &&
           strchr(";{})", before[strlen(before) - 1]);
}

bool scene_open(pool *p, const evidence *e, const case_run *r, const json_t *recording, long group,
                scene *s)
{
    *s = (scene){p, r, recording, group, .items = 1, .first_atomic = LONG_MAX};
    s->warp = field_number(recording, "warp");
    s->is_last_group = (size_t)group + 1 == json_array_size(scene_list(s, "groups"));
    for (size_t i = 0; i < 3 && s->items <= MOST_ITEMS; i++)
        s->items *= row_number(scene_list(s, "local"), i);
    if (s->items > MOST_ITEMS)
        return false;
    const text_list lines = text_lines(p, source_listing(p, &e->kernel_file));
    size_t i = 0;
    const json_t *row = NULL;
    JSON_EACH(scene_list(s, "arrays"), i, row)
        LIST_APPEND(p, s->arrays, read_array(p, row));
    JSON_EACH(scene_list(s, "accesses"), i, row) {
        if (row_number(row, 4) != group)
            continue;
        const scene_access a = read_access(s, row);
        LIST_APPEND(p, s->accesses, a);
        if (a.kind == SCENE_ATOMIC && a.move < s->first_atomic && !only_counts(p, lines, a.line))
            s->first_atomic = a.move;
    }
    JSON_EACH(scene_list(s, "steps"), i, row)
        if (field_number(row, "group") == group && field_number(row, "line") > 0)
            LIST_APPEND(p, s->barriers, field_number(row, "line"));
    return true;
}

bool scene_runs_line(const scene *s, long line)
{
    size_t i = 0;
    const json_t *move = NULL;
    JSON_EACH(scene_list(s, "moves"), i, move)
        if (row_number(move, 0) == s->group && row_number(move, 2) == line)
            return true;
    return false;
}

long scene_effort(const scene *s, long item, long move)
{
    long lines = 0;
    const json_t *moves = scene_list(s, "moves");
    for (long i = 0; i <= move && lines <= MOST_LINES_RUN; i++) {
        const json_t *row = json_array_get(moves, (size_t)i);
        lines += row_number(row, 0) == s->group && row_number(row, 1) == item / s->warp;
    }
    return lines;
}

void item_set_add(item_set *set, long item)
{
    if (item < 0 || item >= MOST_ITEMS || set->has[item])
        return;
    set->has[item] = true;
    set->count++;
}

const char *item_set_text(pool *p, const item_set *set)
{
    text_list runs = {0};
    for (int first = 0; first < MOST_ITEMS; first++) {
        if (!set->has[first])
            continue;
        int last = first;
        while (last + 1 < MOST_ITEMS && set->has[last + 1])
            last++;
        if (last == first)
            text_list_format(p, &runs, "%d", first);
        else
            text_list_format(p, &runs, "%d%s%d", first, last == first + 1 ? ", " : " to ", last);
        first = last;
    }
    return runs.count > 0 && runs.count <= MOST_RUNS_IN_ANSWER ? text_join(p, runs, ", ") : NULL;
}

// A local array has the dimensions that it was declared with, and a buffer has one.
const char *scene_cell_name(const scene *s, const scene_array *array, long offset)
{
    const long size = (long)ocl_type_size(array->type);
    long index = offset / size;
    if (array->argument < 0 && array->bytes == size)
        return array->name;
    const char *inner = "";
    for (size_t i = array->argument < 0 ? json_array_size(array->shape) : 0; i > 1; i--) {
        const long length = row_number(array->shape, i - 1);
        if (length == 0)
            break;
        inner = text_format(s->pool, "[%ld]%s", index % length, inner);
        index /= length;
    }
    return text_format(s->pool, "%s[%ld]%s", array->name, index, inner);
}

const char *access_verb(scene_access_kind kind)
{
    return kind == SCENE_READ ? "read" : kind == SCENE_WRITE ? "write" : "update";
}

bool accesses_are_alike(const scene_access *a, const scene_access *b)
{
    return a->array == b->array && a->line == b->line && a->kind == b->kind;
}

bool accesses_overlap(const scene_access *a, const scene_access *b)
{
    return a->array == b->array && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

const char *scene_cells_text(const scene *s, const scene_access *a)
{
    text_list cells = {0};
    LIST_EACH(const scene_access, b, s->accesses)
        if (accesses_are_alike(a, b) && a->state == b->state && cells.count <= MOST_LISTED)
            text_list_add(s->pool, &cells,
                          cells.count == MOST_LISTED
                              ? "and so on"
                              : text_format(s->pool, "%ld at `%s`", b->item,
                                            scene_cell_name(s, b->array, b->offset)));
    return text_format(s->pool, "Work-item %s.", text_join(s->pool, cells, "; "));
}
