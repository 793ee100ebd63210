// A solution's equivalent.ini: the mutants that are right answers, each with the reason.
#ifndef AUDIT_EQUIVALENTS_H
#define AUDIT_EQUIVALENTS_H

#include "base/file.h"

#define EQUIVALENTS_FILE "equivalent.ini"

enum { EQUIVALENTS_FORMAT = 1 };

// The mutants' names. A solution without the file has none.
bool equivalents_read(pool *p, const char *solution_folder, text_list *names, fault *f);

#endif
