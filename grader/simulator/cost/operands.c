// What is known of each access's operands before the kernel runs.
#include "simulator/cost/model.h"

// What a value may vary with, a bit each: the group's place in each dimension, and the lane.
enum { WITH_GROUPS = 7, WITH_LANE = 8 };

// Each round follows values once more round the loops, and real kernels need two or three.
enum { MOST_ROUNDS = 16 };

typedef struct {
    const code *kernel;
    unsigned *varies; // for each register
    bool *is_one;     // likewise
    unsigned stored;  // for all that has gone into memory
    bool has_news;    // in this round
} survey;

static unsigned varies_with(const input *given)
{
    if (given->kind == INPUT_LOCAL_ID)
        return WITH_LANE;
    if (given->kind == INPUT_GLOBAL_ID)
        return WITH_LANE | 1U << given->index;
    return given->kind == INPUT_GROUP_ID ? 1U << given->index : 0;
}

static void widen(survey *s, unsigned *varies, unsigned more)
{
    s->has_news |= (more & ~*varies) != 0;
    *varies |= more;
}

// A temporary holds one value after another, but a variable varies if any of its values does.
static void follow(survey *s, const instruction *in)
{
    unsigned varies = in->kind == DO_ATOMIC ? WITH_GROUPS | WITH_LANE : 0;
    for (unsigned i = 0; i < in->operand_count; i++)
        varies |= s->varies[in->operands[i]];
    if (in->kind == DO_LOAD)
        varies |= s->stored;
    else if (in->kind >= DO_STORE && in->kind <= DO_START_COPY)
        widen(s, &s->stored, varies & WITH_GROUPS);
    for (unsigned i = 0; i < in->result_count; i++) {
        if (in->results[i] < s->kernel->first_temporary)
            widen(s, &s->varies[in->results[i]], varies);
        else
            s->varies[in->results[i]] = varies;
    }
}

known_operands *operands_survey(const run *r)
{
    const code *kernel = r->code;
    known_operands *known = pool_alloc(r->pool, kernel->instructions.count * sizeof *known);
    survey s = {.kernel = kernel, .has_news = true};
    s.varies = pool_alloc(r->pool, kernel->registers.count * sizeof *s.varies);
    s.is_one = pool_alloc(r->pool, kernel->registers.count * sizeof *s.is_one);
    LIST_EACH(const input, given, kernel->inputs) {
        s.varies[given->reg] = varies_with(given);
        s.is_one[given->reg] = given->kind == INPUT_CONSTANT && given->value == 1;
    }
    unsigned grid = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        grid |= r->launch.global[axis] > 1 ? 1U << axis : 0;
    for (unsigned round = 0; s.has_news && round < MOST_ROUNDS; round++) {
        s.has_news = false;
        for (size_t i = 0; i < kernel->instructions.count; i++) {
            const instruction *in = &kernel->instructions.items[i];
            if (in->kind == DO_LOAD || in->kind == DO_ATOMIC) {
                const unsigned address = s.varies[in->operands[0]];
                known[i].is_same_for_lanes = !(address & WITH_LANE);
                known[i].is_same_for_groups = (grid & ~address) != 0;
                known[i].adds_one = in->kind == DO_ATOMIC && in->memory.atomic == ATOMIC_ADD &&
                                    s.is_one[in->operands[1]];
            }
            follow(&s, in);
        }
    }
    return known;
}
