// Loads and stores of global memory, on their way through a compute unit's L1 cache and the shared
// L2 cache to DRAM.
//
// L1 keeps what the running group has loaded, and passes every store on. L2 keeps what the launch
// has touched, so DRAM reads and writes a sector once. What a whole row of groups reads alike is
// taken to be in L2 already, since in a large launch few of them come first.
#include "simulator/cost/model.h"

// Times are since the group began.
typedef struct {
    uint32_t group;   // 1 + the last that loaded it
    uint32_t visitor; // the stretch and the warp of that load
    uint32_t fills;   // that the cache had made by then
    float asked, arrival;
    float stall;         // of the warp that asked, if this was the sector that kept it waiting
    uint32_t stall_line; // where that was
    uint32_t storer;     // for the first of a line: 1 + the last group to store to the line
    bool is_in_l2, is_written;
} sector;

// A miss that only some resident warps have counts as a part of a fill.
enum { FILL_PARTS = 64 };

struct caches {
    sector **sectors; // for each object, once it is used
    uint32_t fills;   // of lines of L1, in parts
    sector *slowest;  // of those that the running request has missed, or NULL
};

// The bytes of one line that a request touches, a bit each.
typedef struct {
    uint64_t number;
    uint32_t bytes[LINE_SECTORS];
} touched_line;

// A lane's access is at most a vector, unless it copies a struct.
enum { MOST_LINES = 4 * SIM_WIDEST_WARP };

typedef struct {
    size_t count, served;
    touched_line lines[MOST_LINES];
} footprint;

caches *caches_new(const timing *t)
{
    caches *all = pool_alloc(t->r->pool, sizeof *all);
    all->sectors = pool_alloc(t->r->pool, t->r->code->variables.count * sizeof(sector *));
    return all;
}

static sector *sector_at(const timing *t, uint64_t address)
{
    const size_t number = address >> OFFSET_BITS;
    sector **all = &t->caches->sectors[number];
    if (!*all)
        *all = pool_alloc(t->r->pool,
                          (reach_of(&t->r->objects[number]) / SECTOR_BYTES + LINE_SECTORS) *
                              sizeof **all);
    return *all + address % pointer_to(1) / SECTOR_BYTES;
}

static void bring_to_l2(timing *t, size_t line, sector *s)
{
    if (!s->is_in_l2)
        t->accounts[line][LIMIT_TIME_MEMORY] += GPU_DRAM_READ_SECTOR_CYCLES;
    s->is_in_l2 = true;
}

static void write_back(timing *t, size_t line, sector *s)
{
    if (!s->is_written)
        t->accounts[line][LIMIT_TIME_MEMORY] += GPU_DRAM_WRITE_SECTOR_CYCLES;
    s->is_in_l2 = s->is_written = true;
}

void caches_update(timing *t, size_t line, uint64_t address)
{
    sector *s = sector_at(t, address);
    bring_to_l2(t, line, s);
    write_back(t, line, s);
}

// Between two loads by one warp, every other resident warp fills as many lines as it does.
static double evicted_part(const timing *t, const sector *s, uint32_t visitor)
{
    if (s->group != t->groups + 1)
        return 1;
    if (s->visitor != visitor)
        return 0;
    const double lines =
        (double)(t->caches->fills - s->fills) / FILL_PARTS * t->resident.groups * t->warp_count;
    return missed_part(lines * LINE_BYTES, t->resident.l1_bytes);
}

static void fetch(timing *t, const real_request *real, sector *line_sectors, unsigned number,
                  double part)
{
    sector *s = &line_sectors[number];
    s->is_in_l2 |= known_of(t, real->q->instruction).is_same_for_groups;
    const double far = s->is_in_l2 ? GPU_L2_LATENCY : GPU_DRAM_LATENCY;
    s->asked = (float)paths_now(t, real->warp);
    s->arrival = s->asked + (float)between(GPU_L1_LATENCY, far, part);
    s->stall = 0;
    if (!t->caches->slowest || s->arrival > t->caches->slowest->arrival)
        t->caches->slowest = s;
    // DRAM delivers sectors in pairs.
    if (!s->is_in_l2)
        bring_to_l2(t, real->line, &line_sectors[number ^ 1]);
    bring_to_l2(t, real->line, s);
}

// Warps really run side by side. So one that is simulated later may ask for a sector sooner, and
// then the warp that missed it has waited too long.
static void ask_sooner(timing *t, sector *s, float now)
{
    const float gain = s->asked - now;
    if (s->stall > 0)
        paths_refund(t, s->visitor % SIM_LARGEST_GROUP, s->stall_line, smaller(gain, s->stall));
    s->asked = now;
    s->arrival -= gain;
}

// Another compute unit may have changed a volatile cell, so L1's copy will not do.
static bool passes_l1_by(const request *q)
{
    return q->instruction->kind == DO_LOAD && q->instruction->memory.is_volatile;
}

// Gives the latency.
static double load_line(timing *t, const real_request *real, const touched_line *touched)
{
    const uint32_t visitor = (uint32_t)t->stretches * SIM_LARGEST_GROUP + real->warp;
    const float now = (float)paths_now(t, real->warp);
    sector *sectors = sector_at(t, touched->number * LINE_BYTES);
    double missed = 0, latency = GPU_L1_LATENCY;
    for (unsigned i = 0; i < LINE_SECTORS; i++) {
        if (!touched->bytes[i])
            continue;
        sector *s = &sectors[i];
        const double part = passes_l1_by(real->q) ? 1 : evicted_part(t, s, visitor);
        if (part > 0)
            fetch(t, real, sectors, i, part);
        else if (now < s->asked)
            ask_sooner(t, s, now);
        if (part <= 0 && s->visitor != visitor)
            s->stall = 0;
        latency = larger(latency, s->arrival - now);
        missed += part;
        s->group = t->groups + 1;
        s->visitor = visitor;
        s->fills = t->caches->fills;
    }
    t->caches->fills += (uint32_t)(smaller(missed, 1) * FILL_PARTS);
    t->accounts[real->line][ACCOUNT_L2_LOADS] += larger(
        missed * GPU_L2_LOAD_SECTOR_CYCLES, smaller(missed, 1) * GPU_L2_SCATTERED_LOAD_CYCLES);
    return latency;
}

void caches_stalled(timing *t, size_t line, double cycles)
{
    sector *s = t->caches->slowest;
    t->caches->slowest = NULL;
    if (!s)
        return;
    s->stall = (float)smaller(cycles, s->arrival - s->asked - GPU_L1_LATENCY);
    s->stall_line = (uint32_t)line;
}

static void store_line(timing *t, const real_request *real, const touched_line *touched)
{
    sector *sectors = sector_at(t, touched->number * LINE_BYTES);
    double cycles = 0;
    for (unsigned i = 0; i < LINE_SECTORS; i++) {
        if (!touched->bytes[i])
            continue;
        cycles += touched->bytes[i] == UINT32_MAX ? GPU_L2_STORE_SECTOR_CYCLES
                                                  : GPU_L2_PARTIAL_STORE_CYCLES;
        write_back(t, real->line, &sectors[i]);
    }
    if (sectors->storer != t->groups + 1)
        cycles = larger(cycles, GPU_L2_SCATTERED_STORE_CYCLES);
    sectors->storer = t->groups + 1;
    t->accounts[real->line][ACCOUNT_L2_STORES] += real->share * cycles;
}

static double serve_lines(timing *t, const real_request *real, footprint *f)
{
    double latency = 0;
    for (size_t i = 0; i < f->count; i++) {
        if (real->q->kind == ACCESS_READ)
            latency = larger(latency, load_line(t, real, &f->lines[i]));
        else
            store_line(t, real, &f->lines[i]);
    }
    f->served += f->count;
    f->count = 0;
    return latency;
}

static touched_line *line_numbered(footprint *f, uint64_t number)
{
    for (size_t i = f->count; i-- > 0;)
        if (f->lines[i].number == number)
            return &f->lines[i];
    f->lines[f->count] = (touched_line){.number = number};
    return &f->lines[f->count++];
}

// L1 has banks, as local memory has, and also looks up only so many lines in a cycle.
static double l1_cycles(const request *q, size_t lines)
{
    const size_t words = (q->size + WORD_BYTES - 1) / WORD_BYTES;
    const size_t passes = lines > 1 ? request_bank_passes(q, BANKS).actual : 1;
    return larger(
        larger((double)words * GPU_L1_REQUEST_CYCLES, (double)passes * GPU_L1_LINE_CYCLES),
        (double)lines * GPU_L1_SKEWED_LINE_CYCLES);
}

double caches_serve(timing *t, const real_request *real)
{
    const request *q = real->q;
    footprint f;
    f.count = f.served = 0;
    double latency = 0;
    const bool is_one_run = request_is_one_run(q);
    const size_t run_bytes = is_one_run ? q->size * lane_count(q->lanes) : q->size;
    EACH_LANE(lane, is_one_run ? lane_bit(first_lane(q->lanes)) : q->lanes) {
        const uint64_t end = q->addresses[lane] + run_bytes;
        for (uint64_t at = q->addresses[lane]; at < end;) {
            const uint64_t skip = at % SECTOR_BYTES;
            const uint64_t size = end - at < SECTOR_BYTES - skip ? end - at : SECTOR_BYTES - skip;
            if (f.count == MOST_LINES)
                latency = larger(latency, serve_lines(t, real, &f));
            line_numbered(&f, at / LINE_BYTES)->bytes[at / SECTOR_BYTES % LINE_SECTORS] |=
                (uint32_t)(((UINT64_C(1) << size) - 1) << skip);
            at += size;
        }
    }
    latency = larger(latency, serve_lines(t, real, &f));
    const double cycles = l1_cycles(q, f.served);
    paths_access(t, real, LIMIT_TIME_CACHE, cycles);
    return latency + cycles - GPU_L1_REQUEST_CYCLES;
}
