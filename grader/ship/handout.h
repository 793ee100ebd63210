// The files of the students' repository.
#ifndef SHIP_HANDOUT_H
#define SHIP_HANDOUT_H

#include "ship/contents.h"

// Adds the folder names of the labs in `choice`, such as "1-3,05,transpose", to `labs`.
bool handout_choose_labs(pool *p, const course *c, const char *choice, text_list *labs, fault *f);

// The grader, the labs, the students' pages and templates/handout/. A link to a file that stays
// behind becomes plain text.
bool handout_contents(pool *p, const course *c, text_list labs, contents *files, fault *f);

#endif
