// The instructor's rules for one lab: a deadline with its penalty, extensions and overrides. They
// apply at export, so the records keep their raw scores. docs/grading.md has the format.
#ifndef CLASS_EXPORT_POLICY_H
#define CLASS_EXPORT_POLICY_H

#include "class/export/final.h"
#include "class/export/sheet.h"
#include "class/export/values.h"

enum { POLICY_FORMAT = 1 };

typedef enum {
    POLICY_DUE,
    POLICY_GRACE,
    POLICY_PENALTY,
    POLICY_MOST_PENALTY,
    POLICY_EXTENSION,
    POLICY_SUBMITTED,
    POLICY_OVERRIDE,
    POLICY_WORK,
    POLICY_KINDS
} policy_kind;

typedef struct {
    policy_kind kind;
    const char *student; // "" in a rule for everyone
    bool names_lab;      // else it is for every lab, and one that names the lab beats it
    int64_t seconds;     // since 1970, or a length if `is_length`
    bool is_length;
    double points;
    const char *work; // an id or a name in the graded folder
    const char *reason;
    unsigned line;
    const char *owner; // the student who has claimed it, or NULL
} policy_rule;

typedef struct {
    const char *path;
    LIST_OF(policy_rule) rules;
    text_index by_student; // the keys are value_id_key()'s
} policy;

// What is known of one student's work.
typedef struct {
    text_list ids; // every id that they go by
    bool has_score;
    double score; // out of 100
    bool has_time;
    int64_t submitted;
    bool marked_late;
    int64_t own_due;  // the deadline that the gradebook gives them, or 0
    const char *held; // why the work counts only with a 'submitted' rule, or NULL
} policy_case;

// Keeps the rules for `lab`. A rule that names none of `known_labs` is refused. A time-zone rule
// sets TZ for the process.
bool policy_parse(pool *p, const char *path, bytes saved, const char *lab, text_list known_labs,
                  policy *rules, fault *f);

// Call it once for each student. It refuses a rule that fits two students, and two rules that set
// one thing for one student.
bool policy_claim(pool *p, policy *rules, text_list ids, const char *who, fault *f);

// The rule of this kind that holds for a student, or NULL.
const policy_rule *policy_rule_for(pool *p, const policy *rules, policy_kind kind, text_list ids);

final_grade policy_apply(pool *p, const policy *rules, const policy_case *work);

bool policy_has_deadline(const policy *rules);

#endif
