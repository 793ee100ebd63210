// A quiz is a few questions about kernels. Every answer is read off the simulator's recording of
// the kernel, or of a mutant of it (docs/quizzes.md).
#ifndef QUIZ_QUIZ_H
#define QUIZ_QUIZ_H

#include "run/plans.h"

// In the order in which a sheet prefers them.
typedef enum {
    ASK_RACE,
    ASK_GUARD,
    ASK_LOCAL,
    ASK_WHO,
    ASK_OUTPUT,
    ASK_COST,
    ASK_VARIABLE,
    ASK_KINDS
} question_kind;

// In `text`, backquotes enclose code.
typedef struct {
    const char *text;
    const char *changed_line; // the line as the question supposes it to be, or NULL
    const char *answer;
    const char *working; // what the simulator saw, for whoever marks it
} question;

typedef LIST_OF(question) question_list;

// The questions on one group of one launch.
typedef struct {
    const char *kernel;
    const char *listing; // with the numbers of its lines
    const char *launch;
    text_list arguments;
    question_list questions;
} quiz_part;

typedef struct {
    const char *title;
    const char *student; // or NULL for a sheet on which they write their name
    LIST_OF(quiz_part) parts;
} quiz;

// ---- Making one (quiz.c, test.c) ----

// Adds parts on a student's kernels. If there is nothing to ask, that is a fault of the input.
bool quiz_on_work(pool *p, const machine *m, const lab *l, const submission *files, uint64_t seed,
                  quiz *q, fault *f);

// Adds a part with one question of each kind on the set's only case, or fails.
bool quiz_on_launch(pool *p, const case_set *set, const submission *files, text_list kinds,
                    uint64_t seed, quiz *q, fault *f);

// The test that an INI file describes.
bool quiz_from_file(pool *p, const machine *m, const char *path, uint64_t seed, quiz *q, fault *f);

// ---- Printing (sheet.c) ----

// HTML for quiz_page. The key is the sheet with its answers filled in.
const char *quiz_sheet(pool *p, const quiz *q, bool is_key);

// Each sheet starts on a new piece of paper.
bytes quiz_page(pool *p, const char *title, text_list sheets);

#endif
