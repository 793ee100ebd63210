// A first look at a source, by names alone: what kind it is, and which of its parts is whose.
#ifndef SUBMISSION_SURVEY_H
#define SUBMISSION_SURVEY_H

#include "submission/download_name.h"
#include "submission/gradescope.h"
#include "submission/pile.h"

// Someone who handed in, or a group that did.
typedef struct {
    const char *id;
    submitter_list members; // at least one
    const char *submitted;
    bool late;
    const char *note;
    const char *review;

    size_t entries_left;
    pile *pile; // while their entries are being read
    bool put_off;
    bool taken;
} owner;

// A file or folder at the level of the source that has one or a few for each student.
typedef struct {
    const char *name;
    entry_kind kind;
    download_name parsed;
    size_t entries;      // itself and those in it
    bool holds_answer;   // a wanted file or an archive
    const char *receipt; // the "Name:" line, if this is Blackboard's record of an attempt
    const char *id;
    owner *owner; // NULL if it is not to be read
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
    LIST_OF(owner *) owners;
    text_list remarks;
} survey;

// The survey lives in the pool, but must be closed too. It is NULL on a fault.
survey *survey_source(pool *p, const intake_request *request, fault *f);
void survey_close(survey *s);

// Gives each part to its owner, or makes a remark on it.
void survey_assign(survey *s);

bool survey_walk(const intake_request *request, entry_visitor visit, void *context, fault *f);

// The part that an entry lies in, or NULL. `rest` is the path below the part, or "".
part *survey_find(const survey *s, const entry *e, const char **rest);

// The id that a part has in a plain folder of students, or NULL if it cannot be a student's.
const char *survey_plain_id(pool *p, const part *item);

#endif
