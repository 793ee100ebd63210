// Translates variables, addresses, loads, stores, atomic operations and what orders them.
#include <string.h>

#include "simulator/load/translate.h"

enum { LARGEST_ALIGNMENT = 128 };

static bool is_shared(const value *pointer)
{
    return pointer->type->space != SPACE_PRIVATE;
}

// Each call of a function starts its variables unset, in the same place as the last call's.
static void declare(translation *t, statement s)
{
    const uint32_t id = s[2];
    const definition *d = module_find(t->m, id);
    const type *pointer_type = type_by_id(t->m, s[1]);
    const type *content = type_pointed_to(t->m, pointer_type);
    if (pointer_type->space != SPACE_PRIVATE || length_of(s) != 4)
        refuse_statement(t, s);
    value **home = &t->unit->homes[id];
    if (!*home && (d->escapes || !type_fits_registers(content))) {
        *home = new_object(t, pointer_type, d);
    } else if (!*home) {
        *home = new_fresh_value(t, content);
        (*home)->kind = VALUE_VARIABLE;
        // The compiler keeps a function's result in a variable of this name.
        const char *name = !d->name                        ? "a temporary"
                           : text_equal(d->name, "retval") ? "the function's result"
                                                           : d->name;
        for (size_t i = 0; i < (*home)->count; i++)
            t->code->registers.items[(*home)->parts[i]].variable = name;
    }
    const value *v = *home;
    define_value(t, id, v);
    if (v->kind == VALUE_PLAIN)
        emit(t, DO_FORGET, NULL, 0, NULL, 0)->variable =
            (uint32_t)(t->facts.items[v->parts[0]].constant >> OFFSET_BITS);
    for (size_t i = 0; v->kind == VALUE_VARIABLE && i < v->count; i++)
        emit(t, DO_FORGET, &v->parts[i], 1, NULL, 0)->forgotten_bytes =
            (uint32_t)type_scalar(content)->size;
}

reg index_pointer(translation *t, reg pointer, reg index, unsigned index_bits, size_t step)
{
    const fact known = t->facts.items[index];
    if (known.is_constant && known.constant == 0)
        return pointer;
    const reg size = constant(t, step, false);
    if (index_bits < 64)
        return compute(t, OP_INDEX_SIGNED, pointer, sign_extend(t, index, index_bits), size);
    if (known.narrow != ZERO)
        return compute(t, known.is_narrow_signed ? OP_INDEX_SIGNED : OP_INDEX, pointer,
                       known.narrow, size);
    return compute(t, OP_INDEX_64, pointer, index, size);
}

// The compiler names the address of a member after it, with a number to make that unique.
static const char *member_name(const translation *t, uint32_t id)
{
    const char *given = module_find(t->m, id)->name;
    const char *best = "";
    for (size_t i = 0; given && i < t->m->member_names.count; i++) {
        const char *name = t->m->member_names.items[i];
        const size_t length = strlen(name);
        if (length > strlen(best) && text_starts(given, name) &&
            given[length + strspn(given + length, "0123456789")] == '\0')
            best = name;
    }
    return best;
}

// An array of one element at the end of a struct is C's old way to write one of any length.
static void add_guard(translation *t, value *pointer, const type *array, reg index)
{
    const fact known = t->facts.items[index];
    if ((known.is_constant && known.constant < array->count) || pointer->is_whole_variable ||
        pointer->guard_count == MOST_GUARDS || (pointer->member && array->count <= 1))
        return;
    const bool is_signed = known.narrow == ZERO || known.is_narrow_signed;
    pointer->guards[pointer->guard_count++] =
        (guard){known.narrow != ZERO ? known.narrow : index,
                is_signed ? OP_OUTSIDE_SIGNED : OP_OUTSIDE, array->count, pointer->member};
}

static const type *step_into(translation *t, statement s, value *pointer, const type *at,
                             const value *index)
{
    const reg number = part_of(t, index, 0);
    uint64_t offset = 0;
    const bool is_struct = at->kind == TYPE_STRUCT;
    const type *inner =
        type_step(t->m, at, is_struct ? t->facts.items[number].constant : 0, &offset);
    if (at->kind == TYPE_ARRAY)
        add_guard(t, pointer, at, number);
    pointer->member = is_struct ? member_name(t, s[2]) : NULL;
    pointer->is_whole_variable = false;
    pointer->parts[0] = is_struct
                            ? index_pointer(t, pointer->parts[0], constant(t, offset, true), 64, 1)
                            : index_pointer(t, pointer->parts[0], number,
                                            type_as_number(t->m, index->type).bits, inner->size);
    return inner;
}

// Some translators read one dimension of an id through its address.
static void address_in_grid(translation *t, statement s, const value *base)
{
    value *v = new_value(t, type_scalar(base->type));
    v->kind = VALUE_GRID_VARIABLE;
    v->parts[0] = pick_part(t, base->parts, base->count, scalar_operand(t, s, length_of(s) - 1),
                            base->beyond);
    define_value(t, s[2], v);
}

static void address(translation *t, statement s, bool starts_with_element)
{
    const value *base = value_of(t, module_word(t->m, s, 3));
    if (base->kind == VALUE_GRID_VARIABLE) {
        address_in_grid(t, s, base);
        return;
    }
    const type *at = type_pointed_to(t->m, operand(t, s, 3)->type);
    value *result = result_of(t, s);
    type_pointed_to(t->m, result->type);
    value pointer = *base;
    pointer.type = result->type;
    pointer.parts = result->parts;
    pointer.parts[0] = base->parts[0];
    if (starts_with_element) {
        const value *index = operand(t, s, 4);
        const reg moved = index_pointer(t, base->parts[0], part_of(t, index, 0),
                                        type_as_number(t->m, index->type).bits, at->size);
        // Arithmetic on a pointer may walk through a whole array, as in (&tile[0][0])[i].
        if (moved != base->parts[0])
            pointer = (value){.type = result->type, .count = 1, .parts = result->parts};
        pointer.parts[0] = moved;
    }
    for (unsigned i = starts_with_element ? 5 : 4; i < length_of(s); i++)
        at = step_into(t, s, &pointer, at, operand(t, s, i));
    *result = pointer;
}

// The pointer's register, once its indices have been checked.
static reg use_pointer(translation *t, const value *pointer, access_kind kind)
{
    type_pointed_to(t->m, pointer->type);
    for (unsigned i = 0; i < pointer->guard_count; i++) {
        const guard *g = &pointer->guards[i];
        instruction *made = check(t, g->test, g->index,
                                  constant(t, g->length, is_wide(t, g->index)), pointer->parts[0]);
        made->compute.member = g->member;
        made->compute.use = kind;
    }
    return pointer->parts[0];
}

static void describe_access(instruction *in, const type *of, size_t alignment, unsigned used)
{
    in->memory.part_bytes = (uint8_t)type_scalar(of)->size;
    in->memory.used_parts = (uint16_t)used;
    alignment = alignment < of->size ? alignment : of->size;
    const bool is_sound = alignment > 0 && (alignment & (alignment - 1)) == 0;
    in->memory.alignment = is_sound && alignment <= LARGEST_ALIGNMENT ? (uint8_t)alignment : 1;
}

// A struct or an array as a value goes one scalar at a time.
static void move_scalars(translation *t, reg pointer, const value *whole, bool stores)
{
    for (size_t i = 0; i < whole->count; i++) {
        size_t offset = 0;
        value part = {type_part(whole->type, i, &offset), 1, .parts = &whole->parts[i]};
        const reg at = index_pointer(t, pointer, constant(t, offset, true), 64, 1);
        if (stores)
            store_parts(t, at, &part, 1);
        else
            load_parts(t, at, &part, 1);
    }
}

void load_parts(translation *t, reg pointer, value *into, size_t alignment)
{
    if (!type_fits_registers(into->type)) {
        move_scalars(t, pointer, into, false);
        return;
    }
    for (size_t i = 0; i < into->count; i++) {
        into->parts[i] = new_register(t, type_scalar(into->type)->size == sizeof(uint64_t));
        t->facts.items[into->parts[i]].load = t->code->instructions.count + 1;
    }
    describe_access(emit(t, DO_LOAD, into->parts, into->count, &pointer, 1), into->type, alignment,
                    (1U << into->count) - 1);
}

// `v[i].y = 1` loads the vector, changes a part and stores it all. Returns that load, if the part
// is one that would only be put back.
static instruction *load_put_back(const translation *t, reg pointer, const value *from, size_t part)
{
    const size_t number = t->facts.items[from->parts[part]].load;
    if (number <= t->last_write)
        return NULL;
    instruction *load = &t->code->instructions.items[number - 1];
    return load->operands[0] == pointer && load->result_count == from->count &&
                   load->results[part] == from->parts[part]
               ? load
               : NULL;
}

void store_parts(translation *t, reg pointer, const value *from, size_t alignment)
{
    if (!type_fits_registers(from->type)) {
        move_scalars(t, pointer, from, true);
        return;
    }
    reg operands[1 + MOST_PARTS] = {pointer};
    unsigned changed = 0;
    for (size_t i = 0; i < from->count; i++)
        changed |= load_put_back(t, pointer, from, i) ? 0 : 1U << i;
    if (changed == 0)
        changed = (1U << from->count) - 1;
    for (size_t i = 0; i < from->count; i++) {
        if (changed >> i & 1)
            operands[1 + i] = from->parts[i];
        else
            load_put_back(t, pointer, from, i)->memory.is_for_update = true;
    }
    describe_access(emit(t, DO_STORE, NULL, 0, operands, 1 + from->count), from->type, alignment,
                    changed);
}

static size_t alignment_in(statement s, unsigned mask_word)
{
    return length_of(s) > mask_word + 1 && (s[mask_word] & SpvMemoryAccessAlignedMask)
               ? s[mask_word + 1]
               : 1;
}

// Marks the accesses that the statement has made, from the instruction `first` on.
static void mark_volatile(translation *t, statement s, unsigned mask_word, size_t first)
{
    if (length_of(s) <= mask_word || !(s[mask_word] & SpvMemoryAccessVolatileMask))
        return;
    for (size_t i = first; i < t->code->instructions.count; i++) {
        instruction *in = &t->code->instructions.items[i];
        if (in->kind == DO_LOAD || in->kind == DO_STORE)
            in->memory.is_volatile = true;
    }
}

static void load(translation *t, statement s)
{
    const value *from = value_of(t, module_word(t->m, s, 3));
    value *result = result_of(t, s);
    if (from->kind == VALUE_PLAIN) {
        const size_t first = t->code->instructions.count;
        load_parts(t, use_pointer(t, from, ACCESS_READ), result, alignment_in(s, 4));
        mark_volatile(t, s, 4, first);
        charge_for(t, is_shared(from));
        return;
    }
    result->beyond = from->beyond;
    for (size_t i = 0; i < result->count && i < from->count; i++)
        result->parts[i] =
            from->kind == VALUE_GRID_VARIABLE ? from->parts[i] : copy_of(t, from->parts[i]);
}

static void store(translation *t, statement s)
{
    const value *to = value_of(t, module_word(t->m, s, 1));
    const value *from = operand(t, s, 2);
    if (to->kind == VALUE_VARIABLE) {
        for (size_t i = 0; i < to->count && i < from->count; i++)
            move(t, to->parts[i], from->parts[i]);
        return;
    }
    const reg pointer = use_pointer(t, operand(t, s, 1), ACCESS_WRITE);
    bool is_update = false;
    for (size_t i = 0; from->type->kind == TYPE_VECTOR && i < from->count; i++)
        is_update = is_update || load_put_back(t, pointer, from, i);
    const size_t first = t->code->instructions.count;
    store_parts(t, pointer, from, alignment_in(s, 3));
    mark_volatile(t, s, 3, first);
    // The load before an update has been charged, and a GPU would not make it.
    charge_for(t, is_shared(to) && !is_update);
}

void copy_memory(translation *t, reg to, reg from, reg size)
{
    emit(t, DO_COPY, NULL, 0, (reg[]){to, from, size}, 3);
}

static void copy(translation *t, statement s)
{
    const value *to = operand(t, s, 1);
    const value *from = operand(t, s, 2);
    const reg size = opcode_of(s) == SpvOpCopyMemorySized
                         ? scalar_operand(t, s, 3)
                         : constant(t, type_pointed_to(t->m, to->type)->size, true);
    const reg source = use_pointer(t, from, ACCESS_READ);
    copy_memory(t, use_pointer(t, to, ACCESS_WRITE), source, size);
    charge_for(t, is_shared(to) || is_shared(from));
}

static bool atomic(translation *t, statement s)
{
    static const struct {
        SpvOp opcode;
        atomic_kind kind;
        bool is_signed;
        unsigned value_word; // 0 for the value 1
    } rules[] = {
        {SpvOpAtomicIIncrement, ATOMIC_ADD, false, 0},
        {SpvOpAtomicIDecrement, ATOMIC_SUBTRACT, false, 0},
        {SpvOpAtomicIAdd, ATOMIC_ADD, false, 6},
        {SpvOpAtomicISub, ATOMIC_SUBTRACT, false, 6},
        {SpvOpAtomicAnd, ATOMIC_AND, false, 6},
        {SpvOpAtomicOr, ATOMIC_OR, false, 6},
        {SpvOpAtomicXor, ATOMIC_XOR, false, 6},
        {SpvOpAtomicSMin, ATOMIC_MINIMUM, true, 6},
        {SpvOpAtomicUMin, ATOMIC_MINIMUM, false, 6},
        {SpvOpAtomicSMax, ATOMIC_MAXIMUM, true, 6},
        {SpvOpAtomicUMax, ATOMIC_MAXIMUM, false, 6},
        {SpvOpAtomicExchange, ATOMIC_EXCHANGE, false, 6},
        {SpvOpAtomicCompareExchange, ATOMIC_COMPARE_EXCHANGE, false, 7},
    };
    size_t k = 0;
    while (k < COUNT_OF(rules) && rules[k].opcode != opcode_of(s))
        k++;
    if (k == COUNT_OF(rules))
        return false;
    const reg pointer = use_pointer(t, operand(t, s, 3), ACCESS_ATOMIC);
    value *result = result_of(t, s);
    const number_type cell = type_as_number(t->m, result->type);
    if (cell.count != 1 || cell.bits < 32)
        refuse_statement(t, s);
    const unsigned word = rules[k].value_word;
    const reg given = word ? scalar_operand(t, s, word) : constant(t, 1, cell.bits == 64);
    const reg comparand = rules[k].kind == ATOMIC_COMPARE_EXCHANGE ? scalar_operand(t, s, 8) : ZERO;
    result->parts[0] = new_register(t, cell.bits == 64);
    instruction *made = emit(t, DO_ATOMIC, result->parts, 1, (reg[]){pointer, given, comparand}, 3);
    describe_access(made, result->type, result->type->size, 1);
    made->memory.atomic = rules[k].kind;
    made->memory.is_signed = rules[k].is_signed;
    charge_for(t, 1);
    return true;
}

static void start_copy(translation *t, statement s)
{
    const value *to = operand(t, s, 4);
    const size_t element_bytes = type_pointed_to(t->m, to->type)->size;
    reg operands[5];
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        operands[i] = scalar_operand(t, s, 4 + i);
    const value *event = new_fresh_value(t, type_by_id(t->m, s[1]));
    if (event->count != 1 || element_bytes == 0 || element_bytes > LARGEST_ALIGNMENT)
        refuse_statement(t, s);
    define_value(t, s[2], event);
    instruction *made = emit(t, DO_START_COPY, event->parts, 1, operands, COUNT_OF(operands));
    made->copy.element_bytes = (uint32_t)element_bytes;
    made->copy.is_to_local = to->type->space == SPACE_LOCAL;
    charge_for(t, 1);
}

static void meet(translation *t, instruction_kind kind, const reg *operands, size_t count)
{
    const uint32_t after = new_label(t);
    charge_for(t, 1);
    end_block(t, kind, operands, count, after, after);
    start_block(t, after);
}

bool translate_memory(translation *t, statement s)
{
    switch (opcode_of(s)) {
    case SpvOpVariable:
        declare(t, s);
        return true;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        address(t, s, false);
        return true;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        address(t, s, true);
        return true;
    case SpvOpLoad:
        load(t, s);
        return true;
    case SpvOpStore:
        store(t, s);
        return true;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        copy(t, s);
        return true;
    case SpvOpGroupAsyncCopy:
        start_copy(t, s);
        return true;
    case SpvOpGroupWaitEvents:
        meet(t, DO_WAIT, (reg[]){scalar_operand(t, s, 2), scalar_operand(t, s, 3)}, 2);
        return true;
    case SpvOpControlBarrier:
        meet(t, DO_BARRIER, (reg[]){scalar_operand(t, s, 3)}, 1);
        return true;
    case SpvOpMemoryBarrier:
        emit(t, DO_FENCE, NULL, 0, (reg[]){scalar_operand(t, s, 2)}, 1);
        charge_for(t, 1);
        return true;
    default:
        return atomic(t, s);
    }
}
