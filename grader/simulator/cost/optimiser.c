// Builds a kernel's graph, and shares what remains of it out over the blocks of the flat code.
#include "simulator/cost/optimiser_graph.h"

enum {
    MOST_WALKS = 3,
    EFFORT_FOR_ANY = 400000,  // nodes and instructions, after which nothing more is unrolled
    EFFORT_FOR_EACH = 3,      // and for each instruction
    MOST_IN_FLIGHT = 16,      // loads, for which the compiler sets registers aside
    PLACES_OF_PREDICATED = 3, // among those, since predicates are few
    SPARE_REGISTERS = 8,
    MOST_HOISTED = 16, // registers: past that, the compiler keeps values together or remakes them
    REGISTERS_OF_FULL_UNIT = 32, // the compiler recomputes values to get down to this,
    MOST_SQUEEZED = 44,          // from up to this many
    MOST_REGISTERS = 255
};

typedef struct {
    const graph *g;
    selection chosen;
    pool *pool; // of the result
    optimised *made;
    uint32_t *copy_counts; // for each block
} tally;

static uint32_t block_of(const tally *t, const node *n)
{
    return t->g->copies.items[n->home].block;
}

static double per_visit(const tally *t, const node *n, double amount)
{
    return amount / t->copy_counts[block_of(t, n)];
}

static void add_work(tally *t, uint32_t number, work more)
{
    optimised_block *b = &t->made->blocks[number];
    if (more.plain + more.slow <= 0)
        return;
    if (b->work.count == 0 || b->work.items[b->work.count - 1].line != more.line)
        LIST_APPEND(t->pool, b->work, (work){.line = more.line});
    b->work.items[b->work.count - 1].plain += more.plain;
    b->work.items[b->work.count - 1].slow += more.slow;
}

// NULL for a copy that was moved out of a loop, where another of the same instruction was not.
static optimised_access *access_of(const tally *t, const node *n)
{
    optimised_access *a = &t->made->accesses[n->origin];
    const block *home = &t->g->code->blocks.items[block_of(t, n)];
    if (a->block != block_of(t, n) && (a->share == 0 || n->origin - home->first < home->count))
        *a = (optimised_access){.block = block_of(t, n)};
    return a->block == block_of(t, n) ? a : NULL;
}

static void count_work(tally *t)
{
    LIST_EACH(const ref, r, t->chosen.order) {
        const node *n = node_at(t->g, *r);
        const price p = price_of(t->g, n);
        const uint32_t line = t->g->code->instructions.items[n->origin].line;
        const block_copy *copies = t->g->copies.items;
        const uint32_t issuer = copies[copies[n->home].issued_in].block;
        add_work(t, issuer,
                 (work){line, p.plain / t->copy_counts[issuer], p.slow / t->copy_counts[issuer]});
        const bool is_access =
            n->kind == NODE_LOAD || (n->kind >= NODE_STORE && n->kind < NODE_BRANCH);
        optimised_access *a = is_access && !n->is_absorbed ? access_of(t, n) : NULL;
        if (a)
            a->share += per_visit(t, n, 1);
    }
}

// A block that the walk did not reach is only a branch, or should never run. If it does run, it
// counts as it is written.
static void start_block(tally *t, uint32_t number)
{
    const code *c = t->g->code;
    const block *b = &c->blocks.items[number];
    const bool is_unseen = t->copy_counts[number] == 0;
    for (uint32_t i = b->first; i < b->first + b->count; i++) {
        const instruction *in = &c->instructions.items[i];
        t->made->accesses[i] = (optimised_access){
            .block = number, .share = is_unseen, .waits = is_unseen && in->kind == DO_LOAD};
        if (is_unseen && in->kind != DO_CHECK && in->kind < DO_JUMP)
            add_work(t, number, (work){.line = in->line, .plain = 1});
    }
}

// When a value is ready: after so many cycles of arithmetic, and trips to global and local memory.
typedef struct {
    double cycles;
    uint32_t trips[2];
} moment;

typedef struct {
    uint32_t loads, places;
} trip;

static moment later(moment a, moment b)
{
    a.cycles = a.cycles > b.cycles ? a.cycles : b.cycles;
    for (int k = 0; k < 2; k++)
        a.trips[k] = a.trips[k] > b.trips[k] ? a.trips[k] : b.trips[k];
    return a;
}

// Within a stretch, each instruction starts as soon as its operands are ready.
static void count_waits(tally *t)
{
    const graph *g = t->g;
    moment *ready = pool_alloc(g->pool, g->nodes.count * sizeof *ready);
    trip(*trips)[2] = pool_alloc(g->pool, (g->nodes.count + 1) * sizeof *trips);
    moment start = {0}, end = {0};
    uint32_t stretch = 0;
    LIST_EACH(const ref, r, t->chosen.order) {
        const node *n = node_at(g, *r);
        if (t->chosen.stretch_of[n->home] != stretch)
            start = end;
        stretch = t->chosen.stretch_of[n->home];
        moment m = n->kind == NODE_BARRIER ? end : start;
        for (size_t k = 0; k < COUNT_OF(n->in); k++)
            m = later(m, ready[n->in[k]]);
        m.cycles += price_of(g, n).latency;
        if (n->is_awaited) {
            const uint32_t number = ++m.trips[n->is_local];
            trip *taken = &trips[number][n->is_local];
            taken->loads++;
            taken->places += g->copies.items[n->home].is_predicated ? PLACES_OF_PREDICATED : 1;
            if (taken->places >= MOST_IN_FLIGHT)
                start.trips[n->is_local] = number;
        }
        if (m.cycles > end.cycles)
            t->made->blocks[block_of(t, n)].depth += per_visit(t, n, m.cycles - end.cycles);
        ready[*r] = m;
        end = later(end, m);
    }
    LIST_EACH(const ref, r, t->chosen.order) {
        const node *n = node_at(g, *r);
        optimised_access *a = &t->made->accesses[n->origin];
        if (n->is_awaited && a->block == block_of(t, n))
            a->waits +=
                per_visit(t, n, 1.0 / trips[ready[*r].trips[n->is_local]][n->is_local].loads);
    }
}

// For each copy, the head of the innermost loop that stays around it, or 0. For a head, the next.
static uint32_t *find_outer_loops(const graph *g)
{
    uint32_t *outer = pool_alloc(g->pool, g->copies.count * sizeof *outer);
    for (uint32_t i = 1, head = 0; i < g->copies.count; i++) {
        while (head && g->copies.items[head].loop_end <= i)
            head = outer[head];
        outer[i] = head;
        head = g->copies.items[i].loop_end ? i : head;
    }
    return outer;
}

// After its loop, a carried value is that of the last turn.
static ref final_value(const graph *g, ref r, const node *user)
{
    const node *n = node_at(g, r);
    return n->kind == NODE_CARRIED && user->home >= g->copies.items[n->home].loop_end ? n->in[1]
                                                                                      : r;
}

// The most values that are needed at once. One that a loop uses from outside lasts to its end.
static uint32_t count_registers(const tally *t)
{
    const graph *g = t->g;
    const size_t count = t->chosen.order.count;
    const uint32_t *outer = find_outer_loops(g);
    size_t *end_of_copy = pool_alloc(g->pool, g->copies.count * sizeof *end_of_copy);
    for (size_t copy = 0, i = 0; copy < g->copies.count; copy++) {
        while (i < count && node_at(g, t->chosen.order.items[i])->home <= copy)
            i++;
        end_of_copy[copy] = i;
    }
    size_t *last_use = pool_alloc(g->pool, g->nodes.count * sizeof *last_use);
    for (size_t i = 0; i < count; i++) {
        const node *user = node_at(g, t->chosen.order.items[i]);
        for (size_t k = 0; k < COUNT_OF(user->in); k++) {
            const ref used = final_value(g, user->in[k], user);
            size_t until = i;
            uint32_t head = g->copies.items[user->home].loop_end ? user->home : outer[user->home];
            if (user->kind == NODE_CARRIED && k == 0)
                head = outer[user->home];
            for (; head > node_at(g, used)->home; head = outer[head])
                until = end_of_copy[g->copies.items[head].loop_end - 1];
            if (user->kind == NODE_CARRIED && k == 1 && until == i)
                until = end_of_copy[g->copies.items[user->home].loop_end - 1];
            last_use[used] = until > last_use[used] ? until : last_use[used];
        }
    }
    uint32_t(*freed)[2] = pool_alloc(g->pool, (count + 1) * sizeof *freed);
    uint32_t held[2] = {0}, most = 0; // by whether they were hoisted
    for (size_t i = 0; i < count; i++) {
        const ref r = t->chosen.order.items[i];
        const node *n = node_at(g, r);
        const uint32_t words = last_use[r] > i && !n->is_known ? n->words : 0;
        held[n->is_hoisted] += words;
        freed[last_use[r]][n->is_hoisted] += words;
        for (int k = 0; k < 2; k++)
            held[k] -= freed[i][k];
        const uint32_t now = held[0] + (held[1] < MOST_HOISTED ? held[1] : MOST_HOISTED);
        most = now > most ? now : most;
    }
    most += SPARE_REGISTERS;
    if (most <= MOST_SQUEEZED)
        return most < REGISTERS_OF_FULL_UNIT ? most : REGISTERS_OF_FULL_UNIT;
    return most < MOST_REGISTERS ? most : MOST_REGISTERS;
}

static void sum_up(pool *p, graph *g, optimised *made)
{
    const code *c = g->code;
    tally t = {g, graph_select(g), p, made,
               pool_alloc(g->pool, c->blocks.count * sizeof(uint32_t))};
    LIST_EACH(const block_copy, copy, g->copies)
        t.copy_counts[copy->block]++;
    for (uint32_t number = 0; number < c->blocks.count; number++)
        start_block(&t, number);
    count_work(&t);
    count_waits(&t);
    made->registers = count_registers(&t);
}

const optimised *optimise(pool *p, const sim_kernel *kernel)
{
    const code *c = kernel->code;
    optimised *made = pool_alloc(p, sizeof *made);
    made->blocks = pool_alloc(p, c->blocks.count * sizeof *made->blocks);
    made->accesses = pool_alloc(p, c->instructions.count * sizeof *made->accesses);
    made->is_in_memory = pool_alloc(p, c->variables.count * sizeof *made->is_in_memory);
    // A walk that finds an array to need memory has followed its cells in vain, and starts again.
    for (int walks = 1; made->registers == 0; walks++) {
        for (size_t i = 0; i < c->variables.count; i++)
            made->is_in_memory[i] |=
                c->variables.items[i].space != SPACE_PRIVATE || walks > MOST_WALKS;
        LOCAL_POOL(scratch);
        graph g = {.pool = scratch,
                   .kernel = kernel,
                   .code = c,
                   .is_in_memory = made->is_in_memory,
                   .most_effort = EFFORT_FOR_ANY + EFFORT_FOR_EACH * c->instructions.count};
        graph_build(&g);
        if (!g.has_spilled)
            sum_up(p, &g, made);
    }
    return made;
}
