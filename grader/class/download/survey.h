// A first look at a source, by names alone: what kind it is, and which of its parts is whose.
#ifndef CLASS_DOWNLOAD_SURVEY_H
#define CLASS_DOWNLOAD_SURVEY_H

#include "class/download/download_name.h"
#include "class/download/gradescope.h"
#include "class/download/pile.h"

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
    pile *pile; // while its entries are being read
} attempt;

// A student's attempts, oldest first, with those of everyone who shared a group with them.
struct history {
    LIST_OF(attempt *) attempts;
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
    attempt *attempt; // NULL if it is not to be read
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
    LIST_OF(attempt *) attempts;
    LIST_OF(history *) histories;
    text_list remarks;
} survey;

// The survey lives in the pool, but must be closed too. It is NULL on a fault.
survey *survey_source(pool *p, const intake_request *request, fault *f);
void survey_close(survey *s);

// Gives each part to its attempt, or makes a remark on it.
void survey_assign(survey *s);
void survey_link_attempts(survey *s); // the last step of that

bool survey_walk(const intake_request *request, entry_visitor visit, void *context, fault *f);

// The part that an entry lies in, or NULL. `rest` is the path below the part, or "".
part *survey_find(const survey *s, const entry *e, const char **rest);

// The id that a part has in a plain folder of students, or NULL if it cannot be a student's.
const char *survey_plain_id(pool *p, const part *item);

#endif
