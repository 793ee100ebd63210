// The course: where its parts are, which labs it has, and how their starters are made.
#ifndef COURSE_COURSE_H
#define COURSE_COURSE_H

#include "course/lab.h"

typedef struct {
    const char *root;        // holds labs/ and, in an instructor's copy, solutions/
    const char *probes;      // what `make` built for use inside the sandbox
    const char *own;         // the root of the course that this program came with, or NULL
    text_list labs;          // folder names, in order
    bool is_installed;       // `make install` put it there, so nothing may be written in it
    const char *passed_over; // the handout that course_open_trusted did not use, or NULL
} course;

// The course that CLKIT_COURSE names, or else the one that this program was built in. An installed
// program takes the course that the current folder lies in, or else the one installed with it.
const course *course_open(pool *p, fault *f);

// For judging other people's work, where a student's copy must not set the rules: a handout is not
// taken just because the current folder lies in it, unless `from` is one of its labs' folders.
const course *course_open_trusted(pool *p, const char *from, fault *f);

// For a command that edits the course or records progress in it. Refuses the installed course.
const course *course_open_to_change(pool *p, fault *f);

// `name` is a folder's name, its number or the rest of it. NULL means the lab whose folder the
// process is in.
const lab *course_load_lab(pool *p, const course *c, const char *name, fault *f);

// The same, with the hidden cases that the instructor's copy may have.
const lab *course_load_whole_lab(pool *p, const course *c, const char *name, fault *f);

// The name of the lab whose folder the process is in, or NULL.
const char *course_current_lab(pool *p, const course *c);

// Its folder on one line, and whether it is the installed one.
const char *course_describe(pool *p, const course *c);

const char *course_solution_folder(pool *p, const course *c, const lab *l);

// The root of the course that came with this program, whichever is in use; or NULL.
const char *course_home(pool *p);

bool course_list_labs(pool *p, const char *root, text_list *labs, fault *f);

// Whether two labs' names differ in their numbers alone.
bool course_is_renumbering(const char *a, const char *b);

// ---- A starter is a solution without the parts that its comments fence ----

// A second copy in each lab's folder, which nobody edits: a student has no solution to reset from.
#define STARTER_FOLDER ".starter"

#define STARTER_FENCE_BEGIN "// SOLUTION BEGIN"
#define STARTER_FENCE_END "// SOLUTION END"

// `path` names the solution in messages.
const char *starter_from_solution(pool *p, const char *path, const char *solution, fault *f);

#endif
