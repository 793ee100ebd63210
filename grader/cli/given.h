// The files that the course gives. A student's commands grade with them as they were handed out.
#ifndef CLI_GIVEN_H
#define CLI_GIVEN_H

#include "course/submission.h"
#include "ship/originals.h"

// The given files that were edited or removed, of those that this lab's score can depend on.
bool given_find_edits(pool *p, const course *c, const char *lab_name, edited_files *edits,
                      fault *f);

// `warning` names those edits, or becomes NULL. One that grading cannot leave out is a fault.
bool given_warn(pool *p, const course *c, const lab *l, const char **warning, fault *f);

// The lab as the instructor has it: `l`, or a temporary copy without the student's edits and
// headers. It warns as above. `from` is the folder of the work, or NULL for the lab's own.
const lab *given_lab(pool *p, const course *c, const lab *l, const char *from, const char **warning,
                     fault *f);

// The same, and the warning goes to the standard error.
const lab *given_lab_telling(pool *p, const course *c, const lab *l, const char *from, fault *f);

// submission_read(), less the lab's given headers.
bool given_read_work(pool *p, const lab *l, const char *folder, submission *files, fault *f);

#endif
