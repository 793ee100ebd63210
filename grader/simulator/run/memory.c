// Loads, stores and atomic operations. Each lane's pointer names its object, and an access outside
// that object does nothing.
#include <string.h>

#include "base/event.h"
#include "simulator/run/execute.h"

#define UNSET_BITS (UINT64_MAX / UINT8_MAX * DEVICE_POISON)

// With a constant size, each of these is one instruction. The device is little-endian.
static inline uint64_t peek(const unsigned char *at, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, at, size);
    return bits;
}

static inline void poke(unsigned char *at, uint64_t bits, size_t size)
{
    memcpy(at, &bits, size);
}

// Calls an inline function whose last parameter is a size, so that it is built for each size.
#define WITH_SIZE(size, function, ...)                                                             \
    ((size) == 4   ? function(__VA_ARGS__, 4)                                                      \
     : (size) == 8 ? function(__VA_ARGS__, 8)                                                      \
     : (size) == 1 ? function(__VA_ARGS__, 1)                                                      \
                   : function(__VA_ARGS__, 2))

lane_mask memory_locate(run *r, memory_access *a, const lanes *pointers, lane_mask rest)
{
    object *o = run_object_of(r, pointers->u64[first_lane(rest)]);
    const uint64_t limit = o->memory && o->size >= a->size ? o->size - a->size + 1 : 0;
    const lane_mask outside =
        lanes_offsets(a, pointers, pointer_to((size_t)(o - r->objects)), limit, rest);
    lane_mask strays = 0;
    EACH_LANE(lane, outside)
        strays |= run_object_of(r, pointers->u64[lane]) == o ? lane_bit(lane) : 0;
    a->object = o;
    a->lanes = rest & ~outside;
    // An unset pointer is found as that, wherever it points.
    a->strays = strays & ~pointers->unset;
    return a->lanes | strays;
}

// Leaves the offsets alone, since clearing them would take as long as the access.
static const lanes *begin_access(run *r, memory_access *a, const instruction *in, access_kind kind,
                                 size_t parts)
{
    a->kind = kind;
    a->instruction = in;
    a->is_by_group = a->is_of_pixels = false;
    a->first_item = r->warp->first_item;
    a->part_bytes = in->memory.part_bytes;
    a->size = parts * a->part_bytes;
    a->used_parts = in->memory.used_parts;
    a->alignment = in->memory.alignment;
    a->data = NULL;
    const lanes *pointers = &r->warp->registers[in->operands[0]];
    if (pointers->unset & r->active)
        unset_note_use(r, in, in->operands[0], "An index");
    r->steps += (parts - 1) * lane_count(r->active) / 4;
    return pointers;
}

// Lane n's part lies at `first + n * stride + offsets[n]` in the memory.
typedef struct {
    size_t first, stride;
} spread;

static spread spread_of(const memory_access *a, size_t part)
{
    const size_t stride = a->object->space == SPACE_PRIVATE ? a->object->size : 0;
    return (spread){a->object->start + a->first_item * stride + part * a->part_bytes, stride};
}

// Returns whether any byte was unset.
static inline bool gather(lanes *to, const memory_access *a, spread s, size_t size)
{
    const unsigned char *data = a->object->memory->data;
    const mark *marks = a->object->memory->marks;
    uint64_t seen = 0;
    EACH_LANE(lane, a->lanes) {
        const size_t at = s.first + lane * s.stride + (size_t)a->offsets[lane];
        if (size == sizeof(uint64_t))
            to->u64[lane] = peek(data + at, size);
        else
            to->u32[lane] = (uint32_t)peek(data + at, size);
        if (marks)
            seen |= peek(marks + at, size);
    }
    return seen != 0;
}

static void take_marks(run *r, lanes *to, const memory_access *a, size_t part)
{
    EACH_LANE(lane, a->lanes) {
        const mark *marks = a->object->memory->marks + access_address(a, lane);
        uint8_t bytes = 0;
        for (size_t i = 0; i < a->part_bytes; i++)
            bytes |= (uint8_t)((marks[part * a->part_bytes + i] != MARK_SET) << i);
        if (bytes == 0)
            continue;
        const size_t first = part * a->part_bytes + first_lane(bytes);
        to->unset |= lane_bit(lane);
        to->unset_bytes[lane] = bytes;
        to->marks[lane] = unset_in_byte(r, a, lane, first, marks[first]);
    }
    r->steps += lane_count(a->lanes);
}

void memory_load(run *r, const instruction *in)
{
    memory_access a;
    const lanes *pointers = begin_access(r, &a, in, ACCESS_READ, in->result_count);
    for (lane_mask rest = r->active; rest != 0;) {
        const lane_mask found = memory_locate(r, &a, pointers, rest);
        rest &= ~found;
        TELL(r, accessed, &a);
        EACH_LANE(part, a.used_parts) {
            lanes *to = &r->warp->registers[in->results[part]];
            to->unset &= ~found;
            if (a.lanes != 0 && WITH_SIZE(a.part_bytes, gather, to, &a, spread_of(&a, part)))
                take_marks(r, to, &a, part);
            EACH_LANE(lane, found & ~a.lanes)
                run_put(r, in->results[part], lane, UNSET_BITS >> (64 - 8 * a.part_bytes),
                        MARK_SET);
        }
    }
}

// Returns whether any byte changed.
static inline bool scatter(const lanes *from, const memory_access *a, spread s, size_t size)
{
    unsigned char *data = a->object->memory->data;
    mark *marks = a->object->memory->marks;
    uint64_t changed = 0;
    EACH_LANE(lane, a->lanes) {
        const size_t at = s.first + lane * s.stride + (size_t)a->offsets[lane];
        const uint64_t old = peek(data + at, size);
        poke(data + at, size == sizeof(uint64_t) ? from->u64[lane] : from->u32[lane], size);
        changed |= old ^ peek(data + at, size);
        if (marks)
            poke(marks + at, MARK_SET, size);
    }
    return changed != 0;
}

static void give_marks(run *r, const memory_access *a, size_t part)
{
    const reg number = a->instruction->operands[1 + part];
    const lanes *from = &r->warp->registers[number];
    EACH_LANE(lane, from->unset & a->lanes) {
        mark *marks = unset_marks_of(a->object->memory) + access_address(a, lane);
        const mark origin = unset_in_register(r, a->instruction, number, lane);
        if (a->object->space == SPACE_GLOBAL)
            unset_note_store(r, a->instruction, origin);
        for (size_t i = 0; i < a->part_bytes; i++)
            if (from->unset_bytes[lane] >> i & 1)
                marks[part * a->part_bytes + i] = origin;
    }
}

// Watchers see a store's bytes lane after lane, as a register of ints or longs has them already.
static const unsigned char *pack(const run *r, const memory_access *a, unsigned char *room)
{
    const reg *parts = a->instruction->operands + 1;
    if (a->size == a->part_bytes && a->size >= sizeof(uint32_t))
        return (const unsigned char *)r->warp->registers[parts[0]].u64;
    EACH_LANE(part, a->used_parts)
        EACH_LANE(lane, r->active)
            WITH_SIZE(a->part_bytes, poke, room + lane * a->size + part * a->part_bytes,
                      run_get(r, parts[part], lane));
    return room;
}

void memory_store(run *r, const instruction *in)
{
    memory_access a;
    unsigned char room[sizeof(uint64_t) * MOST_PARTS * SIM_WIDEST_WARP];
    const lanes *pointers = begin_access(r, &a, in, ACCESS_WRITE, in->operand_count - 1U);
    a.data = pack(r, &a, room);
    for (lane_mask rest = r->active; rest != 0;) {
        rest &= ~memory_locate(r, &a, pointers, rest);
        TELL(r, accessed, &a);
        EACH_LANE(part, a.lanes != 0 ? a.used_parts : 0) {
            const lanes *from = &r->warp->registers[in->operands[1 + part]];
            r->changes += WITH_SIZE(a.part_bytes, scatter, from, &a, spread_of(&a, part));
            if (from->unset & a.lanes)
                give_marks(r, &a, part);
        }
    }
}

static uint64_t combine(const instruction *in, uint64_t old, uint64_t given, uint64_t comparand)
{
    // Flipping the top bit orders signed numbers as unsigned ones.
    const uint64_t flip = (uint64_t)in->memory.is_signed << (8 * in->memory.part_bytes - 1);
    switch (in->memory.atomic) {
    case ATOMIC_ADD:
        return old + given;
    case ATOMIC_SUBTRACT:
        return old - given;
    case ATOMIC_AND:
        return old & given;
    case ATOMIC_OR:
        return old | given;
    case ATOMIC_XOR:
        return old ^ given;
    case ATOMIC_COMPARE_EXCHANGE:
        return old == comparand ? given : old;
    case ATOMIC_MINIMUM:
        return (given ^ flip) < (old ^ flip) ? given : old;
    case ATOMIC_MAXIMUM:
        return (given ^ flip) > (old ^ flip) ? given : old;
    default:
        return given;
    }
}

// Where the first unset byte of a lane's access came from, or MARK_SET.
static mark unset_in_read(run *r, const memory_access *a, uint64_t lane, const mark *marks)
{
    for (size_t i = 0; i < a->size; i++)
        if (marks[i] != MARK_SET)
            return unset_in_byte(r, a, lane, i, marks[i]);
    return MARK_SET;
}

static inline void update(run *r, const memory_access *a, uint64_t lane, size_t size)
{
    const instruction *in = a->instruction;
    sim_memory *memory = a->object->memory;
    const size_t at = access_address(a, lane);
    const uint64_t old = peek(memory->data + at, size);
    poke(memory->data + at,
         combine(in, old, run_get(r, in->operands[1], lane), run_get(r, in->operands[2], lane)),
         size);
    r->changes += peek(memory->data + at, size) != old;

    const bool was_unset = memory->marks && peek(memory->marks + at, size) != 0;
    const mark loaded = was_unset ? unset_in_read(r, a, lane, memory->marks + at) : MARK_SET;
    const mark stored = was_unset && in->memory.atomic != ATOMIC_EXCHANGE
                            ? loaded
                            : unset_in_register(r, in, in->operands[1], lane);
    if (was_unset || stored != MARK_SET)
        memset(unset_marks_of(memory) + at, stored, size);
    run_put(r, in->results[0], lane, old, loaded);
}

void memory_atomic(run *r, const instruction *in)
{
    memory_access a;
    const lanes *pointers = begin_access(r, &a, in, ACCESS_ATOMIC, 1);
    for (lane_mask rest = r->active; rest != 0;) {
        const lane_mask found = memory_locate(r, &a, pointers, rest);
        rest &= ~found;
        TELL(r, accessed, &a);
        r->global_atomics += a.object->space == SPACE_GLOBAL;
        for (lane_mask left = a.lanes; left != 0;) {
            const unsigned lane = run_take_lane(r, &left);
            if (a.size == sizeof(uint64_t))
                update(r, &a, lane, sizeof(uint64_t));
            else
                update(r, &a, lane, sizeof(uint32_t));
        }
        EACH_LANE(lane, found & ~a.lanes)
            run_put(r, in->results[0], lane, UNSET_BITS, MARK_SET);
    }
}

void memory_read(run *r, const memory_access *a, unsigned char *data, mark *marks)
{
    TELL(r, accessed, a);
    EACH_LANE(lane, a->lanes | a->strays) {
        const sim_memory *memory = a->lanes & lane_bit(lane) ? a->object->memory : NULL;
        if (memory)
            memcpy(data + lane * a->size, memory->data + access_address(a, lane), a->size);
        else
            memset(data + lane * a->size, DEVICE_POISON, a->size);
        if (memory && memory->marks)
            memcpy(marks + lane * a->size, memory->marks + access_address(a, lane), a->size);
        else
            memset(marks + lane * a->size, MARK_SET, a->size);
    }
}

static bool is_all_set(const mark *marks, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (marks[i] != MARK_SET)
            return false;
    return true;
}

void memory_write(run *r, const memory_access *a, const mark *marks)
{
    TELL(r, accessed, a);
    sim_memory *memory = a->object->memory;
    EACH_LANE(lane, a->lanes) {
        const size_t at = access_address(a, lane);
        r->changes += memcmp(memory->data + at, a->data + lane * a->size, a->size) != 0;
        memcpy(memory->data + at, a->data + lane * a->size, a->size);
        if (memory->marks || !is_all_set(marks + lane * a->size, a->size))
            memcpy(unset_marks_of(memory) + at, marks + lane * a->size, a->size);
    }
}
