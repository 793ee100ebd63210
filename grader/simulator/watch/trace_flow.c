// Follows loaded values through registers and private memory, to the stores that they feed.
#include <string.h>

#include "simulator/watch/trace.h"

enum {
    MOST_FEEDS = 64,
    MOST_VISITS = 4096, // for one store
    MOST_SOURCES = 1 << 21,
    FEED_BYTES = 6,
    LARGEST_FOLLOWED = 4 << 20, // a group's copies of a larger private array are one cell each
};

// A set of loads: 0 for none, or else the number of a node, from 1.
typedef uint32_t sources;

typedef struct {
    sources left, right; // a union; or else `left` is 0, and `right` numbers one access
    uint32_t visit;
} node;

struct flow_state {
    LIST_OF(node) nodes; // in the group's pool
    uint32_t visit;
    sources *registers; // for each work-item and register
    sources **memory;   // for each private object that has been used, and each of its cells
    // What a copy has read: these loads, or else these cells.
    sources carried[SIM_WIDEST_WARP];
    const sources *carried_cells[SIM_WIDEST_WARP];
};

flow_state *flow_new(const run *r)
{
    flow_state *s = pool_alloc(r->pool, sizeof *s);
    s->registers = pool_alloc(r->pool, r->group_size * r->code->registers.count * sizeof(sources));
    s->memory = pool_alloc(r->pool, r->code->variables.count * sizeof *s->memory);
    return s;
}

static bool is_followed_by_byte(const object *o)
{
    return o->memory->size <= LARGEST_FOLLOWED;
}

static size_t cells_each(const object *o)
{
    return is_followed_by_byte(o) ? o->size : 1;
}

void flow_begin_group(recorder *t)
{
    const run *r = t->r;
    flow_state *s = t->flow;
    s->nodes.items = NULL;
    s->nodes.count = 0;
    memset(s->registers, 0, r->group_size * r->code->registers.count * sizeof(sources));
    for (size_t i = 0; i < r->code->variables.count; i++)
        if (s->memory[i])
            memset(s->memory[i], 0, r->group_size * cells_each(&r->objects[i]) * sizeof(sources));
}

static sources *registers_of(const recorder *t, uint64_t lane)
{
    return t->flow->registers + (t->r->warp->first_item + lane) * t->r->code->registers.count;
}

static sources *cells_of(const recorder *t, const object *o, uint64_t lane)
{
    sources **all = &t->flow->memory[o - t->r->objects];
    if (!*all)
        *all = pool_alloc(t->r->pool, t->r->group_size * cells_each(o) * sizeof(sources));
    return *all + (t->r->warp->first_item + lane) * cells_each(o);
}

static sources add_node(recorder *t, sources left, sources right)
{
    flow_state *s = t->flow;
    LIST_APPEND(t->group->pool, s->nodes, ((node){left, right, 0}));
    // This fills the group's record, which then ends.
    if (s->nodes.count == MOST_SOURCES)
        t->group->bytes += t->room;
    return (sources)s->nodes.count;
}

static sources both(recorder *t, sources a, sources b)
{
    if (a == 0 || b == 0 || a == b)
        return a ? a : b;
    const node *known = &t->flow->nodes.items[a - 1];
    return known->left != 0 && (known->left == b || known->right == b) ? a : add_node(t, a, b);
}

void flow_executing(recorder *t, const instruction *in)
{
    const run *r = t->r;
    const bool computes = in->kind == DO_COMPUTE || in->kind == DO_BUILTIN;
    const object *forgotten =
        in->kind == DO_FORGET && in->result_count == 0 ? &r->objects[in->variable] : NULL;
    EACH_LANE(lane, r->active) {
        sources *own = registers_of(t, lane);
        sources all = 0;
        for (unsigned i = 0; computes && i < in->operand_count; i++)
            all = both(t, all, own[in->operands[i]]);
        for (unsigned i = 0; i < in->result_count; i++)
            own[in->results[i]] = all;
        if (forgotten && forgotten->memory)
            memset(cells_of(t, forgotten, lane), 0, cells_each(forgotten) * sizeof(sources));
    }
}

static bool is_copy(const memory_access *a)
{
    return a->is_by_group || a->instruction->kind == DO_COPY;
}

static sources all_of(recorder *t, const sources *cells, size_t count)
{
    sources all = 0;
    for (size_t i = 0; i < count; i++)
        all = i > 0 && cells[i] == cells[i - 1] ? all : both(t, all, cells[i]);
    return all;
}

// `cells` holds the sources of each byte, or is NULL if they all have `loaded`.
static void deliver(recorder *t, const memory_access *a, uint64_t lane, sources loaded,
                    const sources *cells)
{
    const instruction *in = a->instruction;
    if (is_copy(a)) {
        t->flow->carried[lane] = loaded;
        t->flow->carried_cells[lane] = cells;
        return;
    }
    const bool goes_by_part = cells && in->kind == DO_LOAD;
    for (unsigned i = 0; i < in->result_count; i++) {
        sources *result = &registers_of(t, lane)[in->results[i]];
        *result = goes_by_part ? all_of(t, cells + i * a->part_bytes, a->part_bytes)
                               : both(t, *result, loaded);
    }
}

// The sources of the bytes from `skip` on that a lane writes.
static sources stored(recorder *t, const memory_access *a, uint64_t lane, size_t skip, size_t size)
{
    const flow_state *s = t->flow;
    if (is_copy(a))
        return s->carried_cells[lane] ? all_of(t, s->carried_cells[lane] + skip, size)
                                      : s->carried[lane];
    const size_t first = a->is_of_pixels ? 0 : skip / a->part_bytes;
    const size_t last = a->is_of_pixels ? 3 : (skip + size - 1) / a->part_bytes;
    sources all = 0;
    for (size_t part = first; part <= last; part++)
        all = both(t, all, registers_of(t, lane)[a->instruction->operands[1 + part]]);
    return all;
}

static void access_private(recorder *t, const memory_access *a, uint64_t lane)
{
    const bool by_byte = is_followed_by_byte(a->object);
    sources *cells = cells_of(t, a->object, lane) + (by_byte ? a->offsets[lane] : 0);
    if (a->kind != ACCESS_WRITE)
        deliver(t, a, lane, by_byte ? 0 : *cells, by_byte ? cells : NULL);
    else if (!by_byte)
        *cells = both(t, *cells, stored(t, a, lane, 0, a->size));
    for (size_t i = 0; a->kind == ACCESS_WRITE && by_byte && i < a->size; i++)
        if (a->used_parts >> (i / a->part_bytes) & 1)
            cells[i] = stored(t, a, lane, i, 1);
}

static int compare_numbers(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

// Of too many loads, it keeps the latest.
static void list_feeds(recorder *t, trace_access *store, sources from)
{
    flow_state *s = t->flow;
    sources waiting[MOST_VISITS + 1];
    size_t count = 0;
    if (from)
        waiting[count++] = from;
    s->visit++;
    for (size_t visits = 0; count > 0 && !store->has_more_feeds; visits++) {
        node *n = &s->nodes.items[waiting[--count] - 1];
        if (n->visit == s->visit)
            continue;
        n->visit = s->visit;
        if (visits >= MOST_VISITS || (n->left == 0 && store->feeds.count == MOST_FEEDS)) {
            store->has_more_feeds = true;
        } else if (n->left == 0) {
            LIST_APPEND(t->group->pool, store->feeds, n->right);
        } else {
            waiting[count++] = n->left < n->right ? n->left : n->right;
            waiting[count++] = n->left < n->right ? n->right : n->left;
        }
    }
    LIST_SORT(store->feeds, compare_numbers);
    t->group->bytes += from ? FEED_BYTES * (2 + store->feeds.count) : 0;
}

void flow_accessed(recorder *t, const memory_access *a, uint64_t lane, size_t first)
{
    group_record *g = t->group;
    if (a->object->space == SPACE_PRIVATE && (a->lanes & lane_bit(lane))) {
        access_private(t, a, lane);
        return;
    }
    for (size_t i = first; a->kind != ACCESS_READ && i < g->accesses.count; i++) {
        trace_access *store = &g->accesses.items[i];
        const size_t skip = (size_t)(store->offset - a->offsets[lane]);
        list_feeds(t, store, stored(t, a, lane, skip, store->size));
    }
    if (a->kind != ACCESS_WRITE)
        deliver(t, a, lane, first < g->accesses.count ? add_node(t, 0, (sources)first) : 0, NULL);
}
