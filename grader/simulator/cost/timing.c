// Prices what warps do, and turns the accounts into the times of the limits. model.h has the idea.
#include <math.h>

#include "simulator/cost/model.h"

// Tenths of a picosecond of the whole GPU, for a cycle of one compute unit.
static const double TIME_OF_CYCLE = 1e7 / GPU_CLOCK_MHZ / GPU_UNITS;

static const double SLOT_CYCLES = GPU_FLOAT_ADD_CYCLES;

// A texture unit filters four pixels a cycle.
enum { IMAGE_REQUEST_CYCLES = 8 };

struct block_price {
    uint64_t visits;
    size_t line;                     // that has most of its work
    double warp_cycles, unit_cycles; // for one visit
};

static block_price price_block(const timing *t, size_t number)
{
    const optimised_block *b = &t->optimised->blocks[number];
    block_price price = {.line = t->lines->of_instruction[t->r->code->blocks.items[number].first]};
    double slots = 0, most = 0;
    LIST_EACH(const work, part, b->work) {
        slots += part->plain + part->slow;
        if (part->plain + part->slow > most) {
            most = part->plain + part->slow;
            price.line = lines_find(t->lines, part->line);
        }
    }
    price.unit_cycles = slots * SLOT_CYCLES;
    price.warp_cycles = larger(b->depth, slots * GPU_LONE_ISSUE_LATENCY);
    return price;
}

timing *timing_new(run *r, const line_table *lines)
{
    timing *t = pool_alloc(r->pool, sizeof *t);
    t->r = r;
    t->lines = lines;
    t->known = operands_survey(r);
    t->optimised = optimise(r->pool, r->launch.kernel);
    t->resident = residency_of(r, t->optimised->registers);
    t->warp_count = (unsigned)((r->group_size + r->launch.warp_width - 1) / r->launch.warp_width);
    t->accounts = pool_alloc(r->pool, lines->numbers.count * sizeof *t->accounts);
    t->spoiled_swaps = pool_alloc(r->pool, lines->numbers.count * sizeof *t->spoiled_swaps);
    t->blocks = pool_alloc(r->pool, r->code->blocks.count * sizeof *t->blocks);
    for (size_t i = 0; i < r->code->blocks.count; i++)
        t->blocks[i] = price_block(t, i);
    t->hoisted_at = pool_alloc(r->pool, r->code->instructions.count * sizeof *t->hoisted_at);
    t->paths = paths_new(t);
    t->caches = caches_new(t);
    t->atomics = atomics_new(t);
    t->private_arrays = private_arrays_new(t);
    return t;
}

void timing_entered(timing *t, const block *b)
{
    block_price *price = &t->blocks[b - t->r->code->blocks.items];
    price->visits++;
    paths_issue(t, (unsigned)(t->r->warp - t->r->warps), price->line, price->warp_cycles,
                price->unit_cycles);
}

// What the optimiser leaves of an access this time. One that it has moved out of a loop happens in
// the first turn alone.
static optimised_access optimised_form(timing *t, const instruction *in)
{
    const size_t number = (size_t)(in - t->r->code->instructions.items);
    const optimised_access form = t->optimised->accesses[number];
    const block *home = &t->r->code->blocks.items[form.block];
    if (number >= home->first && number < home->first + home->count)
        return form;
    const bool is_first = t->hoisted_at[number] != t->blocks[form.block].visits;
    t->hoisted_at[number] = t->blocks[form.block].visits;
    return is_first ? form : (optimised_access){0};
}

static real_request real_form(const timing *t, const request *q, double share)
{
    return (real_request){q, lines_of(t->lines, q->instruction),
                          q->first_item / t->r->launch.warp_width, share};
}

// Gives the latency.
static double serve_local(timing *t, const real_request *real, size_t passes)
{
    const request *q = real->q;
    const double first = q->kind == ACCESS_READ ? GPU_LOCAL_PASS_CYCLES : GPU_LOCAL_STORE_CYCLES;
    // Even where all lanes read one vector, each must be handed the whole of it.
    const double handing = GPU_LOCAL_WIDE_BROADCAST_CYCLES * (double)q->size / WIDEST_ACCESS;
    const double cycles = larger(first + (double)(passes - 1) * GPU_LOCAL_CONFLICT_CYCLES, handing);
    paths_access(t, real, LIMIT_TIME_LOCAL, cycles);
    return GPU_LOCAL_LATENCY + cycles - first;
}

// Gives the latency.
static double serve(timing *t, const real_request *real, size_t passes)
{
    if (real->q->kind == ACCESS_ATOMIC)
        return atomics_serve(t, real);
    return real->q->is_local ? serve_local(t, real, passes) : caches_serve(t, real);
}

// An access may be no wider than the alignment that its compiler can prove. For `vload4` that is an
// element's, unless the compiler lays the array out itself.
static size_t widest_piece(const request *q)
{
    const instruction *in = q->instruction;
    const bool is_laid_out = q->is_local && q->objects[first_lane(q->lanes)]->argument < 0;
    if ((in->kind != DO_LOAD && in->kind != DO_STORE) || is_laid_out)
        return q->size;
    const size_t aligned =
        in->memory.alignment > in->memory.part_bytes ? in->memory.alignment : in->memory.part_bytes;
    return aligned < WIDEST_ACCESS ? aligned : WIDEST_ACCESS;
}

static double serve_in_pieces(timing *t, real_request real, size_t piece_bytes)
{
    const size_t count = real.q->size / piece_bytes;
    request piece = *real.q;
    piece.size = piece_bytes;
    real.q = &piece;
    double latency = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t passes =
            piece.is_local ? request_bank_passes(&piece, t->r->launch.banks).actual : 0;
        latency = larger(latency, serve(t, &real, passes));
        EACH_LANE(lane, piece.lanes)
            piece.addresses[lane] += piece_bytes;
    }
    t->accounts[real.line][LIMIT_TIME_ARITHMETIC] += real.share * (double)(count - 1) * SLOT_CYCLES;
    return latency;
}

static void await(timing *t, const real_request *real, double latency, double trips)
{
    const wait_kind kind = real->q->is_local ? WAIT_NEAR : WAIT_FAR;
    caches_stalled(t, real->line, paths_wait(t, real, kind, latency, trips));
}

void timing_served(timing *t, const request *q, size_t passes)
{
    const optimised_access form = optimised_form(t, q->instruction);
    if (form.share <= 0 || q->instruction->kind == DO_WAIT)
        return;
    const real_request real = real_form(t, q, form.share);
    const size_t piece_bytes = widest_piece(q);
    const double latency =
        piece_bytes < q->size ? serve_in_pieces(t, real, piece_bytes) : serve(t, &real, passes);
    if (q->kind != ACCESS_WRITE)
        await(t, &real, latency, form.waits);
}

// For pixels, and for a group's copy. Each copy is a loop that starts again from the first
// work-item, and waits for every load.
static void serve_unoptimised(timing *t, request *q, const memory_access *a)
{
    const uint64_t base = pointer_to((size_t)(a->object - t->r->objects));
    EACH_LANE(lane, a->lanes)
        q->addresses[lane] = base + (uint64_t)a->offsets[lane];
    const real_request real = real_form(t, q, 1);
    const size_t passes = q->is_local ? request_bank_passes(q, t->r->launch.banks).actual : 0;
    const double latency = serve(t, &real, passes);
    if (a->kind != ACCESS_READ)
        return;
    if (a->is_of_pixels)
        paths_access(t, &real, LIMIT_TIME_CACHE, IMAGE_REQUEST_CYCLES - GPU_L1_REQUEST_CYCLES);
    await(t, &real, latency, 1);
}

void timing_accessed(timing *t, const memory_access *a)
{
    const bool is_private = a->object->space == SPACE_PRIVATE;
    const bool is_mine = is_private ? t->optimised->is_in_memory[a->object - t->r->objects]
                                    : a->is_of_pixels || a->is_by_group;
    if (!a->lanes || !is_mine)
        return;
    request q = {.kind = a->kind,
                 .instruction = a->instruction,
                 .is_local = a->object->space == SPACE_LOCAL,
                 .first_item = a->first_item,
                 .lanes = a->lanes,
                 .size = a->size};
    if (!is_private) {
        serve_unoptimised(t, &q, a);
        return;
    }
    const optimised_access form = optimised_form(t, a->instruction);
    const real_request real = real_form(t, &q, form.share);
    private_arrays_serve(t, &real, a);
    if (a->kind == ACCESS_READ)
        paths_wait(t, &real, WAIT_NEAR, GPU_PRIVATE_LATENCY, form.waits);
}

void timing_met(timing *t, const instruction *barrier)
{
    paths_meet(t, lines_of(t->lines, barrier));
}

void timing_group_ended(timing *t)
{
    paths_end_group(t);
    private_arrays_end_group(t);
    t->groups++;
}

static void book_work(timing *t, size_t number)
{
    const double cycles = (double)t->blocks[number].visits * SLOT_CYCLES;
    LIST_EACH(const work, part, t->optimised->blocks[number].work) {
        double *accounts = t->accounts[lines_find(t->lines, part->line)];
        accounts[LIMIT_TIME_ARITHMETIC] += part->plain * cycles;
        accounts[LIMIT_TIME_SLOW_MATH] += part->slow * cycles;
    }
}

static double total_of(const timing *t, size_t account)
{
    double total = 0;
    for (size_t line = 0; line < t->lines->numbers.count; line++)
        total += t->accounts[line][account];
    return total;
}

// Folds an account into the limits from `first` to `last`, which work at the same time as it does.
// Both sides then have a say by how busy they are, and the account's goes to the first limit.
static void fold(timing *t, size_t other, cost_limit first, cost_limit last)
{
    const double b = total_of(t, other);
    if (b <= 0)
        return;
    double a = 0;
    for (cost_limit limit = first; limit <= last; limit++)
        a += total_of(t, limit);
    const double scale = sqrt(sqrt(a * a * a * a + b * b * b * b)) / (a * a + b * b);
    for (size_t line = 0; line < t->lines->numbers.count; line++) {
        double *accounts = t->accounts[line];
        for (cost_limit limit = first; limit <= last; limit++)
            accounts[limit] *= a * scale;
        accounts[first] += accounts[other] * b * scale;
    }
}

void timing_end(timing *t, uint64_t (*times)[LIMIT_COUNT])
{
    for (size_t i = 0; i < t->r->code->blocks.count; i++)
        book_work(t, i);
    paths_end(t);
    atomics_end(t);
    fold(t, ACCOUNT_L2_LOADS, LIMIT_TIME_CACHE, LIMIT_TIME_CACHE);
    fold(t, ACCOUNT_L2_STORES, LIMIT_TIME_CACHE, LIMIT_TIME_LOCAL);
    fold(t, ACCOUNT_GLOBAL_ATOMICS, LIMIT_TIME_ATOMICS, LIMIT_TIME_ATOMICS);
    fold(t, ACCOUNT_BARRIER_UNIT, LIMIT_TIME_BARRIERS, LIMIT_TIME_LATENCY);
    for (size_t line = 0; line < t->lines->numbers.count; line++)
        for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++)
            times[line][limit] =
                (uint64_t)smaller(t->accounts[line][limit] * TIME_OF_CYCLE + 0.5, 0x1p56);
}

uint64_t timing_spoiled_swaps(const timing *t, size_t line)
{
    return (uint64_t)t->spoiled_swaps[line];
}

unsigned timing_resident_groups(const timing *t)
{
    return t->resident.groups;
}
