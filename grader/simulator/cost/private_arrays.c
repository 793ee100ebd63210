// Private arrays that stay in memory. A word of such an array lies beside the same word of the
// warp's other lanes, so lanes with different indices touch different sectors. What a sector costs
// depends on how far the arrays of all resident warps outgrow the caches.
#include <string.h>

#include "simulator/cost/model.h"

enum { SECTOR_LANES = SECTOR_BYTES / WORD_BYTES };

// For a warp's access with one index, and with random ones.
typedef struct {
    double uniform, divergent;
} price;

// An update is a load and a store, and its figure is their mean.
typedef struct {
    double words;
    price load, update;
} measured_array;

#define MEASURED(words, size)                                                                      \
    {                                                                                              \
        words,                                                                                     \
            {GPU_PRIVATE_LOAD_##size##_UNIFORM_CYCLES,                                             \
             GPU_PRIVATE_LOAD_##size##_DIVERGENT_CYCLES},                                          \
        {                                                                                          \
            GPU_PRIVATE_##size##_UNIFORM_CYCLES, GPU_PRIVATE_##size##_DIVERGENT_CYCLES             \
        }                                                                                          \
    }

static const measured_array ARRAYS[] = {MEASURED(16, SMALL), MEASURED(64, MEDIUM),
                                        MEASURED(256, LARGE)};

// The running group's accesses on one line, as so many of each measured kind.
typedef struct {
    price loads, stores;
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

// For each word of the access.
static double count_sectors(const memory_access *a)
{
    unsigned count = 0;
    EACH_LANE(lane, a->lanes) {
        const lane_mask earlier = lane_bit(lane) - lane_bit(lane - lane % SECTOR_LANES);
        bool is_new = true;
        EACH_LANE(other, a->lanes & earlier)
            is_new = is_new && a->offsets[other] / WORD_BYTES != a->offsets[lane] / WORD_BYTES;
        count += is_new;
    }
    return count;
}

void private_arrays_serve(timing *t, const real_request *real, const memory_access *a)
{
    private_arrays *all = t->private_arrays;
    size_t *used = &all->used_bytes[real->warp * t->r->code->variables.count +
                                    (size_t)(a->object - t->r->objects)];
    EACH_LANE(lane, a->lanes) {
        const size_t end = (size_t)a->offsets[lane] + a->size;
        if (end > *used) {
            all->total_bytes += end - *used;
            *used = end;
        }
    }
    const size_t words = (a->size + WORD_BYTES - 1) / WORD_BYTES;
    const double sectors = count_sectors(a);
    const double spread = larger(0, sectors - LINE_SECTORS) / (GPU_WARP_WIDTH - LINE_SECTORS);
    const double amount = real->share * (double)words * smaller(1, sectors / LINE_SECTORS);
    price *kind =
        a->kind == ACCESS_READ ? &all->lines[real->line].loads : &all->lines[real->line].stores;
    kind->uniform += amount * (1 - spread);
    kind->divergent += amount * spread;
}

static double cycles_of(price amounts, price each)
{
    return amounts.uniform * each.uniform + amounts.divergent * each.divergent;
}

static double cycles_with(const traffic *line, const measured_array *array)
{
    return cycles_of(line->loads, array->load) + 2 * cycles_of(line->stores, array->update) -
           cycles_of(line->stores, array->load);
}

void private_arrays_end_group(timing *t)
{
    private_arrays *all = t->private_arrays;
    if (all->total_bytes == 0)
        return;
    // The size of an array that would take as much room in a unit full of warps.
    const double words =
        (double)all->total_bytes / WORD_BYTES * t->resident.groups / GPU_RESIDENT_WARPS;
    const measured_array *below = &ARRAYS[words > ARRAYS[1].words], *above = below + 1;
    const double part =
        smaller(1, larger(0, (words - below->words) / (above->words - below->words)));
    for (size_t line = 0; line < t->lines->numbers.count; line++) {
        t->accounts[line][LIMIT_TIME_PRIVATE] += between(
            cycles_with(&all->lines[line], below), cycles_with(&all->lines[line], above), part);
        all->lines[line] = (traffic){0};
    }
    memset(all->used_bytes, 0, t->warp_count * t->r->code->variables.count * sizeof(size_t));
    all->total_bytes = 0;
}
