// Finds integer arithmetic whose result OpenCL C leaves undefined. A race or a read out of range
// gives operands that mean nothing, so the findings wait to see whether the launch has one.
#include <inttypes.h>

#include "base/event.h"
#include "simulator/run/findings.h"
#include "simulator/watch/watchers.h"

typedef struct {
    run *run;
    LIST_OF(sim_finding) held;
} arithmetic;

static void *begin(run *r)
{
    arithmetic *self = pool_alloc(r->pool, sizeof *self);
    self->run = r;
    return self;
}

// Each test on 64 bits follows the same on 32.
static bool is_either(operation test, operation narrow)
{
    return test == narrow || test == narrow + 1;
}

static const char *id_of(operation test)
{
    return test >= OP_BEYOND_24_BITS ? ID_MUL24_TOO_WIDE : ID_SIGNED_OVERFLOW;
}

static const char *deed(const run *r, const instruction *check, uint64_t lane)
{
    const operation test = check->compute.op;
    const bool is_wide = r->code->registers.items[check->operands[0]].is_wide;
    int64_t operands[2];
    for (size_t i = 0; i < 2; i++) {
        const uint64_t bits = run_get(r, check->operands[i], lane);
        operands[i] = is_wide || test == OP_BEYOND_24_BITS ? (int64_t)bits : (int32_t)bits;
    }
    if (test >= OP_BEYOND_24_BITS)
        return text_format(r->pool,
                           "multiplies %" PRId64 " by %" PRId64 " with mul24 or mad24, which take "
                           "only operands of 24 bits: from %s",
                           operands[0], operands[1],
                           test == OP_BEYOND_24_BITS ? "0 to 16777215" : "-8388608 to 8388607");
    const char sign = is_either(test, OP_ADD_OVERFLOWS)        ? '+'
                      : is_either(test, OP_SUBTRACT_OVERFLOWS) ? '-'
                      : is_either(test, OP_MULTIPLY_OVERFLOWS) ? '*'
                                                               : '/';
    return text_format(r->pool, "computes %" PRId64 " %c %" PRId64 ", which does not fit in %s",
                       operands[0], sign, operands[1], is_wide ? "a long" : "an int");
}

static void check_failed(void *self, const instruction *check, lane_mask failed)
{
    arithmetic *a = self;
    const run *r = a->run;
    if (check->compute.op < OP_ADD_OVERFLOWS)
        return;
    sim_finding found = {
        .id = id_of(check->compute.op), .line = check->line, .column = check->column};
    for (size_t i = 0; i < a->held.count; i++)
        if (a->held.items[i].line == found.line && text_equal(a->held.items[i].id, found.id))
            return;
    const unsigned lane = first_lane(failed);
    found.message = text_format(r->pool, "%s %s.", words_for_lane(r, lane), deed(r, check, lane));
    LIST_APPEND(r->pool, a->held, found);
}

static void end(void *self)
{
    const arithmetic *a = self;
    if (finding_exists(a->run, RACE_ID_PREFIX) || finding_exists(a->run, ID_OUT_OF_RANGE_READ) ||
        finding_exists(a->run, ID_UNSET_VALUE))
        return;
    for (size_t i = 0; i < a->held.count; i++)
        finding_report(a->run, a->held.items[i].id,
                       (source_point){a->held.items[i].line, a->held.items[i].column}, 0,
                       a->held.items[i].message);
}

const watcher arithmetic_watcher = {.begin = begin, .check_failed = check_failed, .end = end};
