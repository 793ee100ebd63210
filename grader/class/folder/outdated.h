// Finds the scores in a graded folder that are no longer for the current files, lab and seed.
//
// Who graded does not matter here, so any machine and any later clkit can export a folder.
#ifndef CLASS_FOLDER_OUTDATED_H
#define CLASS_FOLDER_OUTDATED_H

#include "course/course.h"

typedef enum {
    OUTDATED_NOT,
    OUTDATED_LAB,
    OUTDATED_SEED,
    OUTDATED_FILES,
    OUTDATED_ATTEMPT, // the same files, but handed in at another time, or now up for review
    OUTDATED_CAUSES
} outdated_cause;

typedef struct {
    text_list ids; // the student's own, and then their aliases
    outdated_cause cause;
} outdated_score;

typedef struct {
    LIST_OF(outdated_score) scores;
    const char *course;    // the root of the one that was compared with, or NULL if none was needed
    bool course_is_usual;  // it is the one that `clkit grade` would take here
    size_t judged_by_date; // records with a fingerprint that has no parts
} outdated_report;

// Keeps the course's path in FOLDER/courses/LAB.
bool outdated_note_course(const char *folder, const course *c, const lab *l, fault *f);

// For the first lab in the folder that `wanted` names; NULL names any. The lab is that of the
// course which CLKIT_COURSE names, or else of the one that graded it, or else of the usual one.
bool outdated_find(pool *p, const char *folder, const char *wanted, outdated_report *report,
                   fault *f);

#endif
