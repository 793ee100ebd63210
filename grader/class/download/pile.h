// One student's pile: of all that they handed in, the files that could be the answer.
#ifndef CLASS_DOWNLOAD_PILE_H
#define CLASS_DOWNLOAD_PILE_H

#include "class/download/entries.h"
#include "class/download/names.h"
#include "class/download/syllabus.h"

// The limits are for one student.
#define PILE_ARCHIVE_LIMIT (64 * MIB) // an archive together with those around it
#define PILE_EXPANDED_LIMIT (256 * MIB)
enum { PILE_ENTRY_LIMIT = 20000, PILE_NESTING_LIMIT = 4, PILE_CANDIDATE_LIMIT = 64 };
#define PILE_OTHER_TEXT_LIMIT (8 * MIB)
enum { PILE_OTHER_LIMIT = 2000 };

// When Canvas received a file. It is zero for other sources.
typedef struct {
    uint64_t attachment;
    uint64_t repeat;
} upload_order;

typedef struct {
    const char *wanted; // NULL for a file of another name
    const char *path;   // an archive counts as a folder
    place_kind place;
    upload_order order;
    const char *text; // cleaned, or NULL
    const char *problem;
} candidate;

typedef LIST_OF(candidate) shortlist;

typedef struct {
    pool *pool;
    const intake_request *request;
    const syllabus *syllabus;
    LIST_OF(candidate) candidates;
    LIST_OF(candidate) others; // of other names; documents among them have no text
    size_t others_unlisted;    // past the limit
    text_list other_labs;      // whose folders were handed in
    LIST_OF(candidate) aside;  // the first of each name in a PLACE_ASIDE; never read
    text_list courses;         // the copies of the whole course
    text_list first_files;
    size_t files;
    text_list notes;
    text_list reviews;
    size_t held; // bytes of text

    // Known once the answer is chosen.
    text_list answer_folders;
    bool shows_lab;        // there is enough to tell which lab this is for
    const char *other_lab; // that lab, unless it is the one being graded

    // What archives have used of the limits.
    size_t entries;
    size_t open_bytes;
    uint64_t expanded;
    unsigned nesting;
} pile;

pile *pile_new(const intake_request *request, const syllabus *y);
void pile_free(pile *s);

// `path` is the entry's path as the student named it. What goes wrong ends up in the reviews.
void pile_add(pile *s, const entry *e, const char *path, upload_order order);

void pile_note(pile *s, const char *text);
void pile_review(pile *s, const char *reason);

// Fills in the student's files, notes and review, which last as long as the pile.
void pile_choose(pile *s, intake_student *student);

// The steps of that. `files` and `taken` start with the wanted files.
submission_file pile_choose_among(pile *s, shortlist list, const char *wanted);
void pile_add_headers(pile *s, submission *files);
void pile_doubt(pile *s, const submission *taken);

bool pile_is_outside(const pile *s, const candidate *c);     // of the lab's folder, if there is one
const char *pile_starter(const pile *s, const char *wanted); // its text, or NULL
bool pile_is_given(const pile *s, const candidate *c);       // by the course, so nobody's work

// In a copy of the whole course, the folder at its top that the path lies in; or NULL.
const char *pile_course_folder(const pile *s, const char *path);

#endif
