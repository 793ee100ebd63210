// A graded folder: what a class handed in, and its records, from which every report is made.
//
//     clkit.json                       the folder's format
//     seeds/LAB                        the lab's secret seed
//     students/ID/LAB/                 the files that were graded, cleaned
//     students/ID/LAB/handin.json      a record with no grade: what the source said of them
//     students/ID/LAB.json             the record
//     students/ID/LAB.attempts/        every attempt's files and record; the above is one of them
//
// Every file is written whole and then renamed, so a crash loses nothing and several machines can
// share the folder.
#ifndef CLASS_FOLDER_GRADEBOOK_H
#define CLASS_FOLDER_GRADEBOOK_H

#include "result/result.h"

enum { GRADEBOOK_FORMAT = 1 };

// Makes the folder if need be. Refuses one that a newer clkit wrote, or one with other contents.
bool gradebook_open(const char *folder, fault *f);

// A step of that. It shuts out git and other users, except a group that was let in on purpose, and
// sets the umask of this process to match.
bool gradebook_make_private(const char *folder, fault *f);

// For a folder that must have been graded already.
bool gradebook_open_existing(const char *folder, fault *f);

// Returns a descriptor to close, or -1. `waiting` is called first if another run holds the lock.
int gradebook_lock(const char *folder, void (*waiting)(void), fault *f);

// `*found` says whether the lab has a seed yet.
bool gradebook_load_seed(const char *folder, const char *lab, bool *found, uint64_t *seed,
                         fault *f);
bool gradebook_store_seed(const char *folder, const char *lab, uint64_t seed, fault *f);

// "FOLDER/students/ID/LAB", with an id that is no safe name for a folder escaped. It is the folder
// of the files, and with ".json" the record.
const char *gradebook_place(pool *p, const char *folder, const char *student, const char *lab);
const char *gradebook_record_path(pool *p, const char *place);
const char *gradebook_handin_path(pool *p, const char *place);
const char *gradebook_attempts_path(pool *p, const char *place);

// The places of all who have handed in this lab.
bool gradebook_places(pool *p, const char *folder, const char *lab, text_list *places, fault *f);

// Visits every record, by student and then by lab. Work that awaits grading is visited as a record
// that is incomplete. The record lasts for the call.
typedef bool gradebook_visitor(const result *r, const char *place, void *context, fault *f);
bool gradebook_visit(const char *folder, gradebook_visitor *visit, void *context, fault *f);

// The same for the lab of exactly this name.
bool gradebook_visit_lab(const char *folder, const char *lab, gradebook_visitor *visit,
                         void *context, fault *f);

#endif
