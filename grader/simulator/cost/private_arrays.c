// Private arrays that stay in memory. A word of such an array lies beside the same word of the
// warp's other lanes, so lanes with different indices touch different lines of the cache.
#include <string.h>

#include "simulator/cost/model.h"

// The arrays of the two microbenchmarks, between which the price of an access lies.
enum { SMALL_WORDS = 16, LARGE_WORDS = 256 };

// The running group's accesses on one line, in words.
typedef struct {
    double requests, extra_lines;
} traffic;

struct private_arrays {
    traffic *lines;
    size_t *used_bytes; // for each warp and object, up to the last that this group has touched
    size_t total_bytes; // of those
};

private_arrays *private_arrays_new(const timing *t)
{
    pool *p = t->r->pool;
    private_arrays *all = pool_alloc(p, sizeof *all);
    all->lines = pool_alloc(p, t->lines->numbers.count * sizeof *all->lines);
    all->used_bytes = pool_alloc(p, t->warp_count * t->r->code->variables.count * sizeof(size_t));
    return all;
}

void private_arrays_serve(timing *t, const real_request *real, const memory_access *a)
{
    private_arrays *all = t->private_arrays;
    size_t *used = &all->used_bytes[real->warp * t->r->code->variables.count +
                                    (size_t)(a->object - t->r->objects)];
    size_t words[SIM_WIDEST_WARP], distinct = 0;
    EACH_LANE(lane, a->lanes) {
        const size_t offset = (size_t)a->offsets[lane];
        size_t place = 0;
        while (place < distinct && words[place] != offset / WORD_BYTES)
            place++;
        words[place] = offset / WORD_BYTES;
        distinct += place == distinct;
        if (offset + a->size > *used) {
            all->total_bytes += offset + a->size - *used;
            *used = offset + a->size;
        }
    }
    const size_t size_words = (a->size + WORD_BYTES - 1) / WORD_BYTES;
    all->lines[real->line].requests += real->share * (double)size_words;
    all->lines[real->line].extra_lines += real->share * (double)(size_words * (distinct - 1));
}

// The part of the resident warps' arrays that the L1 cache cannot hold.
static double missed_with(const timing *t, double bytes_a_lane)
{
    return missed_part(bytes_a_lane * GPU_WARP_WIDTH, t->resident.l1_bytes);
}

void private_arrays_end_group(timing *t)
{
    private_arrays *all = t->private_arrays;
    if (all->total_bytes == 0)
        return;
    const double largeness = missed_with(t, (double)all->total_bytes * t->resident.groups) /
                             missed_with(t, LARGE_WORDS * WORD_BYTES * GPU_RESIDENT_WARPS);
    const double uniform =
        between(GPU_PRIVATE_SMALL_UNIFORM_CYCLES, GPU_PRIVATE_LARGE_UNIFORM_CYCLES, largeness);
    const double extra_line = between(
        (GPU_PRIVATE_SMALL_DIVERGENT_CYCLES - GPU_PRIVATE_SMALL_UNIFORM_CYCLES) / (SMALL_WORDS - 1),
        (GPU_PRIVATE_LARGE_DIVERGENT_CYCLES - GPU_PRIVATE_LARGE_UNIFORM_CYCLES) /
            (GPU_WARP_WIDTH - 1),
        largeness);
    for (size_t line = 0; line < t->lines->numbers.count; line++) {
        t->accounts[line][LIMIT_TIME_PRIVATE] +=
            all->lines[line].requests * uniform + all->lines[line].extra_lines * extra_line;
        all->lines[line] = (traffic){0};
    }
    memset(all->used_bytes, 0, t->warp_count * t->r->code->variables.count * sizeof(size_t));
    all->total_bytes = 0;
}
