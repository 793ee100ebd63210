// A quirk is a result that OpenCL C defines and few expect. Right code uses each, so it gets only a
// remark. A launch can ask for the expected result on one line instead, to learn what depends on it.
//
// A check's last operand is the result, and its `doubted` says which quirk it is about:
//     a shift    a count that wraps round; the operands are width, count, value and result
//     OP_SELECT  a vector condition of 1, which is false
//     OP_EQUAL   a vector comparison's -1 in arithmetic
//     OP_WIDEN   a result that wrapped before it was widened; the first operand is the whole one
#include <inttypes.h>

#include "simulator/run/execute.h"
#include "simulator/run/findings.h"

enum { WIDTH, COUNT, VALUE, RESULT };
enum { WHOLE };

static const char *id_of(const instruction *check)
{
    switch (check->compute.doubted) {
    case OP_SELECT:
        return ID_SELECT_GIVEN_ONE;
    case OP_EQUAL:
        return ID_TRUE_TAKEN_FOR_ONE;
    case OP_WIDEN:
        return ID_WIDENED_TOO_LATE;
    default:
        return ID_SHIFT_WRAPS_ROUND;
    }
}

static int64_t as_signed(uint64_t bits, uint64_t width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

// SPIR-V does not say whether a count is signed. One that is just below 0 is taken to be.
static bool is_negative(const run *r, const instruction *check, uint64_t lane, int64_t *count)
{
    const uint64_t width = run_get(r, check->operands[WIDTH], lane);
    const uint64_t bits = run_get(r, check->operands[COUNT], lane);
    *count = as_signed(bits, width == 64 && bits <= UINT32_MAX ? 32 : width);
    return *count < 0 && *count > -(int64_t)width;
}

// As if a negative count shifted the other way, and a large one shifted everything out.
static uint64_t expected_result(const run *r, const instruction *check, uint64_t lane)
{
    const operation op = check->compute.doubted;
    if (op == OP_SELECT || op == OP_EQUAL)
        return 1;
    if (op == OP_WIDEN)
        return run_get(r, check->operands[WHOLE], lane);
    const uint64_t width = run_get(r, check->operands[WIDTH], lane);
    const uint64_t all = UINT64_MAX >> (64 - width);
    const uint64_t value = run_get(r, check->operands[VALUE], lane) & all;
    int64_t count = 0;
    if (is_negative(r, check, lane, &count))
        return (op == OP_SHIFT_LEFT ? value >> -count : value << -count) & all;
    return op == OP_SHIFT_RIGHT_SIGNED && as_signed(value, width) < 0 ? all : 0;
}

static bool is_unexpected(const run *r, const instruction *check, uint64_t lane)
{
    if (!text_equal(id_of(check), ID_SHIFT_WRAPS_ROUND))
        return true;
    const uint64_t all = UINT64_MAX >> (64 - run_get(r, check->operands[WIDTH], lane));
    return (run_get(r, check->operands[RESULT], lane) & all) != expected_result(r, check, lane);
}

static const char *deed(const run *r, const instruction *check, uint64_t lane)
{
    if (check->compute.doubted == OP_SELECT)
        return "gives select, ?:, any or all a condition of 1 where only the top bit counts, so "
               "that it is false";
    if (check->compute.doubted == OP_EQUAL)
        return "computes with the result of a vector comparison, where true is -1 and not 1";
    if (check->compute.doubted == OP_WIDEN)
        return text_format(r->pool,
                           "widens a result that has already wrapped round in 32 bits: it is "
                           "0x%" PRIx64 ", where 64 bits would give 0x%" PRIx64,
                           run_get(r, check->operands[RESULT], lane),
                           expected_result(r, check, lane));
    const uint64_t width = run_get(r, check->operands[WIDTH], lane);
    const uint64_t bits = run_get(r, check->operands[COUNT], lane);
    int64_t count = 0;
    const char *given =
        is_negative(r, check, lane, &count)
            ? text_format(r->pool, "%" PRId64 " (%" PRIu64 " if unsigned)", count, bits)
            : text_format(r->pool, "%" PRIu64, bits);
    return text_format(r->pool,
                       "shifts a value of %" PRIu64 " bits %s by %s, and that count wraps round to "
                       "%" PRIu64,
                       width, check->compute.doubted == OP_SHIFT_LEFT ? "left" : "right", given,
                       bits % width);
}

void quirks_meet(run *r, const instruction *check, lane_mask lanes_met)
{
    const char *id = id_of(check);
    const sim_finding *chosen = r->launch.as_expected;
    if (chosen && chosen->line == check->line && text_equal(chosen->id, id)) {
        EACH_LANE(lane, lanes_met)
            run_put(r, check->operands[RESULT], lane, expected_result(r, check, lane), MARK_SET);
        return;
    }
    if (!finding_is_new(r, id, check->line, 0))
        return;
    EACH_LANE(lane, lanes_met) {
        if (!is_unexpected(r, check, lane))
            continue;
        finding_remark(
            r, id, point_of(check), SIM_POSSIBLE,
            text_format(r->pool, "%s %s.", words_for_lane(r, lane), deed(r, check, lane)));
        return;
    }
}
