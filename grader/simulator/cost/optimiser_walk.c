// Walks the code in the order of its blocks, and unrolls loops on the way.
//
// A loop is first tried turn by turn. If its test is not known in each turn, or it grows too long,
// the attempt is undone and the loop stays. A simple one that stays takes several turns at a time.
#include "simulator/cost/optimiser_graph.h"

enum {
    MOST_UNROLLED_TURNS = 128,
    MOST_UNSURE_TURNS = 8,   // of a loop that may also end early
    LARGEST_UNROLLED = 1200, // instructions of all the turns
    LEEWAY_WHEN_ASKED = 8,   // times those, after `#pragma unroll`
    TURNS_AT_A_TIME = 4,
    MOST_TESTS = 3, // of a simple loop
    LONGEST_SHORT_CUT = 8,
    LARGEST_SIMPLE_TURN = 64,
    TINY_TURNS_AT_A_TIME = 16,
    LARGEST_TINY_TURN = 8
};

// The paths that have reached a block that is yet to be walked.
typedef struct {
    state *state;
    uint32_t dominator, paths;
    ref test; // as in a copy
    bool test_holds;
} arrival;

typedef struct {
    uint32_t block;
    arrival before;
} change;

// One turn of the innermost loop.
typedef struct {
    uint32_t first, last; // blocks
    bool is_trial;        // the loop is being unrolled whole
    bool skips_test;      // a later one of several turns at a time
    bool has_failed, has_known_test;
    unsigned open_tests;
    ref tests[MOST_TESTS];
} turn;

typedef struct {
    graph *g;
    arrival *arrivals;
    LIST_OF(change) changes; // of those, for undoing
    uint32_t *loop_last;     // for each block that heads a loop
    bool *is_too_long;       // likewise
    unsigned depth;
    size_t loops_kept;
} walk;

static void walk_blocks(walk *w, turn *t);

static void set_arrival(walk *w, uint32_t number, arrival now)
{
    LIST_APPEND(w->g->pool, w->changes, ((change){number, w->arrivals[number]}));
    w->arrivals[number] = now;
}

static void go_to(walk *w, uint32_t number)
{
    graph *g = w->g;
    arrival a = w->arrivals[number];
    const block *b = &g->code->blocks.items[number];
    if (a.paths++ == 0) {
        a.state = g->state;
        a.dominator = (uint32_t)g->copies.count - 1;
    } else if (g->code->instructions.items[b->first].kind != DO_END) {
        a.state = state_merge(g, a.state, g->state);
    }
    while (!graph_dominates(g, a.dominator))
        a.dominator = g->copies.items[a.dominator].dominator;
    set_arrival(w, number, a);
}

static void start_copy(walk *w, uint32_t number)
{
    graph *g = w->g;
    const arrival a = w->arrivals[number];
    set_arrival(w, number, (arrival){0});
    g->state = a.state;
    g->stamp++;
    const uint32_t depth = g->copies.count ? g->copies.items[a.dominator].depth + 1 : 0;
    const uint32_t self = (uint32_t)g->copies.count;
    const block_copy made = {.block = number,
                             .dominator = a.dominator,
                             .depth = depth,
                             .issued_in = self,
                             .test = a.paths == 1 ? a.test : 0,
                             .test_holds = a.test_holds,
                             .is_meeting = a.paths > 1};
    LIST_APPEND(g->pool, g->copies, made);
    if (made.test)
        node_at(g, made.test)->decided_in = self;
    while (g->dominators.count <= depth)
        LIST_APPEND(g->pool, g->dominators, UINT32_MAX);
    g->dominators.count = depth + 1;
    g->dominators.items[depth] = self;
    for (uint32_t up = a.dominator; !graph_dominates(g, up); up = g->copies.items[up].dominator)
        g->dominators.items[g->copies.items[up].depth] = up;
}

static bool is_outside(const turn *t, uint32_t number)
{
    return number < t->first || number > t->last;
}

// The test's value, which is a constant if an earlier branch has settled it.
static ref test_of(graph *g, const instruction *branch)
{
    const ref test = state_read(g, branch->operands[0]);
    const uint32_t copy = node_at(g, test)->decided_in;
    if (is_constant(g, test) || copy >= g->copies.count || g->copies.items[copy].test != test ||
        !graph_dominates(g, copy))
        return test;
    return graph_constant(g, g->copies.items[copy].test_holds);
}

// Goes past blocks that only test what is known on this path, as the one after `a && b` does.
static uint32_t short_cut(graph *g, const turn *t, uint32_t number)
{
    for (int steps = 0; steps < LONGEST_SHORT_CUT && !is_outside(t, number); steps++) {
        const block *b = &g->code->blocks.items[number];
        const instruction *in = &g->code->instructions.items[b->first];
        if (b->heads_loop || in->kind != DO_BRANCH || g->is_too_hard)
            break;
        const ref test = test_of(g, in);
        if (!is_constant(g, test))
            break;
        number = in->targets[!test].block;
    }
    return number;
}

static void go_on_test(walk *w, uint32_t number, ref test, bool holds)
{
    go_to(w, number);
    w->arrivals[number].test = test;
    w->arrivals[number].test_holds = holds;
}

static void branch(walk *w, turn *t, const instruction *in)
{
    graph *g = w->g;
    const ref test = test_of(g, in);
    const uint32_t yes = short_cut(g, t, in->targets[0].block);
    const uint32_t no = short_cut(g, t, in->targets[1].block);
    const bool leaves = is_outside(t, yes) != is_outside(t, no);
    if (is_constant(g, test) && !g->is_too_hard) {
        t->has_known_test |= leaves && is_constant(g, state_read(g, in->operands[0]));
        go_to(w, test ? yes : no);
    } else if (leaves && t->skips_test) {
        go_to(w, is_outside(t, yes) ? no : yes);
    } else {
        graph_add(g, (node){.kind = NODE_BRANCH, .in = {test}, .leaves_loop = leaves});
        if (leaves)
            t->tests[t->open_tests++ % MOST_TESTS] = test;
        const bool is_only_test =
            g->copies.items[g->copies.count - 1].block == t->first && no == in->targets[1].block;
        t->has_failed |= t->is_trial && leaves && is_only_test;
        go_on_test(w, yes, test, true);
        go_on_test(w, no, test, false);
    }
}

static void call_builtin(graph *g, const instruction *in)
{
    const ref operands = graph_gather(g, in->operands, in->operand_count);
    const ref call = graph_share(
        g, (node){.kind = NODE_BUILTIN, .in = {operands}, .value = price_key_of_builtin(in)});
    for (unsigned k = 0; k < in->result_count; k++)
        state_write(g, in->results[k],
                    graph_part(g, call, k, g->code->registers.items[in->results[k]].is_wide));
}

static void walk_instruction(walk *w, turn *t, const instruction *in)
{
    graph *g = w->g;
    switch (in->kind) {
    case DO_COMPUTE: {
        ref v[3];
        for (size_t k = 0; k < COUNT_OF(v); k++)
            v[k] = state_read(g, in->operands[k]);
        state_write(g, in->results[0], algebra_compute(g, in->compute.op, v[0], v[1], v[2]));
        break;
    }
    case DO_BUILTIN:
        call_builtin(g, in);
        break;
    case DO_FORGET:
        for (unsigned k = 0; k < in->result_count; k++)
            state_write(g, in->results[k], 0);
        break;
    case DO_CHECK:
    case DO_END:
        break;
    case DO_JUMP:
        go_to(w, in->targets[0].block);
        break;
    case DO_BRANCH:
        branch(w, t, in);
        break;
    default:
        objects_access(g, in);
        if (in->kind > DO_JUMP)
            go_to(w, in->targets[0].block);
    }
}

static void walk_block(walk *w, turn *t, uint32_t number)
{
    graph *g = w->g;
    const block *b = &g->code->blocks.items[number];
    start_copy(w, number);
    g->effort += b->count;
    for (g->at = b->first; g->at < b->first + b->count; g->at++) {
        if (g->effort > 2 * g->most_effort) {
            g->is_too_hard = true;
            objects_spill_all(g);
        }
        walk_instruction(w, t, &g->code->instructions.items[g->at]);
    }
    g->at--;
}

static bool unroll_whole(walk *w, uint32_t first)
{
    graph *g = w->g;
    const size_t nodes = g->nodes.count, copies = g->copies.count, size = g->size;
    const size_t changes = w->changes.count, loops_kept = w->loops_kept;
    const unroll_hint hint = g->code->blocks.items[first].unroll;
    const size_t leeway = hint == UNROLL_ALWAYS ? LEEWAY_WHEN_ASKED : 1;
    g->last_fork = nodes - 1; // so that a trial changes nothing before it
    if (hint == UNROLL_NEVER || w->is_too_long[first] || g->effort >= g->most_effort)
        return false;
    for (size_t turns = 0; !w->is_too_long[first] && g->effort < g->most_effort; turns++) {
        turn t = {.first = first, .last = w->loop_last[first], .is_trial = true};
        walk_blocks(w, &t);
        if (!t.has_failed && w->arrivals[first].paths == 0)
            return true;
        if (t.has_failed || !t.has_known_test)
            break;
        const size_t most_turns = t.open_tests > 0 ? MOST_UNSURE_TURNS : MOST_UNROLLED_TURNS;
        w->is_too_long[first] = turns >= most_turns * leeway ||
                                g->size - size > LARGEST_UNROLLED * leeway ||
                                (w->loops_kept > loops_kept && hint != UNROLL_ALWAYS);
    }
    while (w->changes.count > changes) {
        const change *undone = &w->changes.items[--w->changes.count];
        w->arrivals[undone->block] = undone->before;
    }
    graph_cut_back(g, nodes);
    g->copies.count = copies;
    g->dominators.count = g->copies.items[w->arrivals[first].dominator].depth + 1;
    g->size = size;
    w->loops_kept = loops_kept;
    return false;
}

static void carry_all(walk *w, uint32_t first)
{
    graph *g = w->g;
    const block *last = &g->code->blocks.items[w->loop_last[first]];
    arrival a = w->arrivals[first];
    g->state = a.state;
    g->stamp++;
    for (uint32_t i = g->code->blocks.items[first].first; i < last->first + last->count; i++) {
        const instruction *in = &g->code->instructions.items[i];
        g->at = i;
        for (unsigned k = 0; k < in->result_count; k++)
            if (in->results[k] < g->code->first_temporary)
                loop_carry(g, in->results[k], 1);
        objects_each_written(g, i, loop_carry);
    }
    a.state = g->state;
    set_arrival(w, first, a);
}

// Its turns can be counted before it starts, and it has no barrier.
static bool is_simple(const graph *g, const turn *t, size_t first_node)
{
    if (t->open_tests == 0 || t->open_tests > MOST_TESTS)
        return false;
    for (size_t i = first_node; i < g->nodes.count; i++)
        if (g->nodes.items[i].kind == NODE_BARRIER)
            return false;
    for (unsigned i = 0; i < t->open_tests; i++)
        if (graph_level(g, t->tests[i]) == g->loop_count &&
            !loop_tests_counter(g, node_at(g, t->tests[i])))
            return false;
    return true;
}

static void keep_loop(walk *w, uint32_t first)
{
    graph *g = w->g;
    const uint32_t head = (uint32_t)g->copies.count;
    g->loops[g->loop_count++] = (open_loop){w->arrivals[first].dominator, head};
    const size_t first_carried = g->nodes.count;
    carry_all(w, first);
    const size_t first_node = g->nodes.count, size = g->size, loops_kept = ++w->loops_kept;
    turn t = {.first = first, .last = w->loop_last[first]};
    walk_blocks(w, &t);
    g->state = w->arrivals[first].state;
    const unroll_hint hint = g->code->blocks.items[first].unroll;
    const size_t largest = w->is_too_long[first] || hint == UNROLL_ALWAYS
                               ? LARGEST_UNROLLED / TURNS_AT_A_TIME
                               : LARGEST_SIMPLE_TURN;
    t.skips_test = hint != UNROLL_NEVER && w->loops_kept == loops_kept &&
                   g->size - size <= largest && g->effort < g->most_effort &&
                   is_simple(g, &t, first_node);
    const int together = t.open_tests == 1 && g->size - size <= LARGEST_TINY_TURN
                             ? TINY_TURNS_AT_A_TIME
                             : TURNS_AT_A_TIME;
    for (int turns = 1; t.skips_test && turns < together; turns++)
        walk_blocks(w, &t);
    g->state = w->arrivals[first].state;
    for (size_t i = first_carried; i < first_node; i++)
        g->nodes.items[i].in[1] = state_cell(g, (uint32_t)g->nodes.items[i].value);
    set_arrival(w, first, (arrival){0});
    g->copies.items[head].loop_end = (uint32_t)g->copies.count;
    g->loop_count--;
}

static void walk_blocks(walk *w, turn *t)
{
    graph *g = w->g;
    for (uint32_t number = t->first; number <= t->last && !t->has_failed; number++) {
        const bool heads_loop = g->code->blocks.items[number].heads_loop && number != t->first;
        if (w->arrivals[number].paths == 0)
            continue;
        g->is_too_hard |= heads_loop && w->depth == DEEPEST_LOOP;
        if (!heads_loop || w->depth == DEEPEST_LOOP) {
            walk_block(w, t, number);
            continue;
        }
        w->depth++;
        if (!unroll_whole(w, number))
            keep_loop(w, number);
        w->depth--;
        number = w->loop_last[number];
    }
}

void graph_build(graph *g)
{
    const code *c = g->code;
    walk w = {.g = g,
              .arrivals = pool_alloc(g->pool, c->blocks.count * sizeof *w.arrivals),
              .loop_last = loop_find_ends(g->pool, c),
              .is_too_long = pool_alloc(g->pool, c->blocks.count * sizeof *w.is_too_long)};
    g->bucket_count = c->instructions.count * 2 + LARGEST_UNROLLED * (size_t)4;
    g->buckets = pool_alloc(g->pool, g->bucket_count * sizeof *g->buckets);
    g->folded = pool_alloc(g->pool, 4 * sizeof *g->folded);
    g->temporaries = pool_alloc(g->pool, c->registers.count * sizeof *g->temporaries);
    g->inputs = pool_alloc(g->pool, c->registers.count * sizeof(const input *));
    LIST_EACH(const input, in, c->inputs)
        g->inputs[in->reg] = in;
    const node zero = {
        .kind = NODE_CONSTANT, .is_natural = true, .is_truth = true, .is_known = true};
    LIST_APPEND(g->pool, g->nodes, zero);
    objects_survey(g);
    g->has_spilled = false;
    state_begin(g);
    objects_fill_arguments(g);
    w.arrivals[0] = (arrival){.state = g->state, .paths = 1};
    walk_blocks(&w, &(turn){.last = (uint32_t)c->blocks.count - 1});
    for (size_t number = 0; number < c->blocks.count; number++)
        g->is_too_hard |= w.arrivals[number].paths > 0;
}
