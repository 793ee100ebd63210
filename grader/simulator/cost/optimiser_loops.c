// Where loops end, and what changes from one turn to the next.
#include "simulator/cost/optimiser_graph.h"

// The cells get values of which nothing is known but that the loop may change them.
void loop_carry(graph *g, uint32_t first, uint32_t count)
{
    const uint32_t head = g->loops[g->loop_count - 1].first;
    for (uint32_t cell = first; cell < first + count; cell++) {
        const ref before = state_cell(g, cell);
        if (node_at(g, before)->home == head)
            return;
        const bool is_wide =
            cell < g->code->first_temporary && g->code->registers.items[cell].is_wide;
        const ref made = graph_add(g, (node){.kind = NODE_CARRIED,
                                             .in = {before},
                                             .value = cell,
                                             .words = cell >= g->first_order_cell ? 0
                                                      : is_wide                   ? 2
                                                                                  : 1});
        node_at(g, made)->home = head;
        state_set_cell(g, cell, made);
    }
}

// Whether it grows by the same amount in each turn. One that may wrap round needs a known step.
static bool is_counter(const graph *g, ref r, bool may_wrap)
{
    r = algebra_split(g, r).base;
    if (is_operation(g, r, OP_WIDEN))
        r = node_at(g, r)->in[0];
    const node *n = node_at(g, r);
    if (is_operation(g, r, OP_ADD) || is_operation(g, r, OP_ADD_64))
        r = n->in[graph_level(g, n->in[0]) < g->loop_count];
    if (node_at(g, r)->kind != NODE_CARRIED)
        return false;
    const ref next = algebra_split(g, state_cell(g, (uint32_t)node_at(g, r)->value)).base;
    const ref *terms = node_at(g, next)->in;
    return next == r ||
           (!may_wrap && is_operation(g, next, OP_ADD) && (terms[0] == r || terms[1] == r) &&
            graph_level(g, terms[terms[0] == r]) < g->loop_count);
}

bool loop_tests_counter(const graph *g, const node *test)
{
    const bool may_wrap = test->op != OP_LESS_SIGNED && test->op != OP_AT_MOST_SIGNED;
    for (int side = 0; side < 2 && test->kind == NODE_COMPUTE && test->is_truth; side++)
        if (graph_level(g, test->in[!side]) < g->loop_count &&
            is_counter(g, test->in[side], may_wrap))
            return true;
    return false;
}

// Loops that `goto` makes overlap are nested, by making the first one longer.
uint32_t *loop_find_ends(pool *p, const code *c)
{
    uint32_t *last = pool_alloc(p, c->blocks.count * sizeof *last);
    for (uint32_t number = 0; number < c->blocks.count; number++) {
        const block *b = &c->blocks.items[number];
        const instruction *end = &c->instructions.items[b->first + b->count - 1];
        for (int k = 0; k < 2 && end->kind != DO_END; k++)
            if (end->targets[k].block <= number)
                last[end->targets[k].block] = number;
    }
    for (uint32_t first = (uint32_t)c->blocks.count; first-- > 0;) {
        for (uint32_t inner = first + 1; inner <= last[first]; inner++) {
            if (last[inner] > last[first])
                last[first] = last[inner];
            if (last[inner] > inner)
                inner = last[inner];
        }
    }
    return last;
}
