// An output beside its answer: element by element, as a pattern, and as a picture.
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "result/result.h"
#include "run/evidence.h"

// ---- compare.c ----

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
} cell_comparison;

// The two must have the same type and number of elements.
cell_comparison compare(pool *p, const case_answer *answer, const ocl_array *actual);

// Whether actual[index] could stand for `model`[model_index], within that element's tolerance.
bool compare_matches(const cell_comparison *c, size_t index, const ocl_array *model,
                     size_t model_index);

const char *compare_element_name(pool *p, const cell_comparison *c, size_t index);

// Adds the first few bad elements to a diagnosis, expected beside actual.
void compare_add_samples(pool *p, const cell_comparison *c, diagnosis *d);

// ---- pattern.c ----

// Sets the id and the message. `l` is the launch that made the output, or NULL if none is known.
void pattern_name(pool *p, const cell_comparison *c, const launch *l, diagnosis *d);

// ---- remarks.c ----

// Gives a kernel's wrong output the line that stored it. If a shift or a select explains the wrong
// cells, the diagnosis names that instead. `stores` may be NULL.
void remarks_place_output(pool *p, const case_run *r, const cell_comparison *c,
                          const cell_store *stores, diagnosis *d);

// ---- pictures.c ----

// A larger picture is cut to this many pixels each way, around its first wrong one.
enum { PICTURES_LONGEST_SIDE = 128 };

// The answer must be a picture, and the output must be wrong.
picture_set pictures_draw(pool *p, const cell_comparison *c);

// Those of the run's first picture that is wrong and was written. Without one, `caption` is NULL.
picture_set pictures_of_run(pool *p, const case_run *r);

#endif
