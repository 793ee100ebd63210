// Findings, and the words that they are made of. All text comes from the launch's pool.
#ifndef SIMULATOR_RUN_FINDINGS_H
#define SIMULATOR_RUN_FINDINGS_H

#include "simulator/run/run.h"

// Where a finding is in the source. Either part is 0 if it is unknown.
typedef struct {
    unsigned line, column;
} source_point;

static inline source_point point_of(const instruction *in)
{
    return (source_point){in->line, in->column};
}

// A read of memory or of a variable that nothing had set, or a division by zero. OpenCL C allows
// both, and gives them a value that means nothing.
typedef struct {
    const char *kernel, *text;
    const char *array; // NULL for a division
    unsigned line, column;
    const object *object; // during the launch that read it; NULL for a variable in registers
    bool has_raced;       // then the value was unset only because its writer had not yet run
    bool is_variable;     // in registers
    bool is_reported;
} origin;

struct simulator {
    pool *pool;
    sim_listener listener;
    LIST_OF(sim_finding) reported;
    LIST_OF(origin) origins; // from FIRST_ORIGIN on
};

// Ask this first where a message is costly to make: a mistake may repeat a million times.
bool finding_is_new(const run *r, const char *id, unsigned line, unsigned other_line);

// Whether the kernel has had a finding whose id starts so.
bool finding_exists(const run *r, const char *prefix);

// Tells the listener, unless this place has been reported.
void finding_report(const run *r, const char *id, source_point at, unsigned other_line,
                    const char *message);

// The same, for what is legal and only looks like a mistake.
void finding_remark(const run *r, const char *id, source_point at, sim_certainty certainty,
                    const char *message);

// Reports an unset value once, unless a race explains it. `use` is as "The result".
void finding_report_unset(simulator *sim, mark from, unsigned use_line, const char *use);

const char *words_for_group(const run *r, size_t group);               // "7" or "(7, 2)"
const char *words_for_item(const run *r, size_t group, uint64_t item); // its global id, likewise
const char *words_for_actor(const run *r, const memory_access *a, uint64_t lane); // "Work-item 7"
const char *words_for_lane(const run *r, uint64_t lane); // the same, for the running warp
const char *words_for_element(const run *r, const object *o, int64_t offset); // "tile[3][4]"

// The element that an offset is in. It is negative before the start, also after a uint wrapped.
int64_t element_index(const object *o, int64_t offset);

#endif
