// The answers that an audit grades: a lab's solution, its starter, its patches and its mutants.
#ifndef AUDIT_VARIANTS_H
#define AUDIT_VARIANTS_H

#include "audit/mutants.h"
#include "course/submission.h"
#include "result/result.h"
#include "run/machine.h"

typedef enum {
    VARIANT_SOLUTION,
    VARIANT_STARTER,
    VARIANT_ALTERNATIVE,
    VARIANT_MISTAKE,
    VARIANT_MUTANT
} variant_kind;

typedef struct {
    variant_kind kind;
    const char *name;     // "solution", "starter", "mistakes/no-guard"
    const char *patch;    // its text, or NULL
    text_list diagnoses;  // those that a mistake must get
    const mutant *mutant; // or NULL
    bool equivalent;      // a mutant that is on record as a right answer
} variant;

typedef LIST_OF(variant) variant_list;

bool variants_solution(pool *p, const course *c, const lab *l, submission *files, fault *f);
bool variants_starter(pool *p, const course *c, const lab *l, submission *files, fault *f);

bool variants_list(pool *p, const course *c, const lab *l, variant_list *list, fault *f);

// Adds the mutants. `strays` gets the entries of equivalent.ini that name none.
bool variants_add_mutants(pool *p, const course *c, const lab *l, variant_list *list,
                          text_list *strays, fault *f);

// Keeps `size` of the mutants, chosen by the seed, and all other variants.
variant_list variants_sample(pool *p, variant_list all, size_t size, uint64_t seed);

bool variants_files(pool *p, const machine *w, const lab *l, const variant *v, submission *files,
                    fault *f);

bool variants_compiled(const result *r);
bool variants_caught(const result *r); // it lost points, and no check ended in an error

// What is wrong with the way this variant was graded, or NULL.
const char *variants_complaint(pool *p, const variant *v, const result *r);

#endif
