// The answers that an audit grades: a lab's solution, its starter, and its patches.
#ifndef ENGINE_VARIANTS_H
#define ENGINE_VARIANTS_H

#include "evidence/workshop.h"
#include "result/result.h"
#include "submission/submission.h"

typedef enum {
    VARIANT_SOLUTION,
    VARIANT_STARTER,
    VARIANT_ALTERNATIVE,
    VARIANT_MISTAKE
} variant_kind;

typedef struct {
    variant_kind kind;
    const char *name;    // "solution", "starter", "mistakes/no-guard"
    const char *patch;   // its text, or NULL
    text_list diagnoses; // those that a mistake must get
} variant;

typedef LIST_OF(variant) variant_list;

bool variants_solution(pool *p, const course *c, const lab *l, submission *files, fault *f);
bool variants_starter(pool *p, const course *c, const lab *l, submission *files, fault *f);

bool variants_list(pool *p, const course *c, const lab *l, variant_list *list, fault *f);
bool variants_files(pool *p, const workshop *w, const lab *l, const variant *v, submission *files,
                    fault *f);

// What is wrong with the way this variant was graded, or NULL.
const char *variants_complaint(pool *p, const variant *v, const result *r);

#endif
