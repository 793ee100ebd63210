// The parts of the recorder. docs/probes.md describes what it writes.
//
// Each group has a record of its own, in which moves and accesses count from 0. So a launch that is
// too large can keep any of its groups.
#ifndef SIMULATOR_WATCH_TRACE_H
#define SIMULATOR_WATCH_TRACE_H

#include "simulator/run/watcher.h"
#include "simulator/watch/requests.h"

enum { NOT_DRAWN = -1, UNKNOWN_ITEM = -1 };
enum { MOST_ARRAY_BYTES = 128 << 10 }; // more of one array than the page ever draws

typedef enum { MOVE_PLAIN, MOVE_TO_BARRIER, MOVE_TO_END } move_kind;

// One warp runs one line of the source.
typedef struct {
    warp *warp;
    uint32_t line;
    uint16_t scope;
    lane_mask lanes;
    move_kind kind;
} trace_move;

// A row that belongs to a move, as text.
typedef struct {
    size_t move;
    const char *text;
} trace_row;

typedef struct {
    const object *object;
    int64_t offset;
    size_t size;
    access_kind kind;
    int item;
    uint32_t line;
    size_t step, move;
    bool is_stray;
    unsigned char *value; // or NULL
    mark unset;
    LIST_OF(uint32_t) feeds; // the accesses that a stored value was made of
    bool has_more_feeds;
} trace_access;

// Bytes with one mark, which is not MARK_SET.
typedef struct {
    size_t offset, size;
    mark from;
} unset_run;

// An array at one moment.
typedef struct {
    const char *hex;
    LIST_OF(unset_run) unset;
} snapshot;

typedef struct {
    int64_t line;
    size_t arrived;
    LIST_OF(snapshot) memory; // of each local array
} trace_step;

typedef struct {
    conflict conflict;
    size_t step;
} trace_race;

typedef struct {
    pool *pool;
    size_t number;
    size_t bytes; // about what it takes in the file
    bool is_cut;
    bool is_suspect; // something went wrong in it that had not before
    LIST_OF(trace_move) moves;
    LIST_OF(trace_row) changes;
    LIST_OF(trace_row) requests;
    LIST_OF(trace_access) accesses;
    LIST_OF(trace_race) races;
    LIST_OF(trace_step) steps;
} group_record;

typedef enum { SIGN_FINDING, SIGN_STRAY, SIGN_UNSET, SIGN_RACE, SIGN_HANG } sign_kind;

// The first time that something happened which may be a fault. Most findings come only at the end.
typedef struct {
    sign_kind kind;
    unsigned line, other_line;
    size_t group;
    int64_t move; // -1 if it was not recorded
    int item;
} fault_sign;

typedef struct move_state move_state;
typedef struct flow_state flow_state;
typedef struct access_state access_state;

typedef struct {
    run *r;
    LIST_OF(const object *) arrays;
    int *array_of;    // for each object, or NOT_DRAWN
    snapshot *before; // for each array
    LIST_OF(group_record *) kept;
    LIST_OF(fault_sign) signs;
    size_t first_finding; // of this launch, among the simulator's
    size_t findings_seen;
    size_t room;   // in bytes, for all the groups
    size_t effort; // the bytes of every group so far, kept or not
    bool is_cut;

    group_record *group; // the one that is running, or NULL if it is passed over
    size_t step;         // how many barriers it has passed
    move_state *moves;
    flow_state *flow;
    access_state *accesses;
} recorder;

static inline int trace_array_of(const recorder *t, const object *o)
{
    return t->array_of[o - t->r->objects];
}

static inline bool trace_is_on(const recorder *t)
{
    return t->group && !t->group->is_cut;
}

// trace_moves.c: moves, and what they do to variables.
move_state *moves_new(const run *r);
void moves_begin_group(recorder *t);
void moves_entered(recorder *t, const block *b);
void moves_executing(recorder *t, const instruction *in);
void moves_close(recorder *t);

// trace_flow.c: which loads each value is made of. `first` numbers the access of each lane, in
// arrays that are drawn.
flow_state *flow_new(const run *r);
void flow_begin_group(recorder *t);
void flow_executing(recorder *t, const instruction *in);
void flow_accessed(recorder *t, const memory_access *a, uint64_t lane, size_t first);

// trace_accesses.c: accesses, requests and races.
access_state *accesses_new(recorder *t);
void accesses_entered(recorder *t, const block *b);
void accesses_add(recorder *t, const memory_access *a);
void accesses_settle(recorder *t); // once they have taken effect
void accesses_end_step(recorder *t);
void accesses_add_race(recorder *t, const conflict *c);

// trace_file.c
const char *trace_quoted(pool *p, const char *text);
snapshot trace_snapshot(pool *p, const object *o);
void trace_write(const recorder *t);

#endif
