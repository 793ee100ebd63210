// The optimiser's picture of a kernel: a graph in which each value is made once.
//
// The code is walked as a compiler would lay it out, with loops unrolled. Each time the walk passes
// a block it makes a *copy* of it, and each node has its home in one copy.
#ifndef SIMULATOR_COST_OPTIMISER_GRAPH_H
#define SIMULATOR_COST_OPTIMISER_GRAPH_H

#include "simulator/cost/optimiser.h"
#include "simulator/run/execute.h"

typedef uint32_t ref; // a node's number. Node 0 is the constant 0, and stands for "none" too.

typedef enum {
    NODE_CONSTANT,
    NODE_INPUT,
    NODE_COMPUTE,
    NODE_RECIPROCAL, // the part of a division that needs only the divisor
    NODE_BUILTIN,
    NODE_TUPLE,   // gathers operands for a node that has more than three
    NODE_PART,    // one of a node's results
    NODE_LOAD,    // an address's base, and the last store and barrier that might change the cell
    NODE_MERGE,   // either of two values, where paths meet
    NODE_CARRIED, // the value before a loop, or that from its last turn
    // These stay even if nothing uses them.
    NODE_STORE, // an address's base, the value, and the store before it
    NODE_EFFECT,
    NODE_BARRIER,
    NODE_BRANCH
} node_kind;

typedef struct {
    node_kind kind;
    operation op;
    ref in[3];
    uint64_t value; // a constant, an address's offset, or the number of a part, input or function
    uint32_t bytes; // of an access
    uint32_t origin, home; // an instruction and a copy
    uint32_t decided_in;   // the last copy that a branch on it led to
    ref next_alike;        // in its bucket
    uint8_t words;         // the registers that it takes
    bool is_truth;
    bool is_natural; // it is not below 0, even if read with a sign
    bool is_known;   // the compiler works it out, though this analysis does not
    bool is_awaited; // it comes from memory
    bool is_local;   // an access to local memory, or a pointer of 32 bits into it
    bool leaves_loop;
    bool is_hoisted; // out of a loop

    // Found once the graph is whole.
    uint32_t uses, fused_uses;
    bool is_live, has_absorbed;
    bool
        is_absorbed; // it is fused, a store that another covers, or a branch that became a predicate
} node;

typedef struct {
    uint32_t block;
    uint32_t dominator, depth; // the nearest copy that every path to it passes, and how many do
    uint32_t loop_end;         // if it heads a loop that stays: the first copy after that
    uint32_t issued_in;        // itself, or the copy whose branch became its predicate
    ref test;                  // whose branch alone leads here, or 0
    bool test_holds;
    bool is_meeting; // of several paths
    bool is_predicated;
} block_copy;

// What each variable holds, as a tree whose unchanged branches are shared between paths.
typedef struct state state;

enum { DEEPEST_LOOP = 24, UNKNOWN_OBJECT = MOST_OBJECTS + 1 };

typedef struct {
    uint32_t before, first; // copies
} open_loop;

typedef struct {
    uint32_t first_cell, cell_count, cell_bytes; // of a private array that may fit in registers
    uint32_t last_store;                         // a cell, shared with objects that it may overlap
} object_cells;

typedef struct {
    pool *pool;
    const sim_kernel *kernel;
    const code *code;
    bool *is_in_memory; // for each variable
    bool has_spilled;   // this walk has changed that
    bool has_spilled_all;
    size_t effort, most_effort;
    bool is_too_hard; // so nothing is taken to be dead

    LIST_OF(node) nodes;
    size_t most_nodes; // that the list has held, and so has room for
    ref *buckets;
    size_t bucket_count;
    size_t size;   // the nodes that may become instructions
    lanes *folded; // four, for working out constants

    LIST_OF(block_copy) copies;
    LIST_OF(uint32_t) dominators; // of the current copy, by depth
    open_loop loops[DEEPEST_LOOP];
    unsigned loop_count;
    uint32_t at; // the current instruction

    // Cells are the registers that outlive a block, and then those of memory.
    state *state;
    unsigned state_levels;
    uint32_t stamp; // only a branch of the tree with this stamp may change in place
    ref *temporaries;
    const input **inputs;   // for each register, or NULL
    uint32_t (*touched)[2]; // for each instruction, the objects of its first two operands
    object_cells *objects;
    size_t *last_reads; // for each cell that holds a store: the nodes made when that was last read
    size_t last_fork;   // likewise, at the last branch or effect
    uint32_t first_order_cell, cell_count; // from the first on, cells hold stores and barriers
} graph;

static inline node *node_at(const graph *g, ref r)
{
    return &g->nodes.items[r];
}

static inline bool is_constant(const graph *g, ref r)
{
    return node_at(g, r)->kind == NODE_CONSTANT;
}

static inline bool is_operation(const graph *g, ref r, operation op)
{
    return node_at(g, r)->kind == NODE_COMPUTE && node_at(g, r)->op == op;
}

static inline bool is_power_of_two(uint64_t n)
{
    return n != 0 && (n & (n - 1)) == 0;
}

// optimiser_nodes.c
ref graph_add(graph *g, node made);   // in the current copy
ref graph_share(graph *g, node made); // an equal node, or a new one outside all the loops it can be
void graph_cut_back(graph *g, size_t node_count);
ref graph_constant(graph *g, uint64_t value);
ref graph_part(graph *g, ref whole, unsigned index, bool is_wide);
ref graph_gather(graph *g, const reg *registers, size_t count);
ref graph_pair(graph *g, ref first, ref second);
unsigned graph_level(const graph *g, ref r); // in how many of the open loops it varies
bool graph_dominates(const graph *g, uint32_t copy);

// optimiser_state.c
void state_begin(graph *g);
ref state_cell(const graph *g, uint32_t cell);
void state_set_cell(graph *g, uint32_t cell, ref value);
ref state_read(graph *g, reg r);
void state_write(graph *g, reg r, ref value);
state *state_merge(graph *g, state *a, state *b);

// optimiser_algebra.c
typedef struct {
    ref base;
    uint64_t offset;
} sum;

sum algebra_split(const graph *g, ref r);
ref algebra_compute(graph *g, operation op, ref a, ref b, ref c);

// optimiser_memory.c
typedef void cell_visitor(graph *g, uint32_t first, uint32_t count);

void objects_survey(graph *g);
void objects_fill_arguments(graph *g);
void objects_spill_all(graph *g); // gives up keeping private arrays in registers
void objects_access(graph *g, const instruction *in);
void objects_each_written(graph *g, uint32_t index, cell_visitor *visit);

// optimiser_loops.c
uint32_t *loop_find_ends(pool *p, const code *c); // for each block that heads a loop, its last
cell_visitor loop_carry;
bool loop_tests_counter(const graph *g, const node *test);

// optimiser_walk.c
void graph_build(graph *g);

// optimiser_prices.c
typedef struct {
    double plain, slow, latency;
} price;

uint64_t price_key_of_builtin(const instruction *in);
price price_of(const graph *g, const node *n);

// optimiser_select.c: finds what is live, fused and predicated. Returns the live nodes in
// the order of their homes, and each copy's stretch of code without a branch or a barrier.
typedef struct {
    LIST_OF(ref) order;
    uint32_t *stretch_of;
} selection;

selection graph_select(graph *g);

#endif
