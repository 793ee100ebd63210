// Atomic operations. Local ones take passes of the compute unit. Global ones happen in the L2 cache,
// where each region serves the whole GPU one operation after another.
//
// The simulator runs one warp at a time, so a compare-and-swap fails only through the lanes of its
// own warp. The tries that other warps would spoil are added here.
#include "simulator/cost/model.h"

// Shared cells that span 512 bytes or 1 KiB take requests twice as fast as one line does, and 4 KiB
// eight times. So the lines of each KiB belong to two regions in turn.
enum { REGION_BYTES = 512 };

static size_t region_of(uint64_t offset)
{
    return offset / REGION_BYTES / 2 * 2 + offset / LINE_BYTES % 2;
}

typedef struct {
    uint32_t first_group; // 1 + the first that used it
    uint32_t stretch;     // in which these warps have tried to swap it
    uint32_t warps;       // a bit each
} cell;

// Elapsed cycles of the L2 cache.
typedef struct {
    double plain, swapping;
} elapsed;

typedef struct {
    cell *cells;
    elapsed *of_regions, *of_lines;
    uint32_t first_group;
    double *swaps_of_lines; // the lanes that try
    double used_cells, swapping_lanes;
    double later_uses,
        revisits; // by groups after the first, and of those, to an earlier one's cell
} target_object;

struct atomics {
    target_object *objects;
};

// The distinct cells of a request, from the lowest.
typedef struct {
    size_t count;
    uint64_t at[SIM_WIDEST_WARP];
    unsigned lanes[SIM_WIDEST_WARP];
} crowds;

atomics *atomics_new(const timing *t)
{
    pool *p = t->r->pool;
    atomics *all = pool_alloc(p, sizeof *all);
    all->objects = pool_alloc(p, t->r->code->variables.count * sizeof *all->objects);
    return all;
}

static target_object *object_at(const timing *t, uint64_t address)
{
    target_object *o = &t->atomics->objects[address >> OFFSET_BITS];
    if (o->cells)
        return o;
    pool *p = t->r->pool;
    const size_t size = reach_of(&t->r->objects[address >> OFFSET_BITS]);
    o->cells = pool_alloc(p, (size / WORD_BYTES + 1) * sizeof *o->cells);
    o->of_regions = pool_alloc(p, (size / REGION_BYTES + 2) * sizeof(elapsed));
    o->of_lines = pool_alloc(p, t->lines->numbers.count * sizeof(elapsed));
    o->swaps_of_lines = pool_alloc(p, t->lines->numbers.count * sizeof *o->swaps_of_lines);
    o->first_group = t->groups;
    return o;
}

static cell *cell_at(const timing *t, uint64_t address)
{
    return &object_at(t, address)->cells[address % pointer_to(1) / WORD_BYTES];
}

static bool is_swap(const request *q)
{
    return q->instruction->memory.atomic == ATOMIC_COMPARE_EXCHANGE;
}

// With w warps at a cell, a lane loses to w times as many rivals, so lost tries grow as w squared.
// The k-th warp to come adds the 2k - 2 parts of that square that the simulator does not see.
static double swap_factor(const timing *t, const real_request *real, const crowds *c)
{
    double spoiled = 0;
    for (size_t i = 0; i < c->count; i++) {
        cell *at = cell_at(t, c->at[i]);
        if (at->stretch != (uint32_t)t->stretches)
            at->warps = 0;
        at->stretch = (uint32_t)t->stretches;
        at->warps |= 1U << real->warp % GPU_WARP_WIDTH;
        spoiled += (c->lanes[i] - 1.0) * 2 * (lane_count(at->warps) - 1);
    }
    return 1 + GPU_LOCAL_SWAP_RETRY_SHARE * spoiled / lane_count(real->q->lanes);
}

// Where it sees that all lanes have one address, the compiler combines their operands first.
static bool is_combined(const timing *t, const request *q)
{
    return known_of(t, q->instruction).is_same_for_lanes && !is_swap(q) &&
           q->instruction->memory.atomic != ATOMIC_EXCHANGE;
}

static double collision_cycles(const timing *t, const instruction *in)
{
    if (in->memory.atomic == ATOMIC_COMPARE_EXCHANGE)
        return GPU_LOCAL_SWAP_COLLISION_CYCLES;
    if (in->memory.is_result_used)
        return GPU_LOCAL_ATOMIC_COLLISION_CYCLES;
    return known_of(t, in).adds_one ? GPU_LOCAL_INC_COLLISION_CYCLES
                                    : GPU_LOCAL_ATOMIC_UNUSED_COLLISION_CYCLES;
}

// The busiest bank decides.
static double serve_local(timing *t, const real_request *real, const crowds *c, double tries)
{
    const double pass = is_swap(real->q) ? GPU_LOCAL_SWAP_CYCLES : GPU_LOCAL_ATOMIC_CYCLES;
    const double other_cell = is_swap(real->q) ? pass : GPU_LOCAL_CONFLICT_CYCLES;
    const double collision = collision_cycles(t, real->q->instruction);
    double banks[BANKS] = {0}, busiest = 0;
    for (size_t i = 0; i < c->count; i++) {
        double *bank = &banks[c->at[i] / WORD_BYTES % BANKS];
        *bank += (*bank > 0 ? other_cell : pass) + (c->lanes[i] - 1) * collision;
        busiest = larger(busiest, *bank);
    }
    paths_access(t, real, LIMIT_TIME_ATOMICS, busiest * tries);
    const double latency = is_swap(real->q) ? GPU_LOCAL_SWAP_LATENCY : GPU_LOCAL_ATOMIC_LATENCY;
    return (latency + busiest - pass) * tries;
}

static void note_use(const timing *t, target_object *o, uint64_t address)
{
    cell *at = cell_at(t, address);
    if (at->first_group == 0) {
        at->first_group = t->groups + 1;
        o->used_cells++;
    }
    o->later_uses += t->groups != o->first_group;
    o->revisits += at->first_group != t->groups + 1;
}

// Serves the cells from `first` on that lie in one sector, and gives the place of the next.
static size_t serve_sector(timing *t, const real_request *real, const crowds *c, size_t first,
                           double tries)
{
    const uint64_t address = c->at[first];
    target_object *o = object_at(t, address);
    double depth = 0;
    size_t next = first;
    for (; next < c->count && c->at[next] / SECTOR_BYTES == address / SECTOR_BYTES; next++) {
        depth = larger(depth, c->lanes[next]);
        note_use(t, o, c->at[next]);
        const unsigned swaps = is_swap(real->q) ? c->lanes[next] : 0;
        o->swapping_lanes += swaps;
        o->swaps_of_lines[real->line] += swaps;
    }
    const double cycles = tries * (GPU_GLOBAL_ATOMIC_LINE_ELAPSED / LINE_SECTORS +
                                   (depth - 1) * GPU_GLOBAL_ATOMIC_CELL_ELAPSED);
    elapsed *both[] = {&o->of_regions[region_of(address % pointer_to(1))],
                       &o->of_lines[real->line]};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        *(is_swap(real->q) ? &both[i]->swapping : &both[i]->plain) += real->share * cycles;
    paths_access(t, real, LIMIT_TIME_ATOMICS,
                 tries * depth * GPU_GLOBAL_ATOMIC_CYCLES / LINE_SECTORS);
    caches_update(t, real->line, address);
    return next;
}

double atomics_serve(timing *t, const real_request *real)
{
    const request *q = real->q;
    crowds c;
    c.count = request_crowds(q, c.at, c.lanes);
    if (c.count == 1 && is_combined(t, q))
        c.lanes[0] = 1;
    const double tries = is_swap(q) ? swap_factor(t, real, &c) : 1;
    if (q->is_local)
        return serve_local(t, real, &c, tries);
    for (size_t next = 0; next < c.count;)
        next = serve_sector(t, real, &c, next, tries);
    return tries * (is_swap(q) ? GPU_GLOBAL_SWAP_LATENCY : GPU_GLOBAL_ATOMIC_LATENCY);
}

// Cells that groups share stay the same however large the launch, so the busiest region sets the pace.
// Cells of a group's own move on with the groups, and the regions of all resident groups work at once.
static void book_object(timing *t, const target_object *o, size_t size)
{
    const double running_groups = (double)t->resident.groups * GPU_UNITS;
    const bool is_shared = o->revisits > 0 && 2 * o->revisits >= o->later_uses;
    const double swapping_items = smaller(o->swapping_lanes / t->groups, (double)t->r->group_size);
    const double rivals =
        is_shared ? larger(1, running_groups * swapping_items / o->used_cells / 2) : 1;
    double total = 0, busiest = 0;
    for (size_t i = 0; i < size / REGION_BYTES + 2; i++) {
        const double cycles = o->of_regions[i].plain + rivals * o->of_regions[i].swapping;
        total += cycles;
        busiest = larger(busiest, cycles);
    }
    if (total <= 0)
        return;
    const double own_regions =
        running_groups * o->used_cells / t->groups * WORD_BYTES / REGION_BYTES;
    const double part = is_shared ? busiest / total : 1 / larger(1, own_regions);
    for (size_t line = 0; line < t->lines->numbers.count; line++) {
        const elapsed *e = &o->of_lines[line];
        t->accounts[line][ACCOUNT_GLOBAL_ATOMICS] +=
            (e->plain + rivals * e->swapping) * part * GPU_UNITS;
        t->spoiled_swaps[line] += (rivals - 1) * o->swaps_of_lines[line];
    }
}

void atomics_end(timing *t)
{
    for (size_t i = 0; i < t->r->code->variables.count; i++)
        if (t->atomics->objects[i].used_cells > 0)
            book_object(t, &t->atomics->objects[i], reach_of(&t->r->objects[i]));
}
