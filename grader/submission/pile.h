// One student's pile: of all that they handed in, the files that could be the answer.
#ifndef SUBMISSION_PILE_H
#define SUBMISSION_PILE_H

#include "submission/entries.h"
#include "submission/intake.h"
#include "submission/names.h"

// The limits are for one student.
#define PILE_ARCHIVE_LIMIT (64 * MIB) // an archive together with those around it
#define PILE_EXPANDED_LIMIT (256 * MIB)
enum { PILE_ENTRY_LIMIT = 20000, PILE_NESTING_LIMIT = 4, PILE_CANDIDATE_LIMIT = 64 };

// When Canvas received a file. It is zero for other sources.
typedef struct {
    uint64_t attachment;
    uint64_t repeat;
} upload_order;

typedef struct {
    const char *wanted;
    const char *path; // an archive counts as a folder
    place_kind place;
    upload_order order;
    const char *text; // cleaned, or NULL
    const char *problem;
} candidate;

typedef struct {
    pool *pool;
    const intake_request *request;
    LIST_OF(candidate) candidates;
    LIST_OF(candidate) aside; // the first of each name in a PLACE_ASIDE; never read
    text_list courses;        // the copies of the whole course
    text_list first_files;
    size_t files;
    text_list notes;
    text_list reviews;
    size_t held; // bytes of text

    // What archives have used of the limits.
    size_t entries;
    size_t open_bytes;
    uint64_t expanded;
    unsigned nesting;
} pile;

pile *pile_new(const intake_request *request);
void pile_free(pile *s);

// `path` is the entry's path as the student named it. What goes wrong ends up in the reviews.
void pile_add(pile *s, const entry *e, const char *path, upload_order order);

void pile_note(pile *s, const char *text);
void pile_review(pile *s, const char *reason);

// Fills in the student's files, notes and review, which last as long as the pile.
void pile_choose(pile *s, intake_student *student);

#endif
