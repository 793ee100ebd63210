// An audit proves that a lab grades as it should, by grading variants of its solution: the solution
// itself, the starter, patches that are right or wrong, and mutants.
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "result/result.h"
#include "run/case_set.h"

// ---- Mutants: copies of a solution with one small mistake each, made by rule ----

typedef struct {
    const char *name; // "FILE:FUNCTION:RULE:ORDINAL", which edits to other functions leave alone
    const char *file;
    const char *text; // of the whole file
    const char *diff; // the place, and the changed lines before and after
    unsigned line;    // where the change starts
} mutant;

typedef LIST_OF(mutant) mutant_list;

// Changes only the bodies of functions, and only inside fences.
mutant_list mutants_make(pool *p, const char *file, const char *source);

// Those of one rule, such as "drop-barrier", with or without fences.
mutant_list mutants_by_rule(pool *p, const char *file, const char *source, const char *rule);

typedef struct {
    const char *name;
    unsigned first_line, last_line; // those of its name and of its closing brace
} source_function;

typedef LIST_OF(source_function) source_function_list;

source_function_list mutants_find_functions(pool *p, const char *source);

// A solution lists in this file the mutants that are right answers, each with the reason.
#define EQUIVALENTS_FILE "equivalent.ini"

enum { EQUIVALENTS_FORMAT = 1 };

// The mutants' names. A solution without the file has none.
bool equivalents_read(pool *p, const char *solution_folder, text_list *names, fault *f);

// ---- Variants ----

typedef enum {
    VARIANT_SOLUTION,
    VARIANT_STARTER,
    VARIANT_STAND_INS, // the solution's host, with a kernel.cl that does not compile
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

bool variants_starter(pool *p, const course *c, const lab *l, submission *files, fault *f);

bool variants_list(pool *p, const course *c, const lab *l, variant_list *list, fault *f);

// Adds the mutants. `strays` gets the entries of equivalent.ini that name none.
bool variants_add_mutants(pool *p, const course *c, const lab *l, variant_list *list,
                          text_list *strays, fault *f);

// Keeps `size` of the mutants, chosen by the seed, and all other variants.
variant_list variants_sample(pool *p, variant_list all, size_t size, uint64_t seed);

bool variants_files(pool *p, const machine *m, const lab *l, const variant *v, submission *files,
                    fault *f);

// With `may_stop` it makes no more runs once the variant has lost a point and got its diagnoses.
const result *variants_grade(pool *p, const case_set *set, const variant *v,
                             const submission *files, bool may_stop);

bool variants_compiled(const result *r);
bool variants_caught(const result *r); // it lost points, and no check ended in an error

// What is wrong with the way this variant was graded, or NULL.
const char *variants_complaint(pool *p, const variant *v, const result *r);

// In a lab with stand-ins: how the variant's fault in one file was held against the other, or NULL.
// A result that `was_cut_short` may lack the host's points.
const char *variants_blame_complaint(pool *p, const case_set *set, const variant *v,
                                     const result *r, bool was_cut_short);

// ---- The counts that lab.ini states: `solution`, and `best` for this variant ----

#define FASTEST_VARIANT "alternatives/fastest"

bool known_counts_have_variants(const lab *l, variant_list all, fault *f);

// Which stated count this variant's result contradicts, or NULL.
const char *known_counts_complaint(pool *p, const lab *l, const variant *v, const result *r);

// Counts both variants, prints the numbers, and puts them in place of those in lab.ini.
bool known_counts_write(pool *p, const machine *m, const lab *l, uint64_t seed, fault *f);

// ---- A plain grader to measure this one against: it only compares outputs, on the device ----

const case_set *outputs_alone_prepare(pool *p, const machine *m, const lab *l, uint64_t seed,
                                      fault *f);

// The result has one check, worth every point, which a crash, a hang or a wrong output fails.
const result *outputs_alone_grade(pool *p, const case_set *set, const submission *files, fault *f);

// ---- What an audit counted in each lab, as the rows of a Markdown table ----

typedef enum {
    COLUMN_MUTANTS,
    COLUMN_MUTANTS_CAUGHT,
    COLUMN_EQUIVALENT,
    COLUMN_MISTAKES,
    COLUMN_MISTAKES_CAUGHT,
    COLUMN_ALTERNATIVES,
    COLUMN_ALTERNATIVES_RIGHT,
    COLUMN_COUNT
} audit_column;

typedef struct {
    const char *lab;
    size_t counts[COLUMN_COUNT];
} audit_row;

typedef LIST_OF(audit_row) audit_table;

void audit_row_count(audit_row *row, const variant *v, const result *r);

// Leaves out the kinds of variant that no lab had.
void audit_table_print(audit_table table);

#endif
