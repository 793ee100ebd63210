// The submission of an open project: its Makefile, and then every other text file in its folder.
#ifndef COURSE_PROJECT_H
#define COURSE_PROJECT_H

#include "course/submission.h"

// A lab whose `files` has this is an open project.
#define PROJECT_MAKEFILE "Makefile"

#define PROJECT_SIZE_LIMIT (4 * MIB)
enum { PROJECT_MOST_FILES = 200 };

bool project_is_named(text_list files);

// Whether a project leaves out what has this path in it, as it does hidden files and build/.
bool project_ignores(pool *p, const char *path);

// A project that so far has only this Makefile.
submission project_begin(pool *p, submission_file makefile);

// Adds a file, unless it is ignored. Past a limit it returns false, and the project is then only a
// Makefile with that problem.
bool project_add(pool *p, submission *files, submission_file file);

// Adds all that lies in the folder. `read` is asked for each path but those of links to folders.
void project_add_folder(pool *p, submission *files, const char *folder, submission_reader *read,
                        void *context);

#endif
