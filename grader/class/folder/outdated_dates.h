// A fingerprint without parts can be worked out only by the program that made it. For such a
// record, the dates of the files and the points of the checks tell what has changed since.
#ifndef CLASS_FOLDER_OUTDATED_DATES_H
#define CLASS_FOLDER_OUTDATED_DATES_H

#include "class/folder/outdated.h"
#include "course/submission.h"
#include "result/result.h"

// When the oldest and the newest of a lab's files were written, in seconds.
typedef struct {
    double oldest;
    double newest;
} lab_dates;

bool outdated_date_lab(pool *p, const course *c, const lab *l, lab_dates *dates, fault *f);

bool outdated_lab_changed(pool *p, const lab *l, lab_dates dates, const result *r,
                          const char *place);

bool outdated_files_changed(pool *p, const char *folder, const lab *l, const submission *files,
                            const char *place);

#endif
