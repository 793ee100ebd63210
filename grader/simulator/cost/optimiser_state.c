// What each register and cell holds at a point of the walk. Paths share what they have not changed,
// so that a branch costs nothing, and a meeting only as much as the paths differ.
#include "simulator/cost/optimiser_graph.h"

enum { FAN_BITS = 3, FAN = 1 << FAN_BITS };

// NULL holds zeros.
struct state {
    uint32_t stamp;
    union {
        state *branches[FAN];
        ref values[FAN];
    };
};

static const state EMPTY;

void state_begin(graph *g)
{
    g->state = NULL;
    g->state_levels = 0;
    while ((uint64_t)g->cell_count >> (FAN_BITS * (g->state_levels + 1)))
        g->state_levels++;
}

ref state_cell(const graph *g, uint32_t cell)
{
    const state *s = g->state;
    for (unsigned level = g->state_levels; s && level > 0; level--)
        s = s->branches[(cell >> (FAN_BITS * level)) % FAN];
    return s ? s->values[cell % FAN] : 0;
}

static state *made_own(graph *g, state **place)
{
    if (!*place || (*place)->stamp != g->stamp) {
        state *own = pool_alloc(g->pool, sizeof *own);
        *own = *place ? **place : EMPTY;
        own->stamp = g->stamp;
        *place = own;
    }
    return *place;
}

void state_set_cell(graph *g, uint32_t cell, ref value)
{
    if (state_cell(g, cell) == value)
        return;
    state *s = made_own(g, &g->state);
    for (unsigned level = g->state_levels; level > 0; level--)
        s = made_own(g, &s->branches[(cell >> (FAN_BITS * level)) % FAN]);
    s->values[cell % FAN] = value;
}

// Arguments and sizes are operands that take no register. Ids and sizes fit in 32 bits.
static ref read_input(graph *g, const input *in)
{
    if (in->kind == INPUT_CONSTANT)
        return graph_constant(g, in->value);
    if (in->kind == INPUT_LOCAL_SIZE && in->index < 3 && g->kernel->required_group[in->index])
        return graph_constant(g, g->kernel->required_group[in->index]);
    const sim_space space =
        in->kind == INPUT_POINTER ? g->code->variables.items[in->index + 1].space : SPACE_GLOBAL;
    if (space == SPACE_PRIVATE)
        return graph_constant(g, pointer_to(in->index + 1)); // a struct that is passed by value
    const bool is_argument = in->kind == INPUT_ARGUMENT || in->kind == INPUT_POINTER;
    const ref made = graph_share(
        g, (node){.kind = NODE_INPUT,
                  .value = is_argument ? in->reg : UINT64_C(1) << 32 | in->kind << 2 | in->index,
                  .bytes = in->kind,
                  .is_natural = !is_argument && in->kind != INPUT_GLOBAL_ID,
                  .is_local = space == SPACE_LOCAL,
                  .words = in->kind == INPUT_GLOBAL_ID || in->kind == INPUT_LOCAL_ID});
    return is_argument || in->bytes < 8 ? made : algebra_compute(g, OP_WIDEN, made, 0, 0);
}

ref state_read(graph *g, reg r)
{
    if (g->inputs[r])
        return read_input(g, g->inputs[r]);
    return r >= g->code->first_temporary ? g->temporaries[r] : state_cell(g, r);
}

void state_write(graph *g, reg r, ref value)
{
    if (r >= g->code->first_temporary)
        g->temporaries[r] = value;
    else
        state_set_cell(g, r, value);
}

static ref merge_values(graph *g, ref a, ref b, uint32_t cell)
{
    if (a == b)
        return a;
    const node *x = node_at(g, a), *y = node_at(g, b);
    const uint8_t words = x->words > 1 || y->words > 1 ? 2 : 1;
    return graph_add(g, (node){.kind = NODE_MERGE,
                               .in = {a, b},
                               .words = cell < g->first_order_cell ? words : 0,
                               .is_natural = x->is_natural && y->is_natural,
                               .is_truth = x->is_truth && y->is_truth});
}

static state *merge_branches(graph *g, state *a, state *b, unsigned level, uint32_t first)
{
    if (a == b)
        return a;
    const state *x = a ? a : &EMPTY, *y = b ? b : &EMPTY;
    state *merged = pool_alloc(g->pool, sizeof *merged);
    g->effort++;
    for (uint32_t i = 0; i < FAN; i++) {
        const uint32_t cell = first + (i << (FAN_BITS * level));
        if (level == 0)
            merged->values[i] = merge_values(g, x->values[i], y->values[i], cell);
        else
            merged->branches[i] =
                merge_branches(g, x->branches[i], y->branches[i], level - 1, cell);
    }
    return merged;
}

state *state_merge(graph *g, state *a, state *b)
{
    return g->is_too_hard ? b : merge_branches(g, a, b, g->state_levels, 0);
}
