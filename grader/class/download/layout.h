// A first look at a source, by names alone: what kind it is, and which of its parts is whose.
#ifndef CLASS_DOWNLOAD_LAYOUT_H
#define CLASS_DOWNLOAD_LAYOUT_H

#include "class/download/upload.h"

// ---- Gradescope's list of who handed in what (gradescope.c) ----

#define GRADESCOPE_METADATA "submission_metadata.yml"

typedef struct {
    const char *id;   // the e-mail address, else the student id, else NULL
    const char *name; // or NULL
    text_list aliases;
} submitter;

typedef LIST_OF(submitter) submitter_list;

typedef struct {
    const char *id;
    const char *submitted; // ISO 8601, or NULL
    submitter_list submitters;
    const char *problem; // why the record could not be read in full, or NULL
} gradescope_record;

typedef LIST_OF(gradescope_record) gradescope_records;

gradescope_records gradescope_read(pool *p, FILE *stream);

// ---- The layout ----

typedef struct history history;

// What a student or a group handed in at one time.
typedef struct {
    const char *id;         // the source's own, or NULL
    const char *order;      // as in intake_student
    submitter_list members; // at least one, each with an id
    const char *submitted;
    bool late;
    const char *note;
    const char *review;
    size_t entries;
    history *history;
    upload *upload; // while its entries are being read
} found_attempt;

// A student's attempts, oldest first, with those of everyone who shared a group with them.
struct history {
    LIST_OF(found_attempt *) attempts;
    size_t entries;
    history *merged_into;

    enum { HISTORY_UNREAD, HISTORY_PUT_OFF, HISTORY_OPEN, HISTORY_TAKEN } state;
    size_t entries_read;
};

// A file or folder at the level of the source that has one or a few for each student.
typedef struct {
    const char *name;
    entry_kind kind;
    download_name parsed;
    size_t entries;      // itself and those in it
    bool holds_answer;   // a wanted file or an archive
    const char *receipt; // the "Name:" line, if this is Blackboard's record of an attempt
    const char *id;
    found_attempt *attempt; // NULL if it is not to be read
} part;

typedef struct {
    pool *pool;
    const intake_request *request;
    const char *top; // the extra folders around the parts, with a slash; or ""
    download_kind kind;
    LIST_OF(part *) parts;
    void *parts_by_name;
    bool has_metadata;
    gradescope_records records;
    LIST_OF(found_attempt *) attempts;
    LIST_OF(history *) histories;
    text_list remarks;
} download_layout;

// The layout lives in the pool, but must be closed too. It is NULL on a fault.
download_layout *layout_read(pool *p, const intake_request *request, fault *f);
void layout_close(download_layout *layout);

// Gives each part to its attempt, or makes a remark on it (owners.c).
void layout_assign(download_layout *layout);

bool layout_walk(const intake_request *request, entry_visitor visit, void *context, fault *f);

// The part that an entry lies in, or NULL. `rest` is the path below the part, or "".
part *layout_find(const download_layout *layout, const entry *e, const char **rest);

// The id that a part has in a plain folder of students, or NULL if it cannot be a student's.
const char *layout_plain_id(pool *p, const part *item);

#endif
