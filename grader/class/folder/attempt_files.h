// The files of one attempt, byte for byte: all that its folder holds but handin.json and what is
// hidden. Nothing here depends on the lab, so an edit to lab.ini cannot make a file be dropped.
#ifndef CLASS_FOLDER_ATTEMPT_FILES_H
#define CLASS_FOLDER_ATTEMPT_FILES_H

#include "course/submission.h"

typedef struct {
    const char *name; // may lie in a subfolder
    bytes contents;
} attempt_file;

typedef LIST_OF(attempt_file) attempt_files;

attempt_files attempt_files_of(pool *p, const submission *files);

// A folder that is not there has none.
bool attempt_files_read(pool *p, const char *folder, attempt_files *files, fault *f);

// Makes the folder hold these and no others.
bool attempt_files_write(const char *folder, attempt_files files, fault *f);

bool attempt_files_have(attempt_files files, const attempt_file *wanted);
bool attempt_files_equal(attempt_files a, attempt_files b);

#endif
