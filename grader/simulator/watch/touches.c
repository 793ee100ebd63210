// Notes which bytes of each buffer a launch reads and writes, when it asks for that.
#include <stdlib.h>
#include <string.h>

#include "simulator/watch/watchers.h"

static bool is_watched(const object *o)
{
    return o->argument >= 0 && o->memory && o->space != SPACE_LOCAL && o->space != SPACE_PRIVATE;
}

static void forget(sim_touches *touches)
{
    free(touches->bits);
    *touches = (sim_touches){0};
}

static void *begin(run *r)
{
    if (!r->launch.wants_touches)
        return NULL;
    for (size_t i = 0; i < r->code->variables.count; i++) {
        if (!is_watched(&r->objects[i]))
            continue;
        forget(&r->objects[i].memory->read);
        forget(&r->objects[i].memory->written);
    }
    return r;
}

static inline void set_bits(unsigned char *bits, size_t from, size_t size)
{
    const size_t first = from / 8, last = (from + size - 1) / 8;
    const unsigned head = 0xffU << from % 8, tail = 0xffU >> (7 - (from + size - 1) % 8);
    if (first == last) {
        bits[first] |= (unsigned char)(head & tail);
        return;
    }
    bits[first] |= (unsigned char)head;
    if (last > first + 1)
        memset(bits + first + 1, 0xff, last - first - 1);
    bits[last] |= (unsigned char)tail;
}

// Whether the lanes are neighbours whose offsets are `step` apart, as they mostly are.
static inline bool is_evenly_spaced(const memory_access *a, int64_t step)
{
    const unsigned first = first_lane(a->lanes);
    const lane_mask from_first = a->lanes >> first;
    if (from_first & (from_first + 1))
        return false;
    const unsigned last = SIM_WIDEST_WARP - 1 - (unsigned)__builtin_clzll(a->lanes);
    if (a->offsets[last] - a->offsets[first] != step * (last - first))
        return false;
    int64_t uneven = 0;
    for (unsigned lane = first; lane < last; lane++)
        uneven |= (a->offsets[lane + 1] - a->offsets[lane]) ^ step;
    return !uneven;
}

// Marks `size` bytes of each lane's part of the access, from its byte `skip` on.
static void cover(sim_touches *touches, const memory_access *a, size_t skip, size_t size)
{
    if (!touches->bits) {
        touches->bits = pool_must_have(calloc(a->object->memory->size / 8 + 1, 1));
        touches->begin = SIZE_MAX;
    }
    lane_mask mask = a->lanes;
    if (is_evenly_spaced(a, (int64_t)size)) {
        size *= lane_count(mask);
        mask &= -mask;
    } else if (is_evenly_spaced(a, 0)) {
        mask &= -mask;
    }
    unsigned char *bits = touches->bits;
    const size_t start = a->object->start + skip;
    size_t lowest = touches->begin, highest = 0;
    EACH_LANE(lane, mask) {
        const size_t from = start + (size_t)a->offsets[lane];
        lowest = from < lowest ? from : lowest;
        highest = from > highest ? from : highest;
        set_bits(bits, from, size);
    }
    touches->begin = lowest;
    if (highest + size > touches->end)
        touches->end = highest + size;
}

static void cover_used_parts(sim_touches *touches, const memory_access *a)
{
    const size_t parts = a->part_bytes == a->size ? 1 : a->size / a->part_bytes;
    if (parts == 1 || (~a->used_parts & ((1U << parts) - 1)) == 0) {
        cover(touches, a, 0, a->size);
        return;
    }
    for (size_t part = 0; part < parts; part++)
        if (a->used_parts >> part & 1)
            cover(touches, a, part * a->part_bytes, a->part_bytes);
}

static void accessed(void *self, const memory_access *a)
{
    (void)self;
    if (!is_watched(a->object) || !a->lanes || a->size == 0)
        return;
    if (a->kind != ACCESS_WRITE)
        cover_used_parts(&a->object->memory->read, a);
    if (a->kind != ACCESS_READ)
        cover_used_parts(&a->object->memory->written, a);
}

const watcher touches_watcher = {.begin = begin, .accessed = accessed};
