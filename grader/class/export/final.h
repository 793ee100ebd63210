// A student's final grade for one lab: the score of their work, and what the policy made of it. The
// gradebook, the feedback and the term's totals all show this.
#ifndef CLASS_EXPORT_FINAL_H
#define CLASS_EXPORT_FINAL_H

#include "base/text.h"

typedef enum {
    CHANGE_LATE_DAYS, // of the term's budget; they cost no points
    CHANGE_LATE,
    CHANGE_ADJUST,
    CHANGE_LIMIT, // a grade stays between 0 and 100
    CHANGE_OVERRIDE
} change_kind;

typedef struct {
    change_kind kind;
    double points;      // of the lab's 100; below 0 for a loss
    const char *reason; // for the student to read: "2 days late", or the instructor's own words
} grade_change;

typedef struct {
    bool has_score;
    double work_score;             // out of 100, with the marks by hand; 0 without graded work
    LIST_OF(grade_change) changes; // their points lead from `work_score` to `score`
    double score;                  // out of 100
    unsigned late_days;            // spent on this lab
    const char *remark;            // for the instructor: what was done and why, or NULL
    bool time_unknown;             // there is a deadline, and nothing says when the work came
    bool lateness_unknown;         // it is late, so it spends late days, but nothing says how many
} final_grade;

#endif
