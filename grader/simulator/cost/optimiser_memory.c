// Follows accesses to memory: which object each touches, which loads give a value that is already
// at hand, and which private arrays can live in registers.
#include <string.h>

#include "simulator/cost/optimiser_graph.h"

enum {
    LARGEST_IN_REGISTERS = 768, // bytes of one array: most of a work-item's 255 registers
    MOST_STORES_PASSED = 16
};

// The first cells that hold an order: the last barrier, the last store of all, and the last stores
// through global and local parameters, which may overlap.
enum { LAST_BARRIER, LAST_STORE, LAST_GLOBAL_STORE, LAST_LOCAL_STORE, SHARED_ORDERS };

static bool is_object(const graph *g, uint32_t number)
{
    return number > 0 && number < g->code->variables.count;
}

static bool is_in_registers(const graph *g, uint32_t number)
{
    return is_object(g, number) && !g->is_in_memory[number];
}

static void spill(graph *g, uint32_t number)
{
    if (is_in_registers(g, number))
        g->is_in_memory[number] = g->has_spilled = true;
}

void objects_spill_all(graph *g)
{
    for (uint32_t i = 1; !g->has_spilled_all && i < g->code->variables.count; i++)
        spill(g, i);
    g->has_spilled_all = true;
}

// A pointer is taken to hold what the code above last gave it, which is at least in the right space.
static void follow_pointers(graph *g, uint32_t index, uint32_t *points_to)
{
    const instruction *in = &g->code->instructions.items[index];
    for (unsigned k = 0; k < 2 && k < in->operand_count; k++)
        g->touched[index][k] = points_to[in->operands[k]];
    for (unsigned k = 1; in->kind == DO_STORE && k < in->operand_count; k++)
        spill(g, points_to[in->operands[k]]);
    uint32_t found = 0;
    if (in->kind == DO_COMPUTE && operation_is_wide(in->compute.op))
        for (unsigned k = 0; k < (in->compute.op >= OP_INDEX ? 1U : 3U) && !found; k++)
            found = points_to[in->operands[k]];
    for (unsigned k = 0; k < in->result_count; k++)
        points_to[in->results[k]] = found;
}

static void find_objects(graph *g)
{
    const code *c = g->code;
    uint32_t *points_to = pool_alloc(g->pool, c->registers.count * sizeof *points_to);
    LIST_EACH(const input, in, c->inputs) {
        const uint32_t number = (uint32_t)(in->value >> OFFSET_BITS);
        if (in->kind == INPUT_POINTER)
            points_to[in->reg] = in->index + 1;
        else if (in->kind == INPUT_CONSTANT && is_object(g, number))
            points_to[in->reg] = number;
    }
    g->touched = pool_alloc(g->pool, c->instructions.count * sizeof *g->touched);
    for (uint32_t i = 0; i < c->instructions.count; i++)
        follow_pointers(g, i, points_to);
}

static bool is_restricted(const graph *g, uint32_t number)
{
    const char *all = g->kernel->parameters.items[number - 1].qualifiers;
    return all && strstr(all, "restrict");
}

static void give_orders(graph *g)
{
    g->first_order_cell = g->cell_count;
    g->cell_count += SHARED_ORDERS;
    for (uint32_t i = 1; i < g->code->variables.count; i++) {
        const sim_space space = g->code->variables.items[i].space;
        const bool is_parameter = i <= g->kernel->parameters.count;
        object_cells *o = &g->objects[i];
        if (is_parameter && (space == SPACE_GLOBAL || space == SPACE_LOCAL) && !is_restricted(g, i))
            o->last_store =
                g->first_order_cell + (space == SPACE_LOCAL ? LAST_LOCAL_STORE : LAST_GLOBAL_STORE);
        else
            o->last_store = g->cell_count++;
    }
}

void objects_survey(graph *g)
{
    const code *c = g->code;
    find_objects(g);
    g->objects = pool_alloc(g->pool, c->variables.count * sizeof *g->objects);
    for (uint32_t i = 0; i < c->instructions.count; i++) {
        const instruction *in = &c->instructions.items[i];
        if ((in->kind != DO_LOAD && in->kind != DO_STORE) || !is_object(g, g->touched[i][0]))
            continue;
        uint32_t *bytes = &g->objects[g->touched[i][0]].cell_bytes;
        if (*bytes == 0 || in->memory.part_bytes < *bytes)
            *bytes = in->memory.part_bytes;
    }
    g->cell_count = c->first_temporary;
    for (uint32_t i = 1; i < c->variables.count; i++) {
        object_cells *o = &g->objects[i];
        if (c->variables.items[i].size > LARGEST_IN_REGISTERS)
            spill(g, i);
        if (!is_in_registers(g, i))
            continue;
        o->cell_bytes = o->cell_bytes ? o->cell_bytes : sizeof(uint32_t);
        o->first_cell = g->cell_count;
        o->cell_count = (uint32_t)c->variables.items[i].size / o->cell_bytes + 1;
        g->cell_count += o->cell_count;
    }
    give_orders(g);
    g->last_reads = pool_alloc(g->pool, (g->cell_count - g->first_order_cell) * sizeof(size_t));
}

void objects_fill_arguments(graph *g)
{
    for (uint32_t i = 1; i <= g->kernel->parameters.count; i++) {
        const object_cells *o = &g->objects[i];
        for (uint32_t cell = o->first_cell; cell < o->first_cell + o->cell_count; cell++)
            state_set_cell(g, cell,
                           graph_add(g, (node){.kind = NODE_INPUT, .bytes = INPUT_ARGUMENT}));
    }
}

typedef struct {
    uint32_t object;
    sum address;
} place;

static bool is_in_space(const graph *g, place at, sim_space space)
{
    return is_object(g, at.object) && g->code->variables.items[at.object].space == space;
}

static place place_of(graph *g, const instruction *in, unsigned operand)
{
    const place at = {g->touched[g->at][operand],
                      algebra_split(g, state_read(g, in->operands[operand]))};
    if (at.address.base)
        spill(g, at.object);
    // A pointer that is chosen as the kernel runs may be to any private array.
    const uint64_t nearest = (at.address.offset + pointer_to(1) / 2) >> OFFSET_BITS;
    if (is_in_space(g, at, SPACE_PRIVATE) && nearest != at.object)
        objects_spill_all(g);
    return at;
}

// The last cell takes all that is out of range.
static uint32_t cell_at(const graph *g, place at, uint64_t offset)
{
    const object_cells *o = &g->objects[at.object];
    const uint64_t index = (at.address.offset + offset - pointer_to(at.object)) / o->cell_bytes;
    return o->first_cell + (index < o->cell_count ? (uint32_t)index : o->cell_count - 1);
}

static bool needs_no_access(const graph *g, place at)
{
    if (is_in_registers(g, at.object))
        return true;
    return is_in_space(g, at, SPACE_CONSTANT) && !at.address.base &&
           g->code->variables.items[at.object].initial;
}

static ref value_without_access(graph *g, place at, uint64_t offset, size_t bytes)
{
    if (is_in_registers(g, at.object))
        return state_cell(g, cell_at(g, at, offset));
    const variable *v = &g->code->variables.items[at.object];
    uint64_t bits = 0;
    offset += at.address.offset - pointer_to(at.object);
    if (offset < v->size && bytes <= v->size - offset && bytes <= sizeof bits)
        memcpy(&bits, v->initial + offset, bytes);
    return graph_constant(g, bits);
}

static uint32_t order_cell(const graph *g, uint32_t number)
{
    return is_object(g, number) ? g->objects[number].last_store : g->first_order_cell + LAST_STORE;
}

// A store to an object that is not known may change any other, as a barrier may.
static uint32_t changed_cell(const graph *g, uint32_t number)
{
    return is_object(g, number) ? order_cell(g, number) : g->first_order_cell + LAST_BARRIER;
}

static void note_store(graph *g, uint32_t number, ref store)
{
    state_set_cell(g, changed_cell(g, number), store);
    state_set_cell(g, g->first_order_cell + LAST_STORE, store);
}

// The last store that may overlap the bytes.
static ref store_before(const graph *g, place at, uint32_t bytes)
{
    ref last = state_cell(g, order_cell(g, at.object));
    for (int passed = 0; is_object(g, at.object) && passed < MOST_STORES_PASSED; passed++) {
        const node *store = node_at(g, last);
        if (store->kind != NODE_STORE || store->in[0] != at.address.base ||
            at.address.offset - store->value < store->bytes ||
            store->value - at.address.offset < bytes)
            break;
        last = store->in[2];
    }
    return last;
}

static size_t *last_read_of(const graph *g, uint32_t number)
{
    return &g->last_reads[order_cell(g, number) - g->first_order_cell];
}

static bool is_store_to(const node *n, place at, uint32_t bytes)
{
    return n->kind == NODE_STORE && n->in[0] == at.address.base && n->value == at.address.offset &&
           n->bytes == bytes;
}

static ref load_from_memory(graph *g, const instruction *in, place at)
{
    const uint32_t bytes = (uint32_t)in->memory.part_bytes * in->result_count;
    const bool is_shared =
        !is_in_space(g, at, SPACE_CONSTANT) && !is_in_space(g, at, SPACE_PRIVATE);
    const ref barrier = is_shared ? state_cell(g, g->first_order_cell + LAST_BARRIER) : 0;
    const ref last = store_before(g, at, bytes);
    const node made = {.kind = NODE_LOAD,
                       .in = {at.address.base, last, barrier},
                       .value = at.address.offset,
                       .bytes = bytes,
                       .is_awaited = true,
                       .is_local = is_in_space(g, at, SPACE_LOCAL)};
    if (in->memory.is_volatile)
        return graph_add(g, made);
    const node *store = node_at(g, last);
    const bool is_just_stored = is_store_to(store, at, bytes) && last > barrier &&
                                in->result_count == 1 &&
                                node_at(g, store->in[1])->kind != NODE_TUPLE;
    return is_just_stored ? last : graph_share(g, made);
}

static void write_parts(graph *g, const instruction *in, ref whole)
{
    for (unsigned k = 0; k < in->result_count; k++)
        state_write(g, in->results[k],
                    graph_part(g, whole, k, g->code->registers.items[in->results[k]].is_wide));
}

static void load(graph *g, const instruction *in)
{
    const place at = place_of(g, in, 0);
    const size_t bytes = in->memory.part_bytes;
    if (needs_no_access(g, at)) {
        for (unsigned k = 0; k < in->result_count; k++)
            state_write(g, in->results[k], value_without_access(g, at, k * bytes, bytes));
        return;
    }
    const ref found = load_from_memory(g, in, at);
    if (node_at(g, found)->kind == NODE_STORE) {
        state_write(g, in->results[0], node_at(g, found)->in[1]);
        return;
    }
    *last_read_of(g, at.object) = g->nodes.count;
    write_parts(g, in, found);
}

// A store is dead if another covers it before anything can have read it.
static void cover_store(graph *g, place at, uint32_t bytes)
{
    const ref last = store_before(g, at, bytes);
    if (is_store_to(node_at(g, last), at, bytes) && last > g->last_fork &&
        last >= *last_read_of(g, at.object) && last >= *last_read_of(g, UNKNOWN_OBJECT))
        node_at(g, last)->is_absorbed = true;
}

static void store(graph *g, const instruction *in)
{
    const place at = place_of(g, in, 0);
    const unsigned count = in->operand_count - 1U;
    if (is_in_registers(g, at.object)) {
        for (unsigned k = 0; k < count; k++)
            if (in->memory.used_parts >> k & 1)
                state_set_cell(g, cell_at(g, at, (uint64_t)k * in->memory.part_bytes),
                               state_read(g, in->operands[1 + k]));
        return;
    }
    if (!in->memory.is_volatile && in->memory.used_parts == (1U << count) - 1)
        cover_store(g, at, count * in->memory.part_bytes);
    const ref value = graph_gather(g, in->operands + 1, count);
    const node made = {.kind = NODE_STORE,
                       .in = {at.address.base, value, state_cell(g, order_cell(g, at.object))},
                       .value = at.address.offset,
                       .bytes = count * in->memory.part_bytes};
    note_store(g, at.object, graph_add(g, made));
}

static void copy(graph *g, const instruction *in)
{
    const place to = place_of(g, in, 0), from = place_of(g, in, 1);
    const node size = *node_at(g, state_read(g, in->operands[2]));
    if (size.kind != NODE_CONSTANT || size.value > LARGEST_IN_REGISTERS) {
        spill(g, to.object);
        spill(g, from.object);
    }
    const bool fills_registers = is_in_registers(g, to.object);
    const bool reads_memory = !needs_no_access(g, from);
    ref made = 0;
    if (reads_memory || !fills_registers) {
        ref values = state_cell(g, order_cell(g, from.object));
        for (uint64_t at = 0; is_in_registers(g, from.object) && at < size.value;
             at += g->objects[from.object].cell_bytes)
            values = graph_pair(g, values, state_cell(g, cell_at(g, from, at)));
        made = graph_add(g, (node){.kind = NODE_EFFECT,
                                   .in = {to.address.base, from.address.base, values},
                                   .is_awaited = reads_memory,
                                   .is_local = is_in_space(g, from, SPACE_LOCAL)});
    }
    if (!fills_registers) {
        note_store(g, to.object, made);
        return;
    }
    const uint32_t step = g->objects[to.object].cell_bytes;
    for (uint32_t at = 0; at < size.value; at += step)
        state_set_cell(g, cell_at(g, to, at),
                       reads_memory ? graph_part(g, made, at, step > sizeof(uint32_t))
                                    : value_without_access(g, from, at, step));
}

static void atomic(graph *g, const instruction *in)
{
    const place at = place_of(g, in, 0);
    const ref values = graph_gather(g, in->operands + 1, in->operand_count - 1U);
    const ref made = graph_add(g, (node){.kind = NODE_EFFECT,
                                         .in = {at.address.base, values},
                                         .is_awaited = in->memory.is_result_used,
                                         .is_local = is_in_space(g, at, SPACE_LOCAL)});
    note_store(g, at.object, made);
    write_parts(g, in, made);
}

static bool orders_memory(const instruction *in)
{
    return in->kind == DO_BARRIER || in->kind == DO_WAIT || in->kind == DO_FENCE;
}

static void other_effect(graph *g, const instruction *in)
{
    const ref values = graph_gather(g, in->operands, in->operand_count);
    const ref made =
        graph_add(g, (node){.kind = orders_memory(in) ? NODE_BARRIER : NODE_EFFECT,
                            .in = {values},
                            .is_awaited = in->kind == DO_READ_IMAGE || in->kind == DO_WAIT});
    if (orders_memory(in))
        note_store(g, UNKNOWN_OBJECT, made);
    write_parts(g, in, made);
}

void objects_access(graph *g, const instruction *in)
{
    if (in->kind == DO_LOAD)
        load(g, in);
    else if (in->kind == DO_STORE)
        store(g, in);
    else if (in->kind == DO_COPY)
        copy(g, in);
    else if (in->kind == DO_ATOMIC)
        atomic(g, in);
    else
        other_effect(g, in);
}

void objects_each_written(graph *g, uint32_t index, cell_visitor *visit)
{
    const instruction *in = &g->code->instructions.items[index];
    if (in->kind != DO_STORE && in->kind != DO_COPY && in->kind != DO_ATOMIC && !orders_memory(in))
        return;
    const uint32_t number = orders_memory(in) ? UNKNOWN_OBJECT : g->touched[index][0];
    if (is_in_registers(g, number)) {
        visit(g, g->objects[number].first_cell, g->objects[number].cell_count);
        return;
    }
    visit(g, changed_cell(g, number), 1);
    visit(g, g->first_order_cell + LAST_STORE, 1);
}
