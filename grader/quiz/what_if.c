// Questions on what a kernel would do without one of its barriers or guards.
#include <limits.h>

#include "quiz/scene.h"

// ---- Without a barrier ----

// The same in any order.
static uint64_t digest_of_accesses(const scene *s)
{
    uint64_t sum = 0;
    LIST_EACH(const scene_access, a, s->accesses) {
        uint64_t state =
            (uint64_t)a->offset << 32 ^ (uint64_t)a->line << 12 ^ (uint64_t)a->item << 2 ^ a->kind;
        sum += quiz_draw(&state, SIZE_MAX);
    }
    return sum;
}

// The recording names one pair for a cell, so the rest are found from the accesses.
static bool find_racers(const scene *s, const scene_access *cell, item_set *who, text_list *why)
{
    LIST_OF(const scene_access *) there = {0};
    LIST_EACH(const scene_access, a, s->accesses)
        if (accesses_overlap(a, cell))
            LIST_APPEND(s->pool, there, a);
    for (size_t i = 0; i < there.count; i++) {
        const scene_access *a = there.items[i];
        if (a->item < 0 || a->offset > cell->offset || a->size < cell->size)
            return false;
        for (size_t k = 0; k < there.count; k++) {
            const scene_access *b = there.items[k];
            if (a->item == b->item || a->step != b->step ||
                (a->kind == b->kind && a->kind != SCENE_WRITE))
                continue;
            item_set_add(who, a->item);
            text_list_add_once(s->pool, why,
                               text_format(s->pool, "%ld %ss it on line %ld", a->item,
                                           access_verb(a->kind), a->line));
            break;
        }
    }
    return true;
}

// After an atomic operation, an index may depend on the order of work-items. So in a group that has
// any, the only race asked about is between them and the stores that prepare for them.
static bool is_race_in_any_order(const scene *s, const scene *mutated, const scene_access *cell)
{
    if (s->first_atomic == LONG_MAX)
        return true;
    LIST_EACH(const scene_access, a, s->accesses)
        if (text_equal(a->array->name, cell->array->name) && a->kind == SCENE_WRITE &&
            a->move > s->first_atomic)
            return false;
    LIST_EACH(const scene_access, a, mutated->accesses)
        if (a->array == cell->array && a->kind == SCENE_READ && a->step == cell->step)
            return false;
    return true;
}

question_list questions_on_race(const scene *s, const scene *mutated, unsigned line)
{
    pool *p = s->pool;
    question_list all = {0};
    // If the race changes who accesses what, then so could another order.
    if (digest_of_accesses(s) != digest_of_accesses(mutated))
        return all;
    size_t i = 0;
    const json_t *race = NULL;
    JSON_EACH(scene_list(mutated, "races"), i, race) {
        const scene_array *array = &mutated->arrays.items[row_number(race, 0)];
        const scene_access cell = {array, row_number(race, 1), .size = 1,
                                   .step = row_number(race, 2)};
        item_set who = {0};
        text_list why = {0};
        if (!array->is_local || row_number(race, 3) != s->group ||
            !is_race_in_any_order(s, mutated, &cell) || !find_racers(mutated, &cell, &who, &why) ||
            why.count > 2 * (size_t)MOST_LISTED)
            continue;
        const question q = {
            text_format(p,
                        "Without the barrier on line %u, which work-items race on `%s`? Name both "
                        "sides of every race on that cell. Take every index to stay as it was.",
                        line, scene_cell_name(mutated, array, cell.offset)),
            .answer = item_set_text(p, &who),
            .working = text_format(p, "Work-item %s.", text_join(p, why, "; "))};
        if (q.answer)
            LIST_APPEND(p, all, q);
    }
    return all;
}

// ---- Without a guard ----

// Only the first access that strays is asked about, since what follows it is undefined.
question_list questions_on_guard(const scene *mutated, unsigned line)
{
    pool *p = mutated->pool;
    question_list all = {0};
    const scene_access *first = NULL;
    item_set who = {0};
    LIST_EACH(const scene_access, a, mutated->accesses) {
        if (!first && a->state != STATE_FINE)
            first = a;
        if (!first || !accesses_are_alike(a, first) || a->state != STATE_OUT_OF_RANGE)
            continue;
        if (a->item < 0 || a->move > mutated->first_atomic ||
            scene_effort(mutated, a->item, a->move) > MOST_LINES_RUN)
            return all;
        item_set_add(&who, a->item);
    }
    if (!first || first->state != STATE_OUT_OF_RANGE || !item_set_text(p, &who))
        return all;
    const question q = {
        text_format(p,
                    "Line %u loses its guard, as below. Which work-items then %s `%s` out of "
                    "range on line %ld, at least once?",
                    line, access_verb(first->kind), first->array->name, first->line),
        .answer = item_set_text(p, &who), .working = scene_cells_text(mutated, first)};
    LIST_APPEND(p, all, q);
    return all;
}
