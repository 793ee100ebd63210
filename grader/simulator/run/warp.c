// Runs a warp: one instruction at a time, for all the lanes that are at it.
//
// Lanes that part at a branch become two paths. The path that is furthest behind always runs, and
// paths that come to the same place become one again.
#include "simulator/run/execute.h"

// Then other warps get a turn, since this one may be waiting for them.
enum { TURN_STEPS = 50000 };

static bool is_before(target a, target b)
{
    return a.rank != b.rank ? a.rank < b.rank : a.block > b.block;
}

void warp_add_path(warp *w, target place, lane_mask mask)
{
    if (mask == 0)
        return;
    unsigned at = w->running_count;
    while (at > 0 && is_before(w->running[at - 1].place, place))
        at--;
    if (at > 0 && !is_before(place, w->running[at - 1].place)) {
        w->running[at - 1].mask |= mask;
        return;
    }
    for (unsigned i = w->running_count++; i > at; i--)
        w->running[i] = w->running[i - 1];
    w->running[at] = (path){place, mask, NULL};
}

static inline void operate(const instruction *in, lanes *out, const lanes *registers,
                           lane_mask active)
{
    lane_loop *const loop = lane_loops[in->compute.op];
    const reg *from = in->operands;
    if ((uint32_t)active != 0)
        loop(out, &registers[from[0]], &registers[from[1]], &registers[from[2]], 0);
    if (active >> LANES_AT_ONCE != 0)
        loop(out, &registers[from[0]], &registers[from[1]], &registers[from[2]], LANES_AT_ONCE);
}

static inline void compute(run *r, const instruction *in, lanes *registers, lane_mask active,
                           bool is_whole_warp)
{
    lanes *result = &registers[in->results[0]];
    const reg *from = in->operands;
    if ((registers[from[0]].unset | registers[from[1]].unset | registers[from[2]].unset) & active)
        unset_follow(r, in);
    else
        result->unset &= ~active;
    if (is_whole_warp || in->compute.is_temporary) {
        operate(in, result, registers, active);
        return;
    }
    lanes everywhere;
    operate(in, &everywhere, registers, active);
    lanes_blend(result, &everywhere, active, r->code->registers.items[in->results[0]].is_wide);
}

// What is unset holds anything, and is found by its use.
static void check(run *r, const instruction *in, const lanes *registers, lane_mask active)
{
    lanes failures;
    operate(in, &failures, registers, active);
    const lane_mask unset = registers[in->operands[0]].unset | registers[in->operands[1]].unset;
    const lane_mask failed = lanes_that_hold(&failures, active) & ~unset;
    if (failed == 0)
        return;
    if (in->compute.op == OP_DIVIDES_BY_ZERO || in->compute.op == OP_DIVIDES_BY_ZERO_64)
        unset_quotient(r, in, failed);
    else if (in->compute.doubted != OP_MOVE)
        quirks_meet(r, in, failed);
    else
        TELL(r, check_failed, in, failed);
}

static void fence(run *r, const instruction *in)
{
    TELL(r, fenced, (unsigned)run_get(r, in->operands[0], first_lane(r->active)));
}

// The instructions that go lane by lane, and what each lane adds to the steps, in quarters.
static const struct {
    void (*run)(run *r, const instruction *in);
    unsigned quarters;
} slow_instructions[DO_JUMP] = {
    [DO_BUILTIN] = {calls_run, 12},       [DO_FORGET] = {unset_forget, 0},
    [DO_LOAD] = {memory_load, 2},         [DO_STORE] = {memory_store, 3},
    [DO_COPY] = {copies_copy, 16},        [DO_ATOMIC] = {memory_atomic, 12},
    [DO_START_COPY] = {copies_start, 8},  [DO_READ_IMAGE] = {image_read, 100},
    [DO_WRITE_IMAGE] = {image_write, 60}, [DO_QUERY_IMAGE] = {image_query_run, 2},
    [DO_PRINT] = {print_run, 400},        [DO_FENCE] = {fence, 1},
};

enum { SLOW_STEPS = 5 };

// Returns the instruction that ends the block. It is built twice, so that only a trace pays for
// hearing of each instruction.
static inline __attribute__((always_inline)) const instruction *
run_block(run *r, const block *b, bool is_whole_warp, bool tells)
{
    lanes *const registers = r->warp->registers;
    const lane_mask active = r->active;
    r->steps += b->count + 1;
    for (const instruction *in = &r->code->instructions.items[b->first];; in++) {
        if (tells)
            TELL(r, executing, in);
        if (in->kind == DO_COMPUTE) {
            compute(r, in, registers, active, is_whole_warp);
        } else if (in->kind >= DO_JUMP) {
            return in;
        } else if (in->kind == DO_CHECK) {
            check(r, in, registers, active);
        } else {
            r->steps += SLOW_STEPS + slow_instructions[in->kind].quarters * lane_count(active) / 4;
            slow_instructions[in->kind].run(r, in);
        }
        if (tells)
            TELL(r, executed, in);
    }
}

static void go_to(run *r, const instruction *end, const target *to, lane_mask mask)
{
    const bool is_back = to->rank % 2 == 1;
    const instruction *outermost = r->outermost_turn;
    if (is_back && mask != 0 && (!outermost || end > outermost))
        r->outermost_turn = end;
    warp_add_path(r->warp, *to, mask);
}

static void leave_block(run *r, const instruction *end)
{
    warp *w = r->warp;
    if (end->kind == DO_JUMP) {
        go_to(r, end, &end->targets[0], r->active);
    } else if (end->kind == DO_BRANCH) {
        const lanes *condition = &w->registers[end->operands[0]];
        if (condition->unset & r->active)
            unset_note_use(r, end, end->operands[0], "A condition");
        const lane_mask taken = lanes_that_hold(condition, r->active);
        go_to(r, end, &end->targets[1], r->active & ~taken);
        go_to(r, end, &end->targets[0], taken);
    } else if (end->kind != DO_END) {
        w->waiting[w->waiting_count++] = (path){end->targets[0], r->active, end};
    }
}

void warp_take_turn(run *r, warp *w)
{
    const uint64_t last_step = r->steps + TURN_STEPS;
    r->warp = w;
    w->moved = 0;
    while (w->running_count > 0) {
        const path *next = &w->running[w->running_count - 1];
        const block *b = &r->code->blocks.items[next->place.block];
        if (b->heads_loop && r->steps > last_step)
            return;
        r->active = next->mask;
        w->moved |= next->mask;
        w->running_count--;
        if (r->watching->wants_blocks)
            TELL(r, entered, b);
        const bool is_whole_warp = w->running_count + w->waiting_count + w->hidden_count == 0;
        leave_block(r, r->watching->wants_instructions ? run_block(r, b, is_whole_warp, true)
                                                       : run_block(r, b, is_whole_warp, false));
    }
}
