// The course: where its parts are, and which labs it has.
#ifndef LAB_COURSE_H
#define LAB_COURSE_H

#include "lab/lab.h"

typedef struct {
    const char *root;   // holds labs/ and, in an instructor's copy, solutions/
    const char *probes; // what `make` built for use inside the sandbox
    text_list labs;     // folder names, in order
} course;

// The course is the one that this program was built in, unless CLKIT_COURSE names another folder.
const course *course_open(pool *p, fault *f);

// `name` is a folder's name, its number or the rest of it. NULL means the lab whose folder the
// process is in.
const lab *course_load_lab(pool *p, const course *c, const char *name, fault *f);

// The name of the lab whose folder the process is in, or NULL.
const char *course_current_lab(pool *p, const course *c);

// The same, with the hidden cases that the instructor's copy may have.
const lab *course_load_whole_lab(pool *p, const course *c, const char *name, fault *f);

const char *course_solution_folder(pool *p, const course *c, const lab *l);

#endif
