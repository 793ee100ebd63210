// A student's feedback as a web page. It has no script or link, and trusts none of its text.
#ifndef REPORT_FEEDBACK_PAGE_H
#define REPORT_FEEDBACK_PAGE_H

#include "report/report.h"

// One step from the score of the work to the grade.
typedef struct {
    const char *label;
    double points; // of 100
    const char *reason;
} grade_step;

// A grade as it was exported.
typedef struct {
    const char *cell; // as the gradebook has it
    double cell_points;
    double work_score; // these two are out of 100
    double score;
    LIST_OF(grade_step) steps;
} shown_grade;

// What a page shows besides the record. Any of it may be left out.
typedef struct {
    source_list files;
    const shown_grade *grade;
    const char *grade_note; // stands in place of a grade
    const char *preface;    // for whoever opens the page as text; it is not escaped
} feedback_extras;

// A record with no checks stands for no work.
void report_feedback_page_with(FILE *out, const result *r, const feedback_extras *extras);
void report_feedback_page(FILE *out, const result *r);

// The page's listing of one file, with the record's faults, advice and comments at their lines.
void report_listing(FILE *out, const result *r, const source_file *file);

#endif
