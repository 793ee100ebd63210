// The instructor's rules: deadlines, teams, adjustments and what makes the term's total. They apply
// at export, so the records keep their raw scores. docs/policy.md has the format.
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
    POLICY_ADJUST,
    POLICY_TEAM,
    POLICY_LATE_DAYS,
    POLICY_WEIGHT,
    POLICY_DROP_LOWEST,
    POLICY_BEHIND,
    POLICY_KINDS
} policy_kind;

typedef struct {
    policy_kind kind;
    const char *student; // an id or a team's name; "" in a rule for everyone
    const char *lab;     // as it was written
    bool names_lab;      // else it is for every lab, and one that names the lab beats it
    int64_t seconds;     // since 1970, or a length if `is_length`
    bool is_length;
    double points; // or a weight
    bool is_percent;
    unsigned count;   // of late days or of labs
    const char *name; // a team's, or an id or a name in the graded folder
    const char *reason;
    unsigned line;
    const char *owner; // the student who has claimed it, or NULL
} policy_rule;

typedef LIST_OF(const policy_rule *) policy_rule_list;

typedef struct {
    const char *path;
    LIST_OF(policy_rule) rules;
    text_index by_student; // the keys are value_id_key()'s
    text_index by_team;    // the 'team' rules, by the same key of the team's name
} policy;

// ---- Reading it (policy.c, and policy_forms.c for each rule's value) ----

// Reads the rules of all labs. A rule that names none of `known_labs` is refused. A time-zone rule
// sets TZ for the process.
bool policy_parse(pool *p, const char *path, bytes saved, text_list known_labs, policy *all,
                  fault *f);

// Puts TZ back as it was before any policy set it.
void policy_restore_zone(void);

// The rules that hold in one lab, or with NULL those that name no lab. All below take these.
bool policy_for_lab(pool *p, const policy *all, const char *lab, policy *rules, fault *f);

// A lab whose deadline was forgotten must not be exported as if everyone were on time.
bool policy_check_deadline(const policy *rules, const char *lab, fault *f);

typedef enum { NEVER, MAYBE, ALWAYS } cell_use;

typedef struct {
    const char *name;
    cell_use student;
    cell_use lab;
    // Returns NULL, or what is wrong in words that follow the text.
    const char *(*read)(pool *p, const char *text, policy_rule *rule);
} policy_form;

extern const policy_form policy_forms[POLICY_KINDS];

// ---- Applying it (final.c) ----

// What is known of one student's work.
typedef struct {
    text_list ids;          // every id that they go by
    text_list handed_in_by; // the ids of the teammate who handed it in, if one did
    bool has_score;
    bool awaits_score; // there is work, so it can be late, but it has no grade yet
    double score;      // out of 100
    bool has_time;
    int64_t submitted;
    bool marked_late;
    int64_t own_due;           // the deadline that the gradebook gives them, or 0
    const char *held;          // why the work counts only with a 'submitted' rule, or NULL
    unsigned late_days_left;   // at most, if `unsettled_lab` is set
    const char *unsettled_lab; // an earlier one that took an unknown number of late days, or NULL
} policy_case;

// Call it once for each student. It refuses a rule that fits two students, and two rules that set
// one thing for one student.
bool policy_claim(pool *p, policy *rules, text_list ids, const char *who, fault *f);

// The rule of this kind that holds for a student, or with no ids for everyone. NULL if none does.
const policy_rule *policy_rule_for(pool *p, const policy *rules, policy_kind kind, text_list ids);

// The 'team' rules of the team with this name.
text_index policy_team(pool *p, const policy *rules, const char *name);

// A student's deadline, with the policy's extension. 0 if the lab has none.
int64_t policy_due(pool *p, const policy *rules, text_list ids);

bool policy_has_deadline(const policy *rules);

final_grade policy_apply(pool *p, const policy *rules, const policy_case *work);

#endif
