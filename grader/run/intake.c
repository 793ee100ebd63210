// What a run's intake shows: whether its kernels read an input, and whether they were handed an
// output. The host may have converted or re-ordered its data, so a doubt counts in its favour.
#include <string.h>

#include "run/evidence.h"

static bytes bytes_of_array(const ocl_array *array)
{
    return (bytes){array->data, ocl_array_bytes(array)};
}

// ---- Inputs ----

static uint64_t element_at(bytes all, size_t index, size_t width)
{
    uint64_t element = 0;
    memcpy(&element, all.data + index * width, width);
    return element;
}

typedef struct {
    uint64_t element;
    uint32_t wanted, found;
} tally;

// The table has 2^bits cells.
static tally *tally_of(tally *table, unsigned bits, uint64_t element)
{
    size_t at = element * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
    while (table[at].wanted > 0 && table[at].element != element)
        at = (at + 1) & (((size_t)1 << bits) - 1);
    return &table[at];
}

size_t intake_elements_of(const case_run *r, const ocl_array *input)
{
    const bytes given = bytes_of_array(input);
    if (input->count == 0 || memmem(r->intake.data, r->intake.size, given.data, given.size))
        return input->count;
    LOCAL_POOL(p);
    const size_t width = given.size / input->count;
    unsigned bits = 1;
    while (((size_t)1 << bits) < input->count + input->count / 2 + 1)
        bits++;
    tally *table = pool_alloc(p, sizeof *table << bits);
    for (size_t i = 0; i < input->count; i++) {
        tally *t = tally_of(table, bits, element_at(given, i, width));
        *t = (tally){element_at(given, i, width), t->wanted + 1, 0};
    }
    size_t found = 0;
    for (size_t i = 0; i < r->intake.size / width; i++) {
        tally *t = tally_of(table, bits, element_at(r->intake, i, width));
        if (t->found < t->wanted) {
            t->found++;
            found++;
        }
    }
    return found;
}

// How many words differ from the one before. Padding adds nothing to this, and a conversion keeps
// most of it.
static double variety(bytes all)
{
    const size_t width = sizeof(uint32_t);
    size_t changes = 0;
    for (size_t i = 1; i < all.size / width; i++)
        changes += element_at(all, i, width) != element_at(all, i - 1, width);
    return (double)changes;
}

static double share_read(const case_run *r, const ocl_array *input)
{
    return input->count > 0 ? (double)intake_elements_of(r, input) / (double)input->count : 1;
}

// Four ints may have become the bytes of one word.
enum { TIGHTEST_PACKING = 5 };

bool intake_may_hold_rest_of(const case_run *r, const ocl_array *input)
{
    double unexplained = variety(r->intake);
    LIST_EACH(const case_input, each, r->data->inputs)
        unexplained -= variety(bytes_of_array(&each->values)) * share_read(r, &each->values);
    const double missing = variety(bytes_of_array(input)) * (1 - share_read(r, input));
    return missing < TIGHTEST_PACKING || unexplained * TIGHTEST_PACKING >= missing;
}

// ---- Outputs ----

enum { SHORTEST_PIECE = 32, USUAL_PIECE = 256, MOST_PIECES = 200, TELLING_WORDS = 8 };

// Whether it is all there, in a few long pieces. Short ones would match by chance.
static bool is_within(bytes part, bytes whole)
{
    size_t done = 0;
    for (size_t pieces = 0; part.size - done >= SHORTEST_PIECE; pieces++) {
        if (pieces > part.size / USUAL_PIECE || pieces == MOST_PIECES)
            return false;
        const size_t sought = part.size - done < USUAL_PIECE ? part.size - done : USUAL_PIECE;
        const char *at = memmem(whole.data, whole.size, part.data + done, sought);
        at = at ? at : memmem(whole.data, whole.size, part.data + done, SHORTEST_PIECE);
        if (!at)
            return false;
        for (; done < part.size && at < whole.data + whole.size && *at == part.data[done]; at++)
            done++;
        done -= done % sizeof(uint32_t);
    }
    return true;
}

static bool is_telling(bytes output)
{
    uint64_t seen[TELLING_WORDS];
    size_t distinct = 0;
    for (size_t i = 0; i < output.size / sizeof(uint32_t) && distinct < TELLING_WORDS; i++) {
        seen[distinct] = element_at(output, i, sizeof(uint32_t));
        size_t first = 0;
        while (seen[first] != seen[distinct])
            first++;
        distinct += first == distinct;
    }
    return distinct == TELLING_WORDS;
}

static bool holds_output(const case_run *r, const ocl_array *values)
{
    bytes output = bytes_of_array(values);
    // An output may have more room than the answer takes.
    const char *end = output.size > 0 ? &output.data[output.size - 1] : NULL;
    while (output.size > 0 && output.data[output.size - 1] == *end &&
           (*end == 0 || (unsigned char)*end == HOST_POISON))
        output.size--;
    if (!is_telling(output) || !is_within(output, r->intake))
        return false;
    LIST_EACH(const case_input, input, r->data->inputs)
        if (is_within(output, bytes_of_array(&input->values)))
            return false;
    return true;
}

const case_answer *intake_output_of(const case_run *r, const case_run *right)
{
    for (size_t n = 0; r->intake.data && n < right->data->answers.count; n++)
        if (holds_output(r, &right->outputs[n].values))
            return &right->data->answers.items[n];
    return NULL;
}
