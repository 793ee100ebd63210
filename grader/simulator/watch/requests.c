// Turns accesses into the requests that a GPU would make.
#include "simulator/watch/requests.h"

#include <string.h>

enum { REMEMBERED_LOADS = 16 };

typedef struct {
    lane_mask lanes; // that still hold the value
    const object *object;
    size_t size;
    int64_t offsets[SIM_WIDEST_WARP];
} old_load;

typedef struct {
    unsigned count, oldest;
    old_load loads[REMEMBERED_LOADS];
} warp_loads;

// The reads, or the writes, of a group's asynchronous copies.
typedef struct {
    request open;
    size_t dealt; // elements since the last barrier
} copy_side;

struct requests {
    const run *r;
    void (*serve)(void *context, const request *q);
    void *context;
    uint64_t *bases;    // the address of each object
    warp_loads *recent; // for each warp
    size_t warp_count;
    request open; // more lanes may join it; it has none once it is served
    copy_side copies[2];
};

static uint64_t base_of(const run *r, size_t number)
{
    const object *o = &r->objects[number];
    if (o->argument < 0 || o->space == SPACE_LOCAL || !o->memory)
        return pointer_to(number);
    size_t first = 0;
    while (r->objects[first].memory != o->memory)
        first++;
    return pointer_to(first) + o->start;
}

requests *requests_new(run *r, void (*serve)(void *context, const request *q), void *context)
{
    requests *all = pool_alloc(r->pool, sizeof *all);
    all->r = r;
    all->serve = serve;
    all->context = context;
    all->bases = pool_alloc(r->pool, r->code->variables.count * sizeof *all->bases);
    for (size_t i = 0; i < r->code->variables.count; i++)
        all->bases[i] = base_of(r, i);
    all->warp_count = (r->group_size + r->launch.warp_width - 1) / r->launch.warp_width;
    all->recent = pool_alloc(r->pool, all->warp_count * sizeof *all->recent);
    return all;
}

int64_t requests_offset(const requests *all, const request *q, uint64_t lane)
{
    return (int64_t)(q->addresses[lane] - all->bases[q->objects[lane] - all->r->objects]);
}

static void serve_open(const requests *all, request *q)
{
    if (q->lanes)
        all->serve(all->context, q);
    q->lanes = 0;
}

static warp_loads *running_warps_loads(const requests *all)
{
    return &all->recent[all->r->warp - all->r->warps];
}

static void drop_if_unheld(warp_loads *recent, lane_mask holders)
{
    if (!holders)
        recent->count = recent->oldest = 0;
}

void requests_entered(requests *all, const block *b)
{
    serve_open(all, &all->open);
    if (!b->heads_loop)
        return;
    warp_loads *recent = running_warps_loads(all);
    lane_mask holders = 0;
    for (unsigned i = 0; i < recent->count; i++)
        holders |= recent->loads[i].lanes &= ~all->r->active;
    drop_if_unheld(recent, holders);
}

void requests_end_instruction(requests *all)
{
    serve_open(all, &all->open);
}

void requests_end_stretch(requests *all)
{
    serve_open(all, &all->open);
    for (size_t i = 0; i < COUNT_OF(all->copies); i++) {
        serve_open(all, &all->copies[i].open);
        all->copies[i].dealt = 0;
    }
    for (size_t i = 0; i < all->warp_count; i++)
        drop_if_unheld(&all->recent[i], 0);
}

// A store may change what its lanes have loaded from that kind of memory.
static void forget_loads(warp_loads *recent, const memory_access *a)
{
    lane_mask holders = 0;
    for (unsigned i = 0; i < recent->count; i++) {
        old_load *old = &recent->loads[i];
        if ((old->object->space == SPACE_LOCAL) == (a->object->space == SPACE_LOCAL))
            old->lanes &= ~a->lanes;
        holders |= old->lanes;
    }
    drop_if_unheld(recent, holders);
}

// Any compiler loads once for `x[i] * x[i]` or `v[i].x + v[i].y`. Gives the lanes that must load.
static lane_mask remember_load(warp_loads *recent, const memory_access *a, unsigned width)
{
    lane_mask fresh = a->lanes;
    for (unsigned i = 0; i < recent->count; i++) {
        const old_load *old = &recent->loads[i];
        if (old->object != a->object || old->size != a->size)
            continue;
        EACH_LANE(lane, fresh & old->lanes) {
            if (old->offsets[lane] == a->offsets[lane])
                fresh &= ~lane_bit(lane);
        }
    }
    if (!fresh)
        return 0;
    const unsigned place =
        recent->count < REMEMBERED_LOADS ? recent->count++ : recent->oldest++ % REMEMBERED_LOADS;
    old_load *kept = &recent->loads[place];
    kept->lanes = fresh;
    kept->object = a->object;
    kept->size = a->size;
    memcpy(kept->offsets, a->offsets, width * sizeof *a->offsets);
    return fresh;
}

// A store to some parts of a vector goes from the first of them to the last.
static size_t stored_bytes(const memory_access *a, size_t *skip)
{
    if (a->kind != ACCESS_WRITE || a->part_bytes == a->size)
        return a->size;
    const lane_mask parts = a->used_parts & (lane_bit(a->size / a->part_bytes) - 1);
    if (!parts)
        return 0;
    *skip = first_lane(parts) * a->part_bytes;
    return (size_t)(SIM_WIDEST_WARP - __builtin_clzll(parts)) * a->part_bytes - *skip;
}

static void join(requests *all, request *q, const memory_access *a, unsigned first_item,
                 size_t size, lane_mask mask)
{
    const bool is_local = a->object->space == SPACE_LOCAL;
    if (q->instruction != a->instruction || q->kind != a->kind || q->is_local != is_local ||
        q->first_item != first_item || q->size != size || q->lanes & mask)
        serve_open(all, q);
    q->kind = a->kind;
    q->instruction = a->instruction;
    q->is_local = is_local;
    q->first_item = first_item;
    q->size = size;
    q->lanes |= mask;
}

// The elements of all the copies that one wait completes are dealt out to the work-items in order.
static void deal_out(requests *all, const memory_access *a)
{
    copy_side *side = &all->copies[a->kind == ACCESS_WRITE];
    EACH_LANE(element, a->lanes) {
        const unsigned item = (unsigned)(side->dealt++ % all->r->group_size);
        const unsigned lane = item % all->r->launch.warp_width;
        join(all, &side->open, a, item - lane, a->size, lane_bit(lane));
        side->open.addresses[lane] =
            all->bases[a->object - all->r->objects] + (uint64_t)a->offsets[element];
        side->open.objects[lane] = a->object;
    }
}

// The source's own variables have names that could be identifiers.
bool is_compilers_constant(const object *o)
{
    return o->space == SPACE_CONSTANT && o->argument < 0 && strpbrk(o->layout->name, ". ");
}

void requests_accessed(requests *all, const memory_access *a)
{
    const object *o = a->object;
    if (o->space == SPACE_PRIVATE || !a->lanes || a->is_of_pixels ||
        a->instruction->kind == DO_PRINT || is_compilers_constant(o))
        return;
    if (a->is_by_group) {
        deal_out(all, a);
        return;
    }
    size_t skip = 0;
    const size_t size = stored_bytes(a, &skip);
    lane_mask mask = a->lanes;
    if (a->kind == ACCESS_READ)
        mask = remember_load(running_warps_loads(all), a, all->r->launch.warp_width);
    else
        forget_loads(running_warps_loads(all), a);
    if (!mask || size == 0)
        return;
    join(all, &all->open, a, a->first_item, size, mask);
    const uint64_t base = all->bases[o - all->r->objects] + skip;
    EACH_LANE(lane, mask) {
        all->open.addresses[lane] = base + (uint64_t)a->offsets[lane];
        all->open.objects[lane] = o;
    }
}
