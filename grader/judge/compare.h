// An output beside its answer, element by element.
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "result/result.h"
#include "run/run.h"

typedef enum { CELL_RIGHT, CELL_WRONG, CELL_UNWRITTEN } cell_state;

typedef struct {
    const case_answer *answer;
    const ocl_array *actual;
    size_t count;
    const unsigned char *cells; // a cell_state for each element
    size_t wrong;
    size_t unwritten;
    size_t first_bad; // wrong or unwritten; `count` if there is none
    size_t last_bad;
} comparison;

// The two must have the same type and number of elements.
comparison compare(pool *p, const case_answer *answer, const ocl_array *actual);

// Whether actual[index] could stand for `model`[model_index], within that element's tolerance.
bool compare_matches(const comparison *c, size_t index, const ocl_array *model, size_t model_index);

// Whether the run ended well with every output right.
bool compare_run_is_right(const run *r);

bool compare_is_comparable(const case_answer *answer, const run_output *output);

const char *compare_element_name(pool *p, const comparison *c, size_t index);

// Adds the first few bad elements to a diagnosis, expected beside actual.
void compare_add_samples(pool *p, const comparison *c, diagnosis *d);

#endif
