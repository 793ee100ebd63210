// Every attempt of a student is kept, with its record. The student's place holds a copy of the one
// that counts, and an edit to that copy is an attempt too: a mend.
//
// The caller holds the folder's lock. Whatever is cut short is finished by the next attempts_open.
#ifndef CLASS_FOLDER_ATTEMPTS_H
#define CLASS_FOLDER_ATTEMPTS_H

#include "class/download/intake.h"
#include "class/folder/folder.h"

// ---- An attempt's files (attempt_store.c) ----

// They are kept byte for byte: all that its folder holds but handin.json and what is
// hidden. Nothing here depends on the lab, so an edit to lab.ini cannot make a file be dropped.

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

// ---- The list of a student's attempts at one lab (attempt_store.c) ----

// An attempt exists, and counts, from the moment that this one file says so.

typedef struct {
    const char *id;     // the source's own, or NULL
    const char *order;  // the source's own, or NULL
    const char *digest; // of the files as they were read
    const char *doubt;  // why a person must look, besides what the source gave; or NULL
    unsigned mend_of;   // the attempt whose files were edited in the graded folder, or 0
    bool inherited;     // found in a folder that had no list, so its id and order are not known
    bool reviewed;      // a person has settled the doubts that the source gave
} attempt;

// Attempts are numbered from 1, as they were stored, and 0 is none.
typedef struct {
    LIST_OF(attempt) all;
    unsigned latest; // by the source; a mend or a choice does not change it
    unsigned counts;
    unsigned shown; // whose files the student's place holds; behind `counts` during a change
} attempt_log;

// A student with no list has no attempts.
bool attempt_log_load(pool *p, const char *place, attempt_log *log, fault *f);
bool attempt_log_store(const char *place, const attempt_log *log, fault *f);

// It lasts until one is added.
attempt *attempt_at(const attempt_log *log, unsigned number);

// The attempt that a source gave: this one, or the one that it mends.
unsigned attempt_origin(const attempt_log *log, unsigned number);

// The folder of its files. graded_record_path and graded_facts_path apply to it too.
const char *attempt_place(pool *p, const char *place, unsigned number);

// ---- Taking and choosing attempts ----

typedef struct {
    pool *pool;
    const char *place;
    const lab *lab;
    attempt_log log;
    text_list remarks; // what the instructor should hear of, each a sentence about this student
} attempts;

// Also keeps what the place holds as an attempt, if it is none yet.
bool attempts_open(pool *p, const char *place, const lab *l, attempts *a, fault *f);

// Stores what a source gave, unless it was read before, and lets it count if it is the latest.
// In a plain folder, what is there now is the latest, even if it was read before.
// `*behind` is its number if a later one is stored, and else 0.
bool attempts_take(attempts *a, const intake_student *student, unsigned *behind, fault *f);

// A person's choice. Choosing the one that counts already settles its review.
bool attempts_choose(attempts *a, unsigned number, fault *f);

// What the source said of an attempt, with the review that is still open.
bool attempts_facts(const attempts *a, unsigned number, handin_facts *facts, fault *f);

#endif
