// Watchers see what a launch does, and change nothing. The executor knows none of them by name.
#ifndef SIMULATOR_RUN_WATCHER_H
#define SIMULATOR_RUN_WATCHER_H

#include "simulator/run/run.h"

enum { WHOLE_GROUP = SIM_LARGEST_GROUP }; // the work-item that makes an asynchronous copy

// Two accesses that conflict. The race is harmless unless its object `has_raced` at the end.
typedef struct {
    const object *object;
    int64_t offset;
    struct {
        size_t group;
        unsigned item, line, site;
    } earlier, later;
} conflict;

// A group goes on after a barrier, or after a wait for its copies.
typedef struct {
    const instruction *barrier;
    unsigned fences; // FENCES_LOCAL and FENCES_GLOBAL
    size_t arrived;  // how many work-items wait at this very barrier
    bool has_same_operands;
} meeting;

// `self` is what `begin` returned. Any of the others may be NULL.
typedef struct {
    void *(*begin)(run *r); // NULL if it has no part in this launch
    void (*group_began)(void *self);
    void (*entered)(void *self, const block *b);          // the active lanes are about to run it
    void (*executing)(void *self, const instruction *in); // by the active lanes
    void (*executed)(void *self, const instruction *in);  // unless it ends its block
    void (*accessed)(void *self, const memory_access *a); // before the access takes effect
    void (*check_failed)(void *self, const instruction *check, lane_mask failed);
    void (*used_unset)(void *self, const instruction *in, mark from, const char *use);
    void (*fenced)(void *self, unsigned fences); // by the active lanes
    void (*met)(void *self, const meeting *m);
    void (*conflicted)(void *self, const conflict *c);
    void (*group_ended)(void *self, bool has_finished); // or else the launch stops inside it
    void (*end)(void *self);
} watcher;

// In the order in which they hear of everything; watch/watchers.c lists them, up to a NULL.
extern const watcher *const all_watchers[];

enum { MOST_WATCHERS = 12 };

struct watching {
    unsigned count;
    const watcher *watchers[MOST_WATCHERS];
    void *selves[MOST_WATCHERS];
    bool wants_blocks;       // one of them has `entered`
    bool wants_instructions; // or `executing`
};

// As TELL(r, met, &m). TELL_OF is for an event that has no arguments.
#define TELL(r, event, ...)                                                                        \
    for (unsigned w_ = 0; w_ < (r)->watching->count; w_++)                                         \
        if ((r)->watching->watchers[w_]->event)                                                    \
    (r)->watching->watchers[w_]->event((r)->watching->selves[w_], __VA_ARGS__)
#define TELL_OF(r, event)                                                                          \
    for (unsigned w_ = 0; w_ < (r)->watching->count; w_++)                                         \
        if ((r)->watching->watchers[w_]->event)                                                    \
    (r)->watching->watchers[w_]->event((r)->watching->selves[w_])

#endif
