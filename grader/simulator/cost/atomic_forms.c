// Finds the atomic operations that a compiler makes cheaper.
#include "simulator/cost/model.h"

// Of a register.
typedef struct {
    bool varies; // from lane to lane, for all that a compiler knows
    bool is_one;
} knowledge;

static atomic_form form_of(const instruction *in, const knowledge *known)
{
    const atomic_kind kind = in->memory.atomic;
    if (kind == ATOMIC_EXCHANGE || kind == ATOMIC_COMPARE_EXCHANGE)
        return FORM_PLAIN;
    if (!known[in->operands[0]].varies)
        return FORM_COMBINED;
    return kind == ATOMIC_ADD && known[in->operands[1]].is_one ? FORM_INCREMENT : FORM_PLAIN;
}

// A temporary holds one value after another, but a variable varies if any of its values does. Gives
// whether one more is found to.
static bool follow(const code *kernel, const instruction *in, knowledge *known)
{
    bool varies = in->kind == DO_ATOMIC, is_news = false;
    for (unsigned i = 0; i < in->operand_count; i++)
        varies |= known[in->operands[i]].varies;
    for (unsigned i = 0; i < in->result_count; i++) {
        knowledge *result = &known[in->results[i]];
        const bool is_variable = in->results[i] < kernel->first_temporary;
        is_news |= is_variable && varies && !result->varies;
        result->varies = varies || (is_variable && result->varies);
    }
    return is_news;
}

atomic_form *atomic_forms(pool *p, const code *kernel)
{
    // Each round follows values once more round the loops, and real kernels need two or three.
    enum { MOST_ROUNDS = 16 };
    atomic_form *forms = pool_alloc(p, kernel->instructions.count * sizeof *forms);
    knowledge *known = pool_alloc(p, kernel->registers.count * sizeof *known);
    LIST_EACH(const input, given, kernel->inputs)
        known[given->reg] =
            (knowledge){given->kind == INPUT_GLOBAL_ID || given->kind == INPUT_LOCAL_ID,
                        given->kind == INPUT_CONSTANT && given->value == 1};
    bool has_news = true;
    for (unsigned round = 0; has_news && round < MOST_ROUNDS; round++) {
        has_news = false;
        for (size_t i = 0; i < kernel->instructions.count; i++) {
            const instruction *in = &kernel->instructions.items[i];
            if (in->kind == DO_ATOMIC)
                forms[i] = form_of(in, known);
            has_news |= follow(kernel, in, known);
        }
    }
    return forms;
}
