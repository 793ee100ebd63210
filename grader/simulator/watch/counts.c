// Counts what a launch would cost a GPU, line by line, when it asks for that.
// Each total but `groups`, `resident-groups` and `cost` is the sum of its lines (docs/cost-model.md).
#include <string.h>

#include "base/event.h"
#include "simulator/cost/timing.h"
#include "simulator/run/findings.h"
#include "simulator/watch/counts.h"
#include "simulator/watch/counts_items.h"
#include "simulator/watch/requests.h"
#include "simulator/watch/watchers.h"

#define NAME_OF(name, text) text,
static const char *const MEASURE_NAMES[MEASURE_COUNT] = {KERNEL_MEASURES(NAME_OF)};

enum { CELL_BYTES = 4 }; // of the smallest atomic operation

typedef struct {
    uint64_t warps, lanes;
} visits;

// The atomic operations on each cell of an object.
typedef struct {
    queues in_stretch, in_launch;
} cells;

// A `line` here is a place in `lines`.
typedef struct {
    run *r;
    requests *requests;
    timing *timing;
    line_table lines;
    uint64_t (*counts)[MEASURE_COUNT];
    visits *visits; // for each block
    item_accesses *items;
    cells *cells;                                 // for each object
    uint64_t *chain, chain_length, longest_chain; // the running group's, by line and in all
    uint64_t groups;
} counter;

static void count_atomic(counter *c, size_t line, const request *q)
{
    c->counts[line][q->is_local ? LOCAL_ATOMICS : GLOBAL_ATOMICS] += lane_count(q->lanes);
    c->counts[line][q->is_local ? LOCAL_COLLISIONS : GLOBAL_COLLISIONS] += request_collisions(q);
    EACH_LANE(lane, q->lanes) {
        cells *of_object = &c->cells[q->addresses[lane] >> OFFSET_BITS];
        const size_t cell = q->addresses[lane] % pointer_to(1) / CELL_BYTES;
        queues_add(c->r->pool, &of_object->in_stretch, line, &cell, 1, 1);
        if (!q->is_local)
            queues_add(c->r->pool, &of_object->in_launch, line, &cell, 1, 1);
    }
}

// Gives the passes.
static size_t count_local(uint64_t *counts, const request *q, unsigned banks)
{
    const effort passes = request_bank_passes(q, banks);
    counts[LOCAL_REQUESTS]++;
    counts[LOCAL_PASSES] += passes.actual;
    counts[BANK_CONFLICTS] += passes.actual - passes.least;
    return passes.actual;
}

static void count_global(uint64_t *counts, const request *q)
{
    const effort sectors = request_sectors(q);
    const bool is_load = q->kind == ACCESS_READ;
    counts[is_load ? LOAD_REQUESTS : STORE_REQUESTS]++;
    counts[is_load ? LOAD_SECTORS : STORE_SECTORS] += sectors.actual;
    counts[is_load ? LOAD_SECTORS_LEAST : STORE_SECTORS_LEAST] += sectors.least;
    counts[is_load ? LOAD_BYTES : STORE_BYTES] += q->size * lane_count(q->lanes);
}

static void serve(void *self, const request *q)
{
    counter *c = self;
    const size_t line = lines_of(&c->lines, q->instruction);
    size_t passes = 0;
    if (q->kind == ACCESS_ATOMIC)
        count_atomic(c, line, q);
    else if (q->is_local)
        passes = count_local(c->counts[line], q, c->r->launch.banks);
    else
        count_global(c->counts[line], q);
    timing_served(c->timing, q, passes);
    items_add(c->items, line, q);
}

static void *begin(run *r)
{
    if (!r->launch.wants_counts || !r->sim->listener.counted)
        return NULL;
    counter *c = pool_alloc(r->pool, sizeof *c);
    c->r = r;
    c->requests = requests_new(r, serve, c);
    c->lines = lines_list(r->pool, r->code);
    c->timing = timing_new(r, &c->lines);
    c->counts = pool_alloc(r->pool, c->lines.numbers.count * sizeof *c->counts);
    c->chain = pool_alloc(r->pool, c->lines.numbers.count * sizeof *c->chain);
    c->visits = pool_alloc(r->pool, r->code->blocks.count * sizeof *c->visits);
    c->items = items_new(r);
    c->cells = pool_alloc(r->pool, r->code->variables.count * sizeof *c->cells);
    for (size_t i = 0; i < r->code->variables.count; i++) {
        const object *o = &r->objects[i];
        const size_t size = o->memory && o->memory->size > o->size ? o->memory->size : o->size;
        c->cells[i].in_stretch.count = c->cells[i].in_launch.count = size / CELL_BYTES + 1;
    }
    return c;
}

static void entered(void *self, const block *b)
{
    counter *c = self;
    requests_entered(c->requests, b);
    timing_entered(c->timing, b);
    visits *v = &c->visits[b - c->r->code->blocks.items];
    v->warps++;
    v->lanes += lane_count(c->r->active);
}

static uint64_t value_at(const memory_access *a, uint64_t lane)
{
    uint64_t bits = 0;
    memcpy(&bits, a->object->memory->data + access_address(a, lane), a->size);
    return bits;
}

// How many lanes of a compare-and-swap are about to find another value than they expect.
static unsigned count_failed_swaps(const run *r, const memory_access *a)
{
    const reg *operands = a->instruction->operands;
    unsigned winners[SIM_WIDEST_WARP], count = 0;
    for (lane_mask left = a->lanes; left != 0;) {
        const unsigned lane = run_take_lane(r, &left);
        uint64_t found = value_at(a, lane);
        for (unsigned i = 0; i < count; i++)
            if (a->offsets[winners[i]] == a->offsets[lane])
                found = run_get(r, operands[1], winners[i]);
        if (found == run_get(r, operands[2], lane))
            winners[count++] = lane;
    }
    return lane_count(a->lanes) - count;
}

static void accessed(void *self, const memory_access *a)
{
    const counter *c = self;
    requests_accessed(c->requests, a);
    timing_accessed(c->timing, a);
    if (a->kind == ACCESS_ATOMIC && a->instruction->memory.atomic == ATOMIC_COMPARE_EXCHANGE)
        c->counts[lines_of(&c->lines, a->instruction)][ATOMIC_RETRIES] +=
            count_failed_swaps(c->r, a);
}

// A barrier waits for the busiest work-item, or for the longest queue at an atomic cell.
static void end_stretch(counter *c)
{
    requests_end_stretch(c->requests);
    const size_t objects = c->r->code->variables.count;
    queue longest = items_longest(c->items);
    for (size_t i = 0; i < objects; i++)
        longest = queues_longest(&c->cells[i].in_stretch, longest);
    queue_add_to(longest, c->chain);
    c->chain_length += longest.length;
    items_empty(c->items);
    for (size_t i = 0; i < objects; i++)
        queues_empty(&c->cells[i].in_stretch);
}

static void met(void *self, const meeting *m)
{
    counter *c = self;
    c->counts[lines_of(&c->lines, m->barrier)][BARRIERS] += c->r->warp_count;
    end_stretch(c);
    timing_met(c->timing, m->barrier);
}

static void group_ended(void *self, bool has_finished)
{
    counter *c = self;
    end_stretch(c);
    timing_group_ended(c->timing);
    c->groups += has_finished;
    for (size_t line = 0; line < c->lines.numbers.count; line++) {
        c->counts[line][WARP_WAITS] += c->chain[line] * c->r->warp_count;
        if (c->chain_length > c->longest_chain)
            c->counts[line][LONGEST_CHAIN] = c->chain[line];
        c->chain[line] = 0;
    }
    if (c->chain_length > c->longest_chain)
        c->longest_chain = c->chain_length;
    c->chain_length = 0;
}

static void count_block(counter *c, const block *b, visits v)
{
    for (size_t i = 0; i < b->charges.count; i++) {
        const charge *part = &b->charges.items[i];
        uint64_t *counts = c->counts[lines_find(&c->lines, part->line)];
        counts[INSTRUCTIONS] += part->count * v.warps;
        counts[IDLE_LANES] += part->count * (v.warps * c->r->launch.warp_width - v.lanes);
    }
    for (size_t i = b->first; i < b->first + b->count; i++)
        if (c->r->code->instructions.items[i].kind == DO_READ_IMAGE)
            c->counts[c->lines.of_instruction[i]][IMAGE_READS] += v.lanes;
}

static void count_hottest_cell(counter *c)
{
    queue hottest = {0};
    for (size_t i = 0; i < c->r->code->variables.count; i++)
        hottest = queues_longest(&c->cells[i].in_launch, hottest);
    uint64_t *by_line = pool_alloc(c->r->pool, c->lines.numbers.count * sizeof *by_line);
    queue_add_to(hottest, by_line);
    for (size_t line = 0; line < c->lines.numbers.count; line++)
        c->counts[line][HOTTEST_ATOMIC] = by_line[line];
}

// The limits are the last of the measures.
enum { FIRST_LIMIT = MEASURE_COUNT - LIMIT_COUNT };

static void count_times(counter *c)
{
    uint64_t(*times)[LIMIT_COUNT] = pool_alloc(c->r->pool, c->lines.numbers.count * sizeof *times);
    timing_end(c->timing, times);
    for (size_t line = 0; line < c->lines.numbers.count; line++) {
        memcpy(&c->counts[line][FIRST_LIMIT], times[line], sizeof *times);
        c->counts[line][ATOMIC_RETRIES] += timing_spoiled_swaps(c->timing, line);
    }
}

static measurement_list named(pool *p, const uint64_t *counts, bool with_zeros)
{
    measurement_list list = {0};
    for (measure m = 0; m < MEASURE_COUNT; m++)
        if (with_zeros || counts[m] != 0)
            LIST_APPEND(p, list, ((measurement){MEASURE_NAMES[m], counts[m]}));
    return list;
}

static probe_event costs_event(const counter *c)
{
    pool *p = c->r->pool;
    probe_event costs = {.kind = EVENT_COSTS, .kernel = c->r->launch.kernel->name};
    uint64_t totals[MEASURE_COUNT] = {
        [GROUPS] = c->groups, [RESIDENT_GROUPS] = timing_resident_groups(c->timing)};
    for (size_t line = 0; line < c->lines.numbers.count; line++) {
        for (measure m = 0; m < MEASURE_COUNT; m++)
            totals[m] += c->counts[line][m];
        const line_measurements share = {c->lines.numbers.items[line],
                                         named(p, c->counts[line], false)};
        if (share.measurements.count > 0)
            LIST_APPEND(p, costs.lines, share);
    }
    costs.totals = named(p, totals, true);
    LIST_APPEND(p, costs.totals,
                ((measurement){MEASURE_COST, cost_of_times(&totals[FIRST_LIMIT])}));
    return costs;
}

static void end(void *self)
{
    counter *c = self;
    const run *r = c->r;
    // The counts of half a launch would pass for those of a fast one.
    if (c->groups < r->group_count && r->launch.budget && r->steps >= r->launch.budget)
        return;
    for (size_t i = 0; i < r->code->blocks.count; i++)
        count_block(c, &r->code->blocks.items[i], c->visits[i]);
    count_hottest_cell(c);
    count_times(c);
    const probe_event costs = costs_event(c);
    r->sim->listener.counted(r->sim->listener.context, &costs);
}

const watcher counts_watcher = {
    .begin = begin,
    .entered = entered,
    .accessed = accessed,
    .met = met,
    .group_ended = group_ended,
    .end = end,
};
