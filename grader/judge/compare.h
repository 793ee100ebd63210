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
    // Those of the unwritten that only hold their input value. A store may have put it there.
    size_t unchanged;
    size_t first_bad; // wrong or unwritten; `count` if there is none
    size_t last_bad;
    const cell_store *stores; // or NULL, if they were not watched
} cell_comparison;

// The two must have the same type and number of elements.
cell_comparison compare(pool *p, const case_answer *answer, const ocl_array *actual);

// The same for one of a run's outputs, which must be comparable. A cell counts as unwritten only
// if that agrees with what the simulator saw.
cell_comparison compare_output(pool *p, const evidence *e, const case_run *r, size_t index);

// Whether a kernel read unset memory or out of range in any run of the suite. Both give the poison.
bool compare_saw_stray_reads(const evidence *e, const lab_suite *suite);

// Whether the element is unwritten, or would be right without being written.
bool compare_may_be_untouched(const cell_comparison *c, size_t index);

// Whether the element holds the bytes with which new memory is filled.
bool compare_is_poison(const ocl_array *array, size_t index);

// Whether actual[index] could stand for `model`[model_index], within that element's tolerance.
bool compare_matches(const cell_comparison *c, size_t index, const ocl_array *model,
                     size_t model_index);

const char *compare_element_name(pool *p, const cell_comparison *c, size_t index);
const char *compare_value_text(pool *p, const ocl_array *array, size_t index);

// Adds the first few bad elements to a diagnosis, expected beside actual.
void compare_add_samples(pool *p, const cell_comparison *c, diagnosis *d);

// ---- pattern.c ----

// Sets the id and the message. `l` is the launch that made the output, or NULL if none is known.
void pattern_name(pool *p, const cell_comparison *c, const launch *l, diagnosis *d);

// The mistake that the lab expects to leave this wrong output of `r`, or NULL. `runs` are all those
// of its suite.
const case_suspect *pattern_find_suspect(pool *p, const cell_comparison *c, const case_run *r,
                                         run_list runs);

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
