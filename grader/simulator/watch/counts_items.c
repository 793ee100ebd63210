#include "simulator/watch/counts_items.h"

enum { MOST_BATCHES = 8 };

// Requests that the same lanes have made on one line.
typedef struct {
    size_t line;
    lane_mask lanes;
    uint64_t count;
} batch;

typedef struct {
    batch batches[MOST_BATCHES];
    size_t count;
    bool has_dealt; // earlier batches
} warp_batches;

struct item_accesses {
    const run *r;
    queues items;
    warp_batches *warps;
    size_t warp_count;
};

item_accesses *items_new(const run *r)
{
    item_accesses *all = pool_alloc(r->pool, sizeof *all);
    all->r = r;
    all->items.count = r->group_size;
    all->warp_count = (r->group_size + r->launch.warp_width - 1) / r->launch.warp_width;
    all->warps = pool_alloc(r->pool, all->warp_count * sizeof *all->warps);
    return all;
}

static void deal(item_accesses *all, warp_batches *w, lane_mask chosen)
{
    const size_t first_item = (size_t)(w - all->warps) * all->r->launch.warp_width;
    for (const batch *b = w->batches; b < w->batches + w->count; b++) {
        size_t items[SIM_WIDEST_WARP], count = 0;
        EACH_LANE(lane, b->lanes & chosen) {
            items[count++] = first_item + lane;
        }
        queues_add(all->r->pool, &all->items, b->line, items, count, b->count);
    }
    w->count = 0;
    w->has_dealt = true;
}

void items_add(item_accesses *all, size_t line, const request *q)
{
    warp_batches *w = &all->warps[q->first_item / all->r->launch.warp_width];
    for (batch *b = w->batches; b < w->batches + w->count; b++) {
        if (b->line == line && b->lanes == q->lanes) {
            b->count++;
            return;
        }
    }
    if (w->count == MOST_BATCHES)
        deal(all, w, UINT64_MAX);
    w->batches[w->count++] = (batch){line, q->lanes, 1};
}

// No lane of a warp has made more accesses than one that is in all its batches.
queue items_longest(item_accesses *all)
{
    for (warp_batches *w = all->warps; w < all->warps + all->warp_count; w++) {
        lane_mask in_all = w->has_dealt ? 0 : UINT64_MAX;
        for (size_t i = 0; i < w->count; i++)
            in_all &= w->batches[i].lanes;
        deal(all, w, in_all ? lane_bit(first_lane(in_all)) : UINT64_MAX);
        w->has_dealt = false;
    }
    return queues_longest(&all->items, (queue){0});
}

void items_empty(item_accesses *all)
{
    queues_empty(&all->items);
}
