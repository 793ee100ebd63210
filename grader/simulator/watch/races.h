// The parts of the watcher of races.
//
// A clock ticks when a group starts, at each barrier and at each fence. Groups run one after another,
// so the time of an access also tells its group, and which barriers have come since.
#ifndef SIMULATOR_WATCH_RACES_H
#define SIMULATOR_WATCH_RACES_H

#include "simulator/run/watcher.h"

typedef enum { IN_LOCAL, IN_GLOBAL, SHARED_SPACES } shared_space;

// What is remembered of an access to one cell.
typedef struct {
    uint32_t time; // 0 if there was none
    uint16_t site;
    uint16_t item : 11;         // in its group, or WHOLE_GROUP
    uint16_t follows_read : 1;  // a write by a work-item that had just read the cell
    uint16_t follows_fence : 1; // an atomic operation, and this or an earlier one was a release
    // A write that stands for earlier ones of other values: since the last fence, and at all.
    uint16_t hides_unfenced : 1, hides_any : 1;
} visit;

// race_reports.c

// A pair of lines that races in several ways is reported as the earliest of these.
typedef enum {
    RACE_SAME_BUFFER,
    RACE_LOST_UPDATE,
    RACE_SHARED_TEMPORARY,
    RACE_BETWEEN_GROUPS,
    RACE_IN_GROUP,
    RACE_WRONG_FENCE
} race_kind;

typedef struct {
    race_kind kind;
    conflict sides;
    access_kind earlier_kind, later_kind;
    uint32_t plain_read;          // its site, in a race with an atomic operation; it may be a peek
    unsigned update_line;         // of the read that starts a lost update
    const object *earlier_object; // where that is another argument with the same buffer
    bool is_of_updates;           // a lost update that is told as a shared temporary
} race;

typedef LIST_OF(race) race_list;

// Keeps the first race of each kind for each pair of lines.
void races_add(const run *r, race_list *found, const race *added);

// `peeks` tells by site which reads are harmless.
void races_report(const run *r, race_list found, const bool *peeks);

// own_cells.c: finds local memory that each work-item uses as if it were private.

typedef struct own_cells own_cells;

own_cells *own_cells_new(const run *r);
void own_cells_note(own_cells *own, const memory_access *a, uint32_t phase); // barriers passed

// Replaces all the races on such memory with one that says so.
race_list own_cells_explain(const own_cells *own, race_list found);

// locks.c: the order that locks and flags make.
//
// A fence and then an atomic operation release what came before the fence. An atomic operation whose
// result is used, on a cell that has seen a release, acquires what has been released.

typedef struct locks locks;

locks *locks_new(run *r);
void locks_begin_group(locks *l, uint32_t time);
void locks_note_fence(locks *l, unsigned item, unsigned fences, uint32_t time);
void locks_note_barrier(locks *l, unsigned fences, uint32_t time);
bool locks_release(locks *l, unsigned item, uint32_t time); // whether a fence came before
void locks_acquire(locks *l, unsigned item);
bool locks_order(const locks *l, visit earlier, shared_space space, unsigned item);

static inline bool fences_space(unsigned fences, shared_space space)
{
    return (fences & (space == IN_LOCAL ? FENCES_LOCAL : FENCES_GLOBAL)) != 0;
}

// shadow.c: the visits to each cell of a memory.

typedef struct {
    size_t size;
    shared_space space;
    uint32_t last_write;
    unsigned shift; // a cell has 2^shift bytes: as many as the accesses so far allow
    // For each kind of access, the oldest visit that could still race, and the latest by another
    // work-item. Each array is made when it is first needed.
    visit *visits[3][2];
} shadow;

visit *shadow_visits(shadow *s, access_kind kind, unsigned slot); // makes them if need be
void shadow_refine(shadow *s, unsigned shift);
void shadow_free(shadow *s);

// The writers of a cell that its two visits have no room for, since the last barrier.
typedef struct {
    uint64_t *keys;
    size_t count, capacity;
} writer_set;

void writers_add(writer_set *set, uint64_t key);
bool writers_have(const writer_set *set, uint64_t key);
void writers_clear(writer_set *set);

// races.c and race_cells.c

// Visits before `other_groups` can race with anything, and those from `unfenced` on with any other
// work-item's.
typedef struct {
    uint32_t other_groups, unfenced;
} window;

// The lanes that last ran a site.
typedef struct {
    unsigned first_item;
    lane_mask lanes;
} readers;

typedef struct {
    run *run;
    shadow **shadows; // by object; NULL where nothing can race
    locks *locks;     // NULL unless the kernel looks at what an atomic operation returns
    uint32_t time, group_start, last_barrier;
    window windows[SHARED_SPACES];
    LIST_OF(uint32_t) group_starts;
    writer_set writers;
    readers *readers;       // by site
    bool *peeks;            // likewise
    const object **objects; // likewise: the last that it went to
    own_cells *own;
    uint32_t barriers; // that the group has passed
    race_list found;
} races;

void races_visit(races *self, const memory_access *a);

#endif
