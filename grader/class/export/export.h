// Fills a learning system's gradebook in from a graded folder.
#ifndef CLASS_EXPORT_EXPORT_H
#define CLASS_EXPORT_EXPORT_H

#include "class/export/policy.h"
#include "class/export/roster.h"
#include "result/result.h"

// What the instructor has asked for.
typedef struct {
    const char *folder;
    const char *gradebook;  // its path
    const char *policy;     // its path, or NULL for the folder's own
    roster_options options; // `lab` may be NULL, or any name of the lab
} export_request;

// What export needs of a record.
typedef struct {
    const char *lab;
    handin_facts handin;
    const char *no_grade; // the status of a record that is no grade, or NULL
    double score;         // out of 100
    const char *title;    // the lab's, or NULL
    const char *files;    // the same text for the same files, or NULL
    const char *place;    // in the graded folder
} export_grade;

typedef LIST_OF(export_grade) export_grade_list;

// A cell that was filled in.
typedef struct {
    const roster_student *student;
    const export_grade *work; // it may be a teammate's; under an override, NULL or no grade
    final_grade grade;
    const char *cell; // the grade as the gradebook has it, out of the roster's points
} exported_grade;

typedef LIST_OF(exported_grade) exported_grade_list;

typedef struct {
    const char *name;
    const char *title; // or NULL
    const roster *roster;
    exported_grade_list grades;
    text_index unfilled; // the roster's students who have work but no cell, by the work's place
} exported_lab;

typedef struct {
    sheet *sheet; // the gradebook, filled in, for sheet_render()
    LIST_OF(exported_lab) labs;
} export_outcome;

// `remarks` are for the instructor, also on a fault.
bool export_gradebook(pool *p, const export_request *request, export_outcome *outcome,
                      text_list *remarks, fault *f);

// ---- Whose work each row gets (matching.c) ----

typedef struct row_match {
    const export_grade *grade; // or NULL
    bool by_own_id;            // else the work's ids are a group's, or another person's
    bool by_rule;
    text_list ids;                    // every id that the row goes by, with those of its own work
    const struct row_match *teammate; // that of the other member who handed it in, or NULL
    const char *doubt;                // why the row gets no work, though some seemed to be its own
    const char *remark;               // on a match that is not plain
} row_match;

// One for each student of the roster, or NULL. Work that reaches no row is named in `remarks`.
const row_match *matching_find(pool *p, const roster *r, export_grade_list grades,
                               const policy *rules, text_list *remarks, fault *f);

// The name that work goes by. A source that has no names repeats the id.
const char *matching_name(const export_grade *grade);

// "5101 (Ana Rivera)"
const char *matching_label(pool *p, const char *id, const char *name);

typedef enum {
    NAMES_DIFFER,  // they have nothing in common
    NAMES_OVERLAP, // "Bob Smith" and "Robert Smith", or names in two scripts
    NAMES_AGREE    // but for case, accents, order, spaces, initials or a middle name
} name_match;

// An empty name agrees with any.
name_match matching_names(const char *a, const char *b);

// The same for a group's name and for what Moodle makes of it in a folder's name.
const char *matching_group_key(pool *p, const char *name);

// ---- The policy's teams (teams.c) ----

// Work that is handed in under a team's name is the team's. Gives the 'team' rules that it fits.
text_index teams_by_work_name(pool *p, const policy *rules);
text_index teams_find(pool *p, text_index teams, const export_grade *grade);

// Gives every member the team's work, or where there is more than one, none.
bool teams_share(pool *p, const roster *r, export_grade_list grades, const policy *rules,
                 row_match *matches, text_list *remarks, fault *f);

#endif
