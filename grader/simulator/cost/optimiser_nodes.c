// Makes nodes. An expression that is already at hand is not made again, and one that does not vary
// in a loop is made before it.
#include <string.h>

#include "simulator/cost/optimiser_graph.h"

enum { LONGEST_SEARCH = 32 };

static ref *bucket_of(const graph *g, const node *n)
{
    const uint64_t parts[] = {n->kind, n->op, n->in[0], n->in[1], n->in[2], n->value};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = (hash ^ hash >> 29 ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return &g->buckets[(hash >> 32) % g->bucket_count];
}

static bool are_alike(const node *a, const node *b)
{
    return a->kind == b->kind && a->op == b->op && a->value == b->value && a->bytes == b->bytes &&
           memcmp(a->in, b->in, sizeof a->in) == 0;
}

static bool may_be_instruction(const graph *g, const node *n)
{
    if (n->kind != NODE_COMPUTE)
        return n->kind >= NODE_STORE || n->kind == NODE_LOAD || n->kind == NODE_BUILTIN;
    const bool is_offset = (n->op == OP_ADD || n->op == OP_ADD_64) && is_constant(g, n->in[1]);
    return !is_offset && n->op != OP_WIDEN && n->op != OP_NARROW;
}

static ref add_at(graph *g, node made, uint32_t home)
{
    made.origin = g->at;
    made.home = home;
    made.is_hoisted = home + 1 < g->copies.count && made.kind != NODE_INPUT;
    g->size += !made.is_hoisted && may_be_instruction(g, &made);
    g->effort++;
    if (made.kind > NODE_STORE || made.kind == NODE_CARRIED)
        g->last_fork = g->nodes.count;
    if (g->nodes.count < g->most_nodes) {
        g->nodes.items[g->nodes.count++] = made;
    } else {
        LIST_APPEND(g->pool, g->nodes, made);
        g->most_nodes = g->nodes.count;
    }
    return (ref)(g->nodes.count - 1);
}

ref graph_add(graph *g, node made)
{
    return add_at(g, made, g->copies.count > 0 ? (uint32_t)g->copies.count - 1 : 0);
}

unsigned graph_level(const graph *g, ref r)
{
    unsigned level = g->loop_count;
    while (level > 0 && node_at(g, r)->home < g->loops[level - 1].first)
        level--;
    return level;
}

bool graph_dominates(const graph *g, uint32_t copy)
{
    const uint32_t depth = g->copies.items[copy].depth;
    return depth < g->dominators.count && g->dominators.items[depth] == copy;
}

static uint32_t home_for(const graph *g, const node *n)
{
    if (n->kind == NODE_CONSTANT || n->kind == NODE_INPUT)
        return 0;
    unsigned level = 0;
    for (size_t i = 0; i < COUNT_OF(n->in); i++)
        if (graph_level(g, n->in[i]) > level)
            level = graph_level(g, n->in[i]);
    return level < g->loop_count ? g->loops[level].before : (uint32_t)g->copies.count - 1;
}

ref graph_share(graph *g, node made)
{
    ref *bucket = bucket_of(g, &made);
    ref found = *bucket;
    for (int tries = 0; found && tries < LONGEST_SEARCH; tries++) {
        if (are_alike(node_at(g, found), &made) && graph_dominates(g, node_at(g, found)->home))
            return found;
        found = node_at(g, found)->next_alike;
    }
    if (made.kind >= NODE_COMPUTE && made.kind <= NODE_PART)
        made.is_known = node_at(g, made.in[0])->is_known && node_at(g, made.in[1])->is_known &&
                        node_at(g, made.in[2])->is_known;
    made.next_alike = *bucket;
    *bucket = add_at(g, made, home_for(g, &made));
    return *bucket;
}

void graph_cut_back(graph *g, size_t node_count)
{
    while (g->nodes.count > node_count) {
        const node *last = &g->nodes.items[--g->nodes.count];
        if (*bucket_of(g, last) == g->nodes.count)
            *bucket_of(g, last) = last->next_alike;
    }
}

ref graph_constant(graph *g, uint64_t value)
{
    if (value == 0)
        return 0;
    return graph_share(g, (node){.kind = NODE_CONSTANT,
                                 .value = value,
                                 .is_natural = value <= INT32_MAX,
                                 .is_truth = value == 1,
                                 .is_known = true});
}

ref graph_part(graph *g, ref whole, unsigned index, bool is_wide)
{
    return graph_share(
        g, (node){.kind = NODE_PART, .in = {whole}, .value = index, .words = is_wide ? 2 : 1});
}

ref graph_pair(graph *g, ref first, ref second)
{
    return graph_share(g, (node){.kind = NODE_TUPLE, .in = {first, second}});
}

ref graph_gather(graph *g, const reg *registers, size_t count)
{
    ref all = count > 0 ? state_read(g, registers[0]) : 0;
    for (size_t i = 1; i < count; i++)
        all = graph_pair(g, all, state_read(g, registers[i]));
    return all;
}
