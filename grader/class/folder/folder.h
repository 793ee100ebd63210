// A graded folder: what a class handed in, and its records, from which every report is made.
//
//     clkit.json                       the folder's format
//     seeds/LAB                        the lab's secret seed
//     courses/LAB                      the path of the course that graded it
//     gradebooks/LAB.json              who was in the gradebook at its last export
//     students/ID/LAB/                 the files that were graded, cleaned
//     students/ID/LAB/handin.json      a record with no grade: what the source said of them
//     students/ID/LAB.json             the record
//     students/ID/LAB.marks            marks by hand
//     students/ID/LAB.attempts/        every attempt's files and record; the above is one of them
//
// Every file is written whole and then renamed, so a crash loses nothing and several machines can
// share the folder.
#ifndef CLASS_FOLDER_FOLDER_H
#define CLASS_FOLDER_FOLDER_H

#include "course/course.h"
#include "course/submission.h"
#include "result/result.h"

enum { GRADED_FORMAT = 1 };

// Makes the folder if need be. Refuses one that a newer clkit wrote, or one with other contents. It
// shuts out git and other users, except a group that was let in on purpose, and sets the umask of
// this process to match.
bool graded_open(const char *folder, fault *f);

// For a folder that must have been graded already.
bool graded_open_existing(const char *folder, fault *f);

// Opens the folder and locks it, unless `*lock` holds it already. That is a descriptor to close, or
// -1. It says on stderr if it must wait for another run.
bool graded_lock(const char *folder, int *lock, fault *f);

// `*found` says whether the lab has a seed yet.
bool graded_load_seed(const char *folder, const char *lab_name, bool *found, uint64_t *seed,
                      fault *f);
bool graded_store_seed(const char *folder, const char *lab_name, uint64_t seed, fault *f);

// "FOLDER/students/ID/LAB", with an id that is no safe name for a folder escaped. It is the folder
// of the files, and with ".json" the record.
const char *graded_place(pool *p, const char *folder, const char *student, const char *lab_name);
const char *graded_record_path(pool *p, const char *place);
const char *graded_facts_path(pool *p, const char *place);
const char *graded_attempts_path(pool *p, const char *place);

// The places of all who have handed in this lab.
bool graded_places(pool *p, const char *folder, const char *lab_name, text_list *places, fault *f);

// Visits the records of the lab of exactly this name, or of all labs if it is NULL, by student.
// Work that awaits grading is visited as a record that is incomplete. The record lasts for the
// call.
typedef bool graded_visitor(const result *r, const char *place, void *context, fault *f);
bool graded_visit(const char *folder, const char *lab_name, graded_visitor *visit, void *context,
                  fault *f);

// ---- A student's files ----

// A student's cleaned files in the graded folder. Grading reads only these, so it needs the
// download just once, and any machine that sees the folder can take part.

typedef struct {
    handin_facts facts;
    submission files;
} stored_work;

// A file that could not be taken is kept under its name and this ending, and says why.
#define PROBLEM_ENDING ".problem"

bool graded_store_facts(const char *place, const lab *l, const handin_facts *facts, fault *f);
bool graded_load_facts(pool *p, const char *place, handin_facts *facts, fault *f);
submission graded_load_files(pool *p, const char *place, const lab *l);
bool graded_load_work(pool *p, const char *place, const lab *l, stored_work *work, fault *f);

// A record whose checks all have this status and no score.
result graded_blank_result(pool *p, const lab *l, check_status status, const char *reason);

// ---- Scores that a regrade lowers ----

// A grade is noted on disk before anything replaces it, so a lower score is named even if
// another run or another machine does the grading.

// Notes the student's record if it is a grade, unless a better one is noted already.
bool graded_remember_score(const char *place, fault *f);

// `r` is the student's current record. Returns words such as "fell from 100/100 to 70/100", or
// NULL.
const char *graded_describe_lower_score(pool *p, const char *place, const result *r);

// Once the student has a grade again, and any lower score has been named.
void graded_forget_score(const char *place);

// ---- Scores that are out of date (outdated.c) ----

// They are no longer for the current files, lab and seed. Who graded does not matter here, so any
// machine and any later clkit can export a folder.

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

// Refuses a lab that the folder has under an earlier number, since it would count twice.
bool outdated_check_number(const char *folder, const course *c, const lab *l, fault *f);

// Keeps the course's path in FOLDER/courses/LAB.
bool outdated_note_course(const char *folder, const course *c, const lab *l, fault *f);

// For the first lab in the folder that `wanted` names; NULL names any. The lab is that of the
// course which CLKIT_COURSE names, or else of the one that graded it, or else of the usual one.
bool outdated_find(pool *p, const char *folder, const char *wanted, outdated_report *report,
                   fault *f);

// The lab of exactly this name that outdated_find() compares with, or NULL.
const lab *outdated_lab(pool *p, const char *folder, const char *name);

#endif
