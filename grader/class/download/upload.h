// An upload is all that a student handed in for one attempt, with its archives opened. The answer
// is chosen from it with the help of what is known of the course.
#ifndef CLASS_DOWNLOAD_UPLOAD_H
#define CLASS_DOWNLOAD_UPLOAD_H

#include "class/download/entries.h"
#include "class/download/intake.h"
#include "class/download/names.h"

// ---- What the course gives out, and how the work for each lab looks (known_files.c) ----

typedef struct known_files known_files;

// What cannot be read of the course is left out. Without a course, only the starter is known.
const known_files *known_files_read(pool *p, const intake_request *request);

// The file of this name that the lab or the host helper comes with, or NULL. It may have no text.
const submission_file *known_given_file(const known_files *known, const char *name);

// Whether one of those files has this text, whatever a download has renamed it to.
bool known_has_text(const known_files *known, const char *text);

// Whether the course has a file of this size, outside labs/, whose path this one ends in.
bool known_has_file(const known_files *known, const char *path, uint64_t size);

// Whether the starter of a wanted file is its solution already.
bool known_needs_no_work(const known_files *known, const char *wanted);

// Whether the text defines a function or kernel that the lab has in this file.
typedef enum { FIT_NO, FIT_UNKNOWN, FIT_YES } lab_fit; // unknown: the lab has none there
lab_fit known_fit(const known_files *known, const char *wanted, const char *text);

// The other lab that this text is plainly the work for, or NULL.
const char *known_lab_of_text(const known_files *known, const char *text);

// The other lab whose folder this path lies in, or NULL.
const char *known_lab_of_path(const known_files *known, const char *path);

// Whether two texts differ only in comments and white space.
bool has_same_code(const char *a, const char *b);

// ---- The upload ----

// The limits are for one student.
#define UPLOAD_ARCHIVE_LIMIT (64 * MIB) // an archive together with those around it
#define UPLOAD_EXPANDED_LIMIT (256 * MIB)
enum { UPLOAD_ENTRY_LIMIT = 20000, UPLOAD_NESTING_LIMIT = 4, UPLOAD_CANDIDATE_LIMIT = 64 };
#define UPLOAD_OTHER_TEXT_LIMIT (8 * MIB)
enum { UPLOAD_OTHER_LIMIT = 2000 };

// When Canvas received a file. It is zero for other sources.
typedef struct {
    uint64_t attachment;
    uint64_t repeat;
} canvas_order;

typedef struct {
    const char *wanted; // NULL for a file of another name
    const char *path;   // an archive counts as a folder
    location_kind location;
    canvas_order order;
    const char *text; // cleaned, or NULL
    const char *problem;
} candidate;

typedef LIST_OF(candidate) shortlist;

typedef struct {
    pool *pool;
    const intake_request *request;
    const known_files *known;
    LIST_OF(candidate) candidates;
    LIST_OF(candidate) others; // of other names; documents among them have no text
    size_t others_unlisted;    // past the limit
    text_list other_labs;      // whose folders were handed in
    LIST_OF(candidate) aside;  // the first of each name in a LOCATION_ASIDE; never read
    LIST_OF(candidate) strays; // where the move of a lab may have left work; never graded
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
} upload;

upload *upload_new(const intake_request *request, const known_files *known);
void upload_free(upload *u);

// `path` is the entry's path as the student named it. What goes wrong ends up in the reviews.
void upload_add(upload *u, const entry *e, const char *path, canvas_order order);

void upload_note(upload *u, const char *text);
void upload_review(upload *u, const char *reason);

// Fills in the student's files, notes and review, which last as long as the upload (answer.c).
void upload_choose(upload *u, intake_student *student);

// The one text that these candidates agree on, or the reason why there is none (answer.c).
submission_file upload_choose_among(upload *u, shortlist list, const char *wanted);

// An open project's files (project.c). Its only candidates are Makefiles.
submission upload_choose_project(upload *u);

const char *upload_starter(const upload *u, const char *wanted); // its text, or NULL
bool upload_is_given(const upload *u, const candidate *c);       // by the course, so nobody's work

// In a copy of the whole course, the folder at its top that the path lies in; or NULL.
const char *upload_course_folder(const upload *u, const char *path);

#endif
