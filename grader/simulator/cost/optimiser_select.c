// Chooses the instructions that remain: what is used, less what is fused with its user or
// turned into a predicate.
#include "simulator/cost/optimiser_graph.h"

enum {
    MOST_PREDICATED = 12, // issue slots in all the arms of a branch
    MOST_ALWAYS_ISSUED = 7,
    MOST_PREDICATED_BLOCKS = 10
};

static void mark_live(graph *g)
{
    ref *stack = pool_alloc(g->pool, g->nodes.count * sizeof *stack);
    size_t count = 0;
    for (ref r = 0; r < g->nodes.count; r++) {
        node *n = node_at(g, r);
        n->is_live = n->kind >= NODE_STORE || g->is_too_hard;
        if (n->is_live)
            stack[count++] = r;
    }
    while (count > 0) {
        const node *user = node_at(g, stack[--count]);
        for (size_t k = 0; k < COUNT_OF(user->in); k++) {
            node *used = node_at(g, user->in[k]);
            used->uses++;
            if (!used->is_live)
                stack[count++] = user->in[k];
            used->is_live = true;
        }
    }
}

static bool is_logic(operation op)
{
    return op == OP_AND || op == OP_OR || op == OP_XOR;
}

// A counter times a stride, which the compiler replaces by stepping the pointer.
static bool is_strided(const graph *g, const node *product)
{
    for (int k = 0; k < 2 && (product->op == OP_MULTIPLY || product->op == OP_MULTIPLY_64); k++) {
        ref r = product->in[k];
        r = is_operation(g, r, OP_WIDEN) ? node_at(g, r)->in[0] : r;
        const node *counter = node_at(g, r);
        if (counter->kind == NODE_CARRIED && algebra_split(g, counter->in[1]).base == r &&
            node_at(g, product->in[!k])->home < counter->home)
            return true;
    }
    return false;
}

// One instruction can multiply and add, add three numbers, or do logic on three.
static bool can_absorb(const graph *g, const node *user, const node *used)
{
    if (used->kind != NODE_COMPUTE || used->has_absorbed)
        return false;
    const bool is_only_use = used->uses == 1 && used->home == user->home;
    switch (user->op) {
    case OP_FLOAT_ADD:
    case OP_FLOAT_SUBTRACT:
        return used->op == OP_FLOAT_MULTIPLY;
    case OP_FLOAT_ADD_64:
    case OP_FLOAT_SUBTRACT_64:
        return used->op == OP_FLOAT_MULTIPLY_64;
    case OP_ADD:
    case OP_SUBTRACT:
        return used->op == OP_MULTIPLY ||
               (is_only_use && (used->op == OP_ADD || used->op == OP_SUBTRACT));
    case OP_INDEX_SIGNED:
    case OP_INDEX_64:
        return is_strided(g, used);
    default:
        return is_logic(user->op) && is_logic(used->op) && is_only_use;
    }
}

static void fuse(graph *g)
{
    LIST_EACH(node, user, g->nodes) {
        for (int k = 0; k < 2 && user->is_live && user->kind == NODE_COMPUTE; k++) {
            node *used = node_at(g, user->in[k]);
            if (user->has_absorbed || !can_absorb(g, user, used))
                continue;
            user->has_absorbed = true;
            used->is_absorbed = ++used->fused_uses == used->uses;
        }
    }
}

static void put_in_order(graph *g, selection *s)
{
    size_t *next = pool_alloc(g->pool, (g->copies.count + 1) * sizeof *next);
    LIST_EACH(const node, n, g->nodes)
        next[n->home + 1] += n->is_live;
    for (size_t i = 0; i < g->copies.count; i++)
        next[i + 1] += next[i];
    s->order.count = next[g->copies.count];
    s->order.items = pool_alloc(g->pool, s->order.count * sizeof(ref));
    for (ref r = 0; r < g->nodes.count; r++)
        if (node_at(g, r)->is_live)
            s->order.items[next[node_at(g, r)->home]++] = r;
}

// `slots` has what each copy issues. The shortest arms are issued even if no lane takes them.
static bool predicate_arms(graph *g, uint32_t from, const double *slots)
{
    block_copy *copies = g->copies.items;
    const uint32_t depth = copies[from].depth;
    double total = 0;
    uint32_t end = from + 1;
    for (; end < g->copies.count && copies[end].depth > depth + copies[end].is_meeting; end++) {
        total += slots[end];
        if (copies[end].loop_end || total > MOST_PREDICATED || end - from > MOST_PREDICATED_BLOCKS)
            return false;
    }
    for (uint32_t i = from + 1; i < end; i++) {
        copies[i].is_predicated = true;
        if (total <= MOST_ALWAYS_ISSUED)
            copies[i].issued_in = copies[from].issued_in;
    }
    return true;
}

static void find_stretches(graph *g, selection *s)
{
    double *slots = pool_alloc(g->pool, g->copies.count * sizeof *slots);
    bool *starts = pool_alloc(g->pool, (g->copies.count + 1) * sizeof *starts);
    LIST_EACH(const ref, r, s->order) {
        const node *n = node_at(g, *r);
        const price p = price_of(g, n);
        slots[n->home] += n->kind == NODE_BARRIER  ? MOST_PREDICATED + 1
                          : n->kind == NODE_BRANCH ? 0
                                                   : p.plain + p.slow;
    }
    LIST_EACH(const ref, r, s->order) {
        node *n = node_at(g, *r);
        if (n->kind == NODE_BRANCH)
            n->is_absorbed = !n->leaves_loop && predicate_arms(g, n->home, slots);
        starts[n->home + 1] |= n->kind >= NODE_BARRIER && !n->is_absorbed;
    }
    s->stretch_of = pool_alloc(g->pool, g->copies.count * sizeof *s->stretch_of);
    uint32_t stretch = 0, first = 0;
    for (uint32_t i = 1; i < g->copies.count; i++) {
        const block_copy *c = &g->copies.items[i];
        if (starts[i] || c->loop_end || c->dominator < first) {
            stretch++;
            first = i;
        }
        s->stretch_of[i] = stretch;
    }
}

selection graph_select(graph *g)
{
    selection s = {0};
    mark_live(g);
    fuse(g);
    put_in_order(g, &s);
    find_stretches(g, &s);
    return s;
}
