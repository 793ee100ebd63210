// A launch while it runs: what the executor and the watchers share.
//
// Groups run one after another. A group's warps take turns, each until it reaches a barrier or has
// run for a while. A warp runs each instruction for all the lanes that are at it together.
#ifndef SIMULATOR_RUN_RUN_H
#define SIMULATOR_RUN_RUN_H

#include <stdalign.h>

#include "base/event.h"
#include "simulator/code.h"

typedef uint64_t lane_mask;

// `lane` goes through the lanes of a mask, from the lowest.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_LANE(lane, mask)                                                                      \
    for (lane_mask lane##_rest = (mask), lane = 0;                                                 \
         lane##_rest && ((lane) = first_lane(lane##_rest), true); lane##_rest &= lane##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline unsigned first_lane(lane_mask mask)
{
    return (unsigned)__builtin_ctzll(mask);
}

static inline unsigned lane_count(lane_mask mask)
{
    return (unsigned)__builtin_popcountll(mask);
}

static inline lane_mask lane_bit(uint64_t lane)
{
    return (lane_mask)1 << lane;
}

// A byte's mark. Any higher one numbers the read of unset memory that its value came from.
typedef uint8_t mark;
enum { MARK_SET, MARK_NEVER_SET, FIRST_ORIGIN, LAST_ORIGIN = UINT8_MAX };

typedef struct {
    union {
        alignas(64) uint32_t u32[SIM_WIDEST_WARP];
        int32_t s32[SIM_WIDEST_WARP];
        float f32[SIM_WIDEST_WARP];
        uint64_t u64[SIM_WIDEST_WARP];
        int64_t s64[SIM_WIDEST_WARP];
        double f64[SIM_WIDEST_WARP];
    };
    lane_mask unset;
    // These two hold only for the lanes that are unset.
    uint8_t unset_bytes[SIM_WIDEST_WARP]; // a bit each
    mark marks[SIM_WIDEST_WARP];
} lanes;

// Lanes of a warp that are at one place.
typedef struct {
    target place;
    lane_mask mask;
    const instruction *barrier; // that they wait at, or NULL
} path;

typedef struct {
    unsigned first_item; // the number of lane 0 in its group, with dimension 0 changing fastest
    lanes *registers;
    unsigned running_count, waiting_count;
    unsigned hidden_count;         // of paths that are set aside while a hang is looked into
    path running[SIM_WIDEST_WARP]; // the last has the lowest rank
    path waiting[SIM_WIDEST_WARP];
    lane_mask moved; // the lanes that ran in its last turn
} warp;

// What a pointer can point into: a buffer, a sub-buffer, an image or a variable.
typedef struct {
    const layout *layout;
    sim_space space;
    int argument;       // -1 for a variable
    sim_memory *memory; // NULL for a null pointer; arguments may share one
    size_t start, size; // within that memory; a private object has `size` bytes for each work-item
    bool is_read_only, is_write_only; // by the buffer's flags
    bool may_be_written;              // by this kernel, through this or another object
    bool has_raced;                   // known once the watcher of races has ended
    const sim_image *image;           // or NULL
} object;

// The lanes of one instruction that go to one object. Most instructions make one such access.
typedef struct {
    access_kind kind;
    const instruction *instruction; // for a group's copy, the wait that completes it
    object *object;
    bool is_by_group; // an asynchronous copy, whose elements are dealt out to the work-items
    bool is_of_pixels;
    unsigned first_item;              // that lane 0 stands for
    lane_mask lanes;                  // those in range
    lane_mask strays;                 // those out of range, which do nothing
    int64_t offsets[SIM_WIDEST_WARP]; // in the object
    size_t offset_bits;               // all the offsets or-ed together; not for pixels
    size_t size;                      // for each lane, in bytes
    size_t part_bytes;                // of a vector's part, and else the same as `size`
    unsigned used_parts;              // a bit for each part that counts
    size_t alignment;                 // that the offsets should have
    const unsigned char *data;        // for a write: `size` bytes for each lane, from lane 0
} memory_access;

typedef struct watching watching;
typedef struct group_copy group_copy;

typedef struct {
    pool *pool; // lasts for the launch
    simulator *sim;
    sim_launch launch; // with the defaults filled in, and sizes of 1 past its dimensions
    const code *code;
    object *objects; // as many as the code has variables
    size_t group_counts[3];
    size_t group_count, group_size;
    uint16_t local_ids[3][SIM_LARGEST_GROUP]; // of each work-item in a group
    watching *watching;

    size_t group; // the one that is running, with dimension 0 changing fastest
    size_t groups_done;
    warp *warps;
    unsigned warp_count;
    LIST_OF(group_copy) copies; // asynchronous, and not yet waited for
    size_t copies_dropped;      // from the start of that list
    size_t *copies_made;        // by each work-item
    unsigned char *staging;     // for the bytes of a copy
    size_t staging_size;
    mark *site_origins; // for each site, once it has read what was never set
    bool is_too_large;

    warp *warp;       // the one that is running
    lane_mask active; // and its lanes that are
    uint64_t steps;
    uint64_t changes; // how many instructions have changed memory
    uint64_t global_atomics;
    const instruction *outermost_turn; // of the jumps back since this was last cleared
} run;

// A lane's bits in a register, zero-extended.
static inline uint64_t run_get(const run *r, reg number, uint64_t lane)
{
    const lanes *from = &r->warp->registers[number];
    return r->code->registers.items[number].is_wide ? from->u64[lane] : from->u32[lane];
}

// Sets a lane of a register. It is unset unless `origin` is MARK_SET.
static inline void run_put(run *r, reg number, uint64_t lane, uint64_t bits, mark origin)
{
    lanes *to = &r->warp->registers[number];
    if (r->code->registers.items[number].is_wide)
        to->u64[lane] = bits;
    else
        to->u32[lane] = (uint32_t)bits;
    to->unset &= ~lane_bit(lane);
    if (origin == MARK_SET)
        return;
    to->unset |= lane_bit(lane);
    to->unset_bytes[lane] = UINT8_MAX;
    to->marks[lane] = origin;
}

// The object that a pointer is in, or has strayed from. A wild pointer has that of null.
static inline object *run_object_of(const run *r, uint64_t pointer)
{
    const uint64_t number = (pointer + pointer_to(1) / 2) >> OFFSET_BITS;
    return &r->objects[number < r->code->variables.count ? number : 0];
}

static inline int64_t run_offset_of(const run *r, const object *o, uint64_t pointer)
{
    return (int64_t)(pointer - pointer_to((size_t)(o - r->objects)));
}

// Takes the lane whose atomic operation comes next out of a mask.
static inline unsigned run_take_lane(const run *r, lane_mask *mask)
{
    const unsigned lane =
        r->launch.backwards ? 63U - (unsigned)__builtin_clzll(*mask) : first_lane(*mask);
    *mask &= ~lane_bit(lane);
    return lane;
}

// Where a lane's part of an access lies in the object's memory.
static inline size_t access_address(const memory_access *a, uint64_t lane)
{
    const object *o = a->object;
    const size_t own = o->space == SPACE_PRIVATE ? (a->first_item + lane) * o->size : 0;
    return o->start + own + (size_t)a->offsets[lane];
}

// memory.c: both tell the watchers, and move `size` bytes and their marks for each lane that is in
// range. `data` and `marks` have room for every lane of the warp. A read gives strays
// DEVICE_POISON, and a write takes its bytes from the access.
void memory_read(run *r, const memory_access *a, unsigned char *data, mark *marks);
void memory_write(run *r, const memory_access *a, const mark *marks);

// unset.c: where a value came from, or MARK_SET. It makes an origin of what was never set.
mark unset_in_register(run *r, const instruction *in, reg number, uint64_t lane);

// Tells the watchers if a register is unset in an active lane. `use` is as "A condition".
void unset_note_use(run *r, const instruction *in, reg number, const char *use);

// images.c and print.c: these instructions, for the active lanes of the running warp.
void image_read(run *r, const instruction *in);
void image_write(run *r, const instruction *in);
void image_query_run(run *r, const instruction *in);
void print_run(run *r, const instruction *in);

#endif
