// What the student's commands share: where each lab stands, which is next, and hints.
#ifndef CLI_STUDENT_H
#define CLI_STUDENT_H

#include <stdio.h>

#include "cli/cli.h"
#include "course/course.h"
#include "course/submission.h"
#include "result/progress.h"

// Short enough to type into a replay command.
enum { LARGEST_RANDOM_SEED = 9999 };

typedef enum { LAB_NOT_STARTED, LAB_EDITED, LAB_SCORED, LAB_DONE } lab_state;

typedef struct {
    const lab *lab;
    lab_state state;
    const result *last;  // the last full check, or NULL; the files may have changed since
    const char *problem; // why the lab's progress cannot be read, or NULL
} standing;

bool student_standing(pool *p, const course *c, const char *name, standing *s, fault *f);
bool student_is_done(const result *r);

// Whether the lab's files in `folder` differ from its starter, as text.
bool student_has_started(pool *p, const lab *l, const char *folder);

// The first lab that is not done, from the one after `after` (or the first) and round again.
// `name` becomes NULL if there is none.
bool student_next_lab(pool *p, const course *c, const char *after, const char **name, fault *f);

// The course of a command that has the option --from.
const course *student_open_course(cli_call *call);

// The lab that the call names, or whose folder the process is in, or else the first that is not
// done, which it announces.
const lab *student_choose_lab(cli_call *call, const course *c);

// Records a full check of the lab's own files. Returns a warning if it could not, or else NULL.
const char *student_record(pool *p, const course *c, const lab *l, const submission *files,
                           const result *r);

// Prints a line about the command itself on the standard error, unless `text` is NULL.
void student_tell(pool *p, const char *text);

bool student_print_list(FILE *out, pool *p, const course *c, fault *f);
void student_give_hint(FILE *out, pool *p, const course *c, const lab *l, const result *r);

#endif
