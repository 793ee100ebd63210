// Follows values that nothing has set, byte by byte, through registers and memory.
//
// Reading them is no mistake in itself: right kernels copy padding, and compute with cells whose
// results they drop. Where a rule cannot be exact, it leans towards calling the result set.
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "simulator/run/execute.h"
#include "simulator/run/findings.h"

mark *unset_marks_of(sim_memory *memory)
{
    if (!memory->marks)
        memory->marks = pool_must_have(calloc(memory->size + 1, 1));
    return memory->marks;
}

// A line that reads one array is one origin, however often it runs. MARK_SET if this is a new one.
static mark known_origin(const run *r, unsigned line, const char *array, const object *o)
{
    const simulator *sim = r->sim;
    for (size_t i = 0; i < sim->origins.count; i++) {
        origin *old = &sim->origins.items[i];
        if (old->line != line || !text_equal(old->array, array) ||
            !text_equal(old->kernel, r->launch.kernel->name))
            continue;
        old->object = o;
        return (mark)(FIRST_ORIGIN + i);
    }
    return FIRST_ORIGIN + sim->origins.count > LAST_ORIGIN ? LAST_ORIGIN : MARK_SET;
}

static mark new_origin(const run *r, const instruction *in, const char *array, const object *o,
                       const char *deed)
{
    simulator *sim = r->sim;
    const origin made = {.kernel = text_format(sim->pool, "%s", r->launch.kernel->name),
                         .array = array ? text_format(sim->pool, "%s", array) : NULL,
                         .text = array ? text_format(sim->pool,
                                                     "%s on line %u, before anything has set it.",
                                                     deed, in->line)
                                       : text_format(sim->pool, "%s.", deed),
                         .line = in->line,
                         .column = in->column,
                         .object = o,
                         .is_variable = array && !o};
    LIST_APPEND(sim->pool, sim->origins, made);
    return (mark)(FIRST_ORIGIN + sim->origins.count - 1);
}

mark unset_in_register(run *r, const instruction *in, reg number, uint64_t lane)
{
    const lanes *from = &r->warp->registers[number];
    if (!(from->unset & lane_bit(lane)))
        return MARK_SET;
    if (from->marks[lane] != MARK_NEVER_SET)
        return from->marks[lane];
    const char *name = r->code->registers.items[number].variable;
    name = name ? name : "a value";
    const mark known = known_origin(r, in->line, name, NULL);
    return known != MARK_SET
               ? known
               : new_origin(r, in, name, NULL,
                            text_format(r->pool, "%s reads %s", words_for_lane(r, lane), name));
}

mark unset_in_byte(run *r, const memory_access *a, uint64_t lane, size_t byte, mark found)
{
    if (found != MARK_NEVER_SET)
        return found;
    const object *o = a->object;
    const unsigned line = a->instruction->line;
    mark *known = &r->site_origins[a->instruction->site];
    if (*known == MARK_SET)
        *known = known_origin(r, line, o->layout->name, o);
    if (*known == MARK_SET)
        *known = new_origin(r, a->instruction, o->layout->name, o,
                            text_format(r->pool, "%s %s %s", words_for_actor(r, a, lane),
                                        a->kind == ACCESS_ATOMIC ? "updates" : "reads",
                                        words_for_element(r, o, a->offsets[lane] + (int64_t)byte)));
    return *known;
}

void unset_note_use(run *r, const instruction *in, reg number, const char *use)
{
    mark last = MARK_SET;
    EACH_LANE(lane, r->warp->registers[number].unset & r->active) {
        const mark from = unset_in_register(r, in, number, lane);
        if (from != last)
            TELL(r, used_unset, in, from, use);
        last = from;
        r->steps++;
    }
}

void unset_quotient(run *r, const instruction *check, lane_mask by_zero)
{
    mark from = known_origin(r, check->line, NULL, NULL);
    if (from == MARK_SET)
        from = new_origin(
            r, check, NULL, NULL,
            text_format(r->pool, "%s divides an integer by zero, or takes its remainder by zero",
                        words_for_lane(r, first_lane(by_zero))));
    EACH_LANE(lane, by_zero)
        run_put(r, check->operands[2], lane, 0, from);
}

// What a kernel stores may never reach the host, and unset padding may well go there. A quotient
// by zero has no such excuse.
void unset_note_store(run *r, const instruction *in, mark from)
{
    if (from >= FIRST_ORIGIN && !r->sim->origins.items[from - FIRST_ORIGIN].array)
        TELL(r, used_unset, in, from, "The result");
}

void unset_forget(run *r, const instruction *in)
{
    if (in->result_count == 0) {
        const object *o = &r->objects[in->variable];
        EACH_LANE(lane, o->memory ? r->active : 0) {
            const size_t at = (r->warp->first_item + lane) * o->size;
            memset(o->memory->data + at, DEVICE_POISON, o->size);
            memset(o->memory->marks + at, MARK_NEVER_SET, o->size);
        }
        r->steps += (1 + o->size / 128) * lane_count(r->active);
        return;
    }
    lanes *to = &r->warp->registers[in->results[0]];
    const register_info *info = &r->code->registers.items[in->results[0]];
    lanes poison;
    lanes_fill(&poison, UINT64_MAX / UINT8_MAX * DEVICE_POISON >> (64 - 8 * in->forgotten_bytes),
               info->is_wide, r->launch.warp_width);
    lanes_blend(to, &poison, r->active, info->is_wide);
    if (to->unset & ~r->active) {
        EACH_LANE(lane, r->active) {
            to->unset_bytes[lane] = UINT8_MAX;
            to->marks[lane] = MARK_NEVER_SET;
        }
    } else {
        memset(to->unset_bytes, UINT8_MAX, sizeof to->unset_bytes);
        memset(to->marks, MARK_NEVER_SET, sizeof to->marks);
    }
    to->unset |= r->active;
}

// A bit for each byte of `bits` that equals `byte`.
static unsigned bytes_equal_to(uint64_t bits, uint8_t byte)
{
    unsigned found = 0;
    for (unsigned i = 0; i < sizeof bits; i++)
        found |= (unsigned)((uint8_t)(bits >> 8 * i) == byte) << i;
    return found;
}

// Changes `unset` to the bytes of the result that each operand makes unset.
static void apply_rule(operation op, const uint64_t bits[3], unsigned unset[3])
{
    const unsigned a = unset[0];
    const unsigned b = unset[1];
    const unsigned places = (unsigned)(bits[1] / 8 % 8);
    const bool is_or = op == OP_OR || op == OP_OR_64;
    const bool by_bytes = b == 0 && bits[1] % 8 == 0;
    if (op == OP_MOVE || op == OP_MOVE_64 || op == OP_XOR || op == OP_XOR_64 || op == OP_WIDEN ||
        op == OP_NARROW)
        return;
    if (op == OP_AND || op == OP_AND_64 || is_or) {
        // x & 0 and x | ~0 do not depend on x.
        unset[0] = a & ~(bytes_equal_to(bits[1], is_or ? UINT8_MAX : 0) & ~b);
        unset[1] = b & ~(bytes_equal_to(bits[0], is_or ? UINT8_MAX : 0) & ~a);
    } else if ((op == OP_SELECT || op == OP_SELECT_64) && a == 0) {
        unset[bits[0] != 0 ? 2 : 1] = 0;
    } else if ((op == OP_MULTIPLY || op == OP_MULTIPLY_64) &&
               ((a == 0 && bits[0] == 0) || (b == 0 && bits[1] == 0))) {
        unset[0] = unset[1] = 0;
    } else if ((op == OP_SHIFT_LEFT || op == OP_SHIFT_LEFT_64) && by_bytes) {
        unset[0] = a << places;
    } else if ((op == OP_SHIFT_RIGHT || op == OP_SHIFT_RIGHT_64) && by_bytes) {
        unset[0] = a >> places;
    } else {
        for (size_t k = 0; k < 3; k++)
            unset[k] = unset[k] != 0 ? UINT8_MAX : 0;
    }
}

static unsigned bytes_of_register(const run *r, reg number)
{
    return r->code->registers.items[number].is_wide ? 0xffU : 0x0fU;
}

void unset_follow(run *r, const instruction *in)
{
    lanes *registers = r->warp->registers;
    const reg *from = in->operands;
    const lane_mask doubtful =
        (registers[from[0]].unset | registers[from[1]].unset | registers[from[2]].unset) &
        r->active;
    lanes *result = &registers[in->results[0]];
    lane_mask found = 0;
    EACH_LANE(lane, doubtful) {
        uint64_t bits[3];
        unsigned unset[3];
        for (size_t k = 0; k < 3; k++) {
            const lanes *operand = &registers[from[k]];
            bits[k] = run_get(r, from[k], lane);
            unset[k] = operand->unset & lane_bit(lane)
                           ? operand->unset_bytes[lane] & bytes_of_register(r, from[k])
                           : 0;
        }
        apply_rule(in->compute.op, bits, unset);
        const unsigned bytes =
            (unset[0] | unset[1] | unset[2]) & bytes_of_register(r, in->results[0]);
        if (bytes == 0)
            continue;
        const size_t cause = unset[0] != 0 ? 0 : unset[1] != 0 ? 1 : 2;
        result->marks[lane] = unset_in_register(r, in, from[cause], lane);
        result->unset_bytes[lane] = (uint8_t)bytes;
        found |= lane_bit(lane);
    }
    result->unset = (result->unset & ~r->active) | found;
    r->steps += 2 * lane_count(doubtful);
}
