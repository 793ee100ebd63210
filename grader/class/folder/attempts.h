// Every attempt of a student is kept, with its record. The student's place holds a copy of the one
// that counts, and an edit to that copy is an attempt too: a mend.
//
// The caller holds the folder's lock. Whatever is cut short is finished by the next attempts_open.
#ifndef CLASS_FOLDER_ATTEMPTS_H
#define CLASS_FOLDER_ATTEMPTS_H

#include "class/folder/attempt_files.h"
#include "class/folder/attempt_log.h"
#include "class/folder/handin.h"

typedef struct {
    pool *pool;
    const char *place;
    const lab *lab;
    attempt_log log;
    text_list news; // what the instructor should hear of, each a sentence about this student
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

// The steps of the above. An added attempt exists once the list is stored, as attempts_count does.
bool attempts_add(attempts *a, attempt added, attempt_files files, fault *f);
bool attempts_count(attempts *a, unsigned number, fault *f);
bool attempts_show_facts(const attempts *a, fault *f);
const char *attempts_digest(pool *p, const submission *files);

#endif
