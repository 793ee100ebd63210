// The kinds of question. Each gives only questions that have one short answer, whatever the order
// in which work-items run.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "quiz/scene.h"

enum { LONGEST_VALUE = 6, SECTOR_BYTES = 32, MOST_BARRIERS = 4 };

static bool is_first_of_its_like(const scene *s, const scene_access *a)
{
    const scene_access *first = s->accesses.items;
    while (!accesses_are_alike(first, a))
        first++;
    return first == a;
}

// ---- Values ----

// Whether it is a number that a person would arrive at exactly.
static bool is_short(const char *value)
{
    return value && *value && strlen(value) <= LONGEST_VALUE &&
           strspn(value, DIGITS "-.") == strlen(value) && !text_equal(value, "-0");
}

// The first element that the access leaves, or NULL.
static const char *value_left(pool *p, const scene_access *a)
{
    const size_t size = ocl_type_size(a->array->type);
    if (a->state != STATE_FINE || strlen(a->hex) < 2 * size || a->offset % (long)size != 0)
        return NULL;
    unsigned char *data = pool_alloc(p, size);
    for (size_t i = 0; i < size; i++)
        data[i] = (unsigned char)strtoul(text_copy(p, a->hex + 2 * i, 2), NULL, 16);
    const ocl_array one = {.type = a->array->type, .count = 1, .data = data};
    return text_format(p, "%.12Lg", ocl_array_get(&one, 0));
}

static bool is_overwritten(const scene *s, const scene_access *a, long last_step)
{
    for (const scene_access *b = a + 1; b < s->accesses.items + s->accesses.count; b++)
        if (b->kind != SCENE_READ && b->step <= last_step && accesses_overlap(a, b))
            return true;
    return false;
}

static bool order_matters_by(const scene *s, long last_step)
{
    LIST_EACH(const scene_access, a, s->accesses)
        if (a->move >= s->first_atomic && a->step <= last_step)
            return true;
    return false;
}

static question_list on_cells(const scene *s, bool is_local)
{
    static const char *const ordinals[MOST_BARRIERS] = {"first", "second", "third", "fourth"};
    pool *p = s->pool;
    question_list all = {0}, telling = {0};
    LIST_EACH(const scene_access, a, s->accesses) {
        const long last_step = is_local ? a->step : LONG_MAX;
        // A count in local memory is the group's alone, and needs no walk through every line.
        const bool is_count = is_local && a->kind == SCENE_ATOMIC;
        if ((a->kind != SCENE_WRITE && !is_count) || a->array->is_local != is_local ||
            a->array->is_image || a->item < 0 || a->step < 0)
            continue;
        if (is_local && (a->step >= MOST_BARRIERS || a->step >= (long)s->barriers.count ||
                         a->size != (long)ocl_type_size(a->array->type)))
            continue;
        const char *value = value_left(p, a);
        if (!is_short(value) || (!is_count && scene_effort(s, a->item, a->move) > MOST_LINES_RUN) ||
            order_matters_by(s, last_step) || is_overwritten(s, a, last_step))
            continue;
        const char *when = is_local
                               ? text_format(p, "waits at a barrier for the %s time (line %ld)",
                                             ordinals[a->step], s->barriers.items[a->step])
                               : "has finished";
        const question q = {
            text_format(p, "What does `%s` hold when the group %s?",
                        scene_cell_name(s, a->array, a->offset), when),
            .answer = value,
            .working = text_format(p, "%s it on line %ld.",
                                   is_count ? "Work-items add to"
                                            : text_format(p, "Work-item %ld stores", a->item),
                                   a->line)};
        // Zero is everyone's guess, and the first step mostly copies.
        if (text_equal(value, "0"))
            continue;
        LIST_APPEND(p, all, q);
        if (!is_local || a->step > 0 || s->barriers.count == 1)
            LIST_APPEND(p, telling, q);
    }
    return telling.count > 0 ? telling : all;
}

// ---- Variables ----

typedef struct {
    const char *value; // the last
    long move, changes;
} variable_history;

static const char *change_value(pool *p, const json_t *value)
{
    return json_is_integer(value) ? text_format(p, "%lld", json_integer_value(value))
                                  : text_keep(p, json_string_value(value));
}

static const variable_history *histories_of(const scene *s, long variable)
{
    enum { HEAD = 4 };
    variable_history *of_item = pool_alloc(s->pool, MOST_ITEMS * sizeof *of_item);
    size_t i = 0;
    const json_t *row = NULL;
    JSON_EACH(scene_list(s, "changes"), i, row) {
        const json_t *move = json_array_get(scene_list(s, "moves"), (size_t)row_number(row, 0));
        if (row_number(row, 1) != variable || row_number(move, 0) != s->group)
            continue;
        const uint64_t mask = strtoull(json_string_value(json_array_get(row, 3)), NULL, 16);
        size_t at = HEAD;
        for (long lane = 0; lane < s->warp; lane++) {
            const long item = row_number(move, 1) * s->warp + lane;
            if (!(mask >> lane & 1) || item >= s->items)
                continue;
            const char *value = change_value(s->pool, json_array_get(row, at));
            at += json_array_size(row) > HEAD + 1;
            if (value)
                of_item[item] =
                    (variable_history){value, row_number(row, 0), of_item[item].changes + 1};
        }
    }
    return of_item;
}

// One number of the kernel itself, which its name and line tell from all others.
static bool is_plain_variable(const scene *s, const json_t *v)
{
    const json_t *scope = json_array_get(scene_list(s, "scopes"), (size_t)field_number(v, "scope"));
    size_t i = 0, namesakes = 0;
    const json_t *other = NULL;
    JSON_EACH(scene_list(s, "variables"), i, other)
        namesakes += field_number(other, "line") == field_number(v, "line") &&
                     json_equal(json_object_get(other, "name"), json_object_get(v, "name"));
    const json_t *parts = json_object_get(v, "parts");
    return namesakes == 1 && field_number(scope, "depth") == 0 && json_array_size(parts) == 1 &&
           json_string_length(json_array_get(parts, 0)) == 0;
}

static question_list on_variables(const scene *s)
{
    pool *p = s->pool;
    question_list all = {0}, telling = {0};
    size_t i = 0;
    const json_t *v = NULL;
    JSON_EACH(scene_list(s, "variables"), i, v) {
        if (s->first_atomic != LONG_MAX || !is_plain_variable(s, v))
            continue;
        const variable_history *of_item = histories_of(s, (long)i);
        for (long item = 1; item < s->items; item++) {
            const variable_history *h = &of_item[item];
            // One that is the same for all, or is the local id, shows nothing.
            if (!is_short(h->value) || text_equal(h->value, of_item[0].value) ||
                text_equal(h->value, text_format(p, "%ld", item)) ||
                scene_effort(s, item, h->move) > MOST_LINES_RUN)
                continue;
            const json_t *move = json_array_get(scene_list(s, "moves"), (size_t)h->move);
            const question q = {
                text_format(
                    p, "What is the last value of `%s`, declared on line %ld, in work-item %ld?",
                    json_string_value(json_object_get(v, "name")), field_number(v, "line"), item),
                .answer = h->value,
                .working = text_format(p, "It gets that value on line %ld.", row_number(move, 2))};
            LIST_APPEND(p, all, q);
            if (h->changes > 1)
                LIST_APPEND(p, telling, q);
        }
    }
    return telling.count > 0 ? telling : all;
}

// ---- Who does it, and at what cost ----

static question_list on_who(const scene *s)
{
    pool *p = s->pool;
    question_list all = {0};
    LIST_EACH(const scene_access, a, s->accesses) {
        if (a->item < 0 || a->move > s->first_atomic || !is_first_of_its_like(s, a))
            continue;
        item_set who = {0};
        bool is_easy = true;
        LIST_EACH(const scene_access, b, s->accesses) {
            if (!accesses_are_alike(a, b) || b->item < 0 || b->item >= s->items || who.has[b->item])
                continue;
            item_set_add(&who, b->item);
            is_easy = is_easy && b->move <= s->first_atomic &&
                      scene_effort(s, b->item, b->move) <= MOST_LINES_RUN;
        }
        const question q = {text_format(p, "Which work-items %s `%s` on line %ld, at least once?",
                                        access_verb(a->kind), a->array->name, a->line),
                            .answer = item_set_text(p, &who), .working = scene_cells_text(s, a)};
        if (is_easy && q.answer && who.count < s->items)
            LIST_APPEND(p, all, q);
    }
    return all;
}

enum {
    REQUEST_KIND = 1,
    REQUEST_GROUP,
    REQUEST_WARP,
    REQUEST_LINE,
    REQUEST_COST,
    REQUEST_LANES = 7
};

static long array_of_request(const json_t *request)
{
    return row_number(json_array_get(request, REQUEST_LANES), 1);
}

// Whether it is the first by its warp, and its line has no other access that it could be taken for.
static bool is_only_request(const scene *s, const json_t *request, size_t number)
{
    size_t i = 0;
    const json_t *other = NULL;
    JSON_EACH(scene_list(s, "requests"), i, other) {
        if (row_number(other, REQUEST_LINE) != row_number(request, REQUEST_LINE) ||
            row_number(other, REQUEST_KIND) != row_number(request, REQUEST_KIND) ||
            row_number(other, REQUEST_GROUP) != s->group ||
            array_of_request(other) != array_of_request(request))
            continue;
        if (row_number(other, 0) != row_number(request, 0) ||
            (i < number && row_number(other, REQUEST_WARP) == 0))
            return false;
    }
    return true;
}

static question_list on_costs(const scene *s)
{
    pool *p = s->pool;
    question_list all = {0};
    size_t i = 0;
    const json_t *r = NULL;
    JSON_EACH(scene_list(s, "requests"), i, r) {
        const long move = row_number(scene_list(s, "request_moves"), i);
        const scene_access_kind kind = (scene_access_kind)row_number(r, REQUEST_KIND);
        if (row_number(r, REQUEST_GROUP) != s->group || row_number(r, REQUEST_WARP) != 0 ||
            kind == SCENE_ATOMIC || json_array_size(r) < REQUEST_LANES + 2 ||
            row_number(r, REQUEST_COST) < 2 || move > s->first_atomic ||
            scene_effort(s, 0, move) > MOST_LINES_RUN || !is_only_request(s, r, i))
            continue;
        const scene_array *array = &s->arrays.items[array_of_request(r)];
        item_set lanes = {0};
        text_list offsets = {0};
        bool is_one_array = !array->is_image;
        for (size_t k = REQUEST_LANES; k < json_array_size(r); k++) {
            const json_t *lane = json_array_get(r, k);
            item_set_add(&lanes, row_number(lane, 0));
            text_list_format(p, &offsets, "%ld", row_number(lane, 2));
            is_one_array = is_one_array && row_number(lane, 1) == array_of_request(r);
        }
        const char *who = item_set_text(p, &lanes);
        if (!who || !is_one_array)
            continue;
        const char *asked =
            array->is_local
                ? text_format(p, "With %ld banks of 4 bytes, how many passes does that take?",
                              field_number(s->recording, "banks"))
                : text_format(p, "How many sectors of %d bytes does that touch?", SECTOR_BYTES);
        const question q = {
            text_format(p, "Work-items %s, as one warp, %s `%s` on line %ld for the first time. %s",
                        who, access_verb(kind), array->name, row_number(r, REQUEST_LINE), asked),
            .answer = text_format(p, "%ld", row_number(r, REQUEST_COST)),
            .working = text_format(p, "They start at bytes %s.", text_join(p, offsets, ", "))};
        LIST_APPEND(p, all, q);
    }
    return all;
}

question_list questions_on(const scene *s, question_kind kind)
{
    switch (kind) {
    case ASK_LOCAL:
    case ASK_OUTPUT:
        return on_cells(s, kind == ASK_LOCAL);
    case ASK_WHO:
        return on_who(s);
    case ASK_COST:
        return on_costs(s);
    case ASK_VARIABLE:
        return on_variables(s);
    default:
        return (question_list){0};
    }
}
