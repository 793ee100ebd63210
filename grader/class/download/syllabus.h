// What intake knows of the course: the files that it gives out, and how each lab's work looks.
#ifndef CLASS_DOWNLOAD_SYLLABUS_H
#define CLASS_DOWNLOAD_SYLLABUS_H

#include "class/download/intake.h"

typedef struct syllabus syllabus;

// What cannot be read of the course is left out. Without a course, only the starter is known.
const syllabus *syllabus_read(pool *p, const intake_request *request);

// The file of this name that the lab or the host helper comes with, or NULL. It may have no text.
const submission_file *syllabus_given(const syllabus *y, const char *name);

// Whether one of those files has this text, whatever a download has renamed it to.
bool syllabus_gives_text(const syllabus *y, const char *text);

// Whether the course has a file of this size, outside labs/, whose path this one ends in.
bool syllabus_has_file(const syllabus *y, const char *path, uint64_t size);

// Whether the starter of a wanted file is its solution already.
bool syllabus_needs_no_work(const syllabus *y, const char *wanted);

// Whether the text defines a function or kernel that the lab has in this file.
typedef enum { FIT_NO, FIT_UNKNOWN, FIT_YES } lab_fit; // unknown: the lab has none there
lab_fit syllabus_fit(const syllabus *y, const char *wanted, const char *text);

// The other lab that this text is plainly the work for, or NULL.
const char *syllabus_lab_of_text(const syllabus *y, const char *text);

// The other lab whose folder this path lies in, or NULL.
const char *syllabus_lab_of_path(const syllabus *y, const char *path);

#endif
