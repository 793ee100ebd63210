// Decides whose work each row of a gradebook gets. Where that is in doubt, it gets none.
#ifndef CLASS_EXPORT_MATCHING_H
#define CLASS_EXPORT_MATCHING_H

#include "class/export/export.h"

typedef struct {
    const export_grade *grade; // or NULL
    bool by_own_id;            // else the work's ids are a group's, or another person's
    const char *doubt;         // why the row gets no work, though some seemed to be its own
    const char *remark;        // on a match that is not plain
} row_match;

// One for each student of the roster, or NULL. Work that reaches no row is named in `remarks`.
const row_match *matching_find(pool *p, const roster *r, export_grade_list grades,
                               const policy *rules, text_list *remarks, fault *f);

// "5101 (Ana Rivera)"
const char *matching_label(pool *p, const char *id, const char *name);

#endif
