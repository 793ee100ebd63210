// Finds local memory that each work-item uses as if it were private: they all set the same cells,
// and all read only those. Barriers and atomic operations would not mend its races.
//
// Memory that is rightly shared shows that at its first store, and is not looked at again.
#include <string.h>

#include "simulator/watch/races.h"

typedef struct {
    bool is_shared;
    unsigned char *is_set_by_all; // by byte
    bool is_scattered;            // the lanes of some access went to different cells
    bool is_past_barrier;         // some access came after one
    bool is_stored_in_rounds;     // one store ran on both sides of a barrier
} array_use;

typedef struct {
    const object *read_object;
    bool is_read_by_several;
    uint32_t store_phase; // 1 + that of its last store
} site_use;

struct own_cells {
    const run *run;
    array_use *arrays; // by object
    site_use *sites;
};

own_cells *own_cells_new(const run *r)
{
    own_cells *own = pool_alloc(r->pool, sizeof *own);
    *own = (own_cells){r, pool_alloc(r->pool, r->code->variables.count * sizeof(array_use)),
                       pool_alloc(r->pool, r->code->sites.count * sizeof(site_use))};
    return own;
}

static bool goes_to_one_cell(const memory_access *a)
{
    EACH_LANE(lane, a->lanes)
        if (a->offsets[lane] != a->offsets[first_lane(a->lanes)])
            return false;
    return true;
}

void own_cells_note(own_cells *own, const memory_access *a, uint32_t phase)
{
    array_use *array = &own->arrays[a->object - own->run->objects];
    if (array->is_shared || a->lanes == 0 || a->size == 0)
        return;
    const bool is_by_several = lane_count(a->lanes) > 1;
    const bool is_one_cell = goes_to_one_cell(a);
    if (a->kind == ACCESS_WRITE && is_by_several && is_one_cell) {
        if (!array->is_set_by_all)
            array->is_set_by_all = pool_alloc(own->run->pool, a->object->size);
        memset(array->is_set_by_all + a->offsets[first_lane(a->lanes)], true, a->size);
    }
    array->is_shared = !array->is_set_by_all || a->kind == ACCESS_ATOMIC || a->is_by_group;
    EACH_LANE(lane, a->lanes)
        array->is_shared = array->is_shared || !array->is_set_by_all[a->offsets[lane]];
    array->is_scattered |= !is_one_cell;
    array->is_past_barrier |= phase > 0;
    site_use *site = &own->sites[a->instruction->site];
    if (a->kind == ACCESS_READ) {
        site->read_object = a->object;
        site->is_read_by_several |= is_by_several;
    } else {
        array->is_stored_in_rounds |= site->store_phase != 0 && site->store_phase <= phase;
        site->store_phase = phase + 1;
    }
}

// As a group's result is, by the work-item that stores it.
static bool is_read_by_one_alone(const own_cells *own, const object *o)
{
    for (size_t i = 0; i < own->run->code->sites.count; i++)
        if (own->sites[i].read_object == o && !own->sites[i].is_read_by_several)
            return true;
    return false;
}

static bool shows_private_use(const own_cells *own, const race *found)
{
    const object *o = found->sides.object;
    const array_use *array = &own->arrays[o - own->run->objects];
    if (o->space != SPACE_LOCAL || array->is_shared || found->earlier_kind != ACCESS_WRITE ||
        found->later_kind != ACCESS_WRITE || is_read_by_one_alone(own, o))
        return false;
    if (!array->is_past_barrier)
        return true;
    // Between barriers, bins or a single total or flag may well be meant for the whole group.
    return !array->is_scattered &&
           (o->size > o->layout->element_bytes ||
            (found->kind == RACE_LOST_UPDATE && array->is_stored_in_rounds));
}

race_list own_cells_explain(const own_cells *own, race_list found)
{
    const run *r = own->run;
    bool *is_explained = pool_alloc(r->pool, r->code->variables.count);
    race_list told = {0};
    LIST_EACH(const race, next, found) {
        if (is_explained[next->sides.object - r->objects] || !shows_private_use(own, next))
            continue;
        is_explained[next->sides.object - r->objects] = true;
        race whole = *next;
        whole.kind = RACE_SHARED_TEMPORARY;
        whole.is_of_updates = next->kind == RACE_LOST_UPDATE;
        LIST_APPEND(r->pool, told, whole);
    }
    LIST_EACH(const race, next, found)
        if (!is_explained[next->sides.object - r->objects])
            LIST_APPEND(r->pool, told, *next);
    return told;
}
