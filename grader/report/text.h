// The parts of feedback for a terminal, which the full report and the brief one share.
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "report/report.h"

enum { TEXT_WIDTH = 80, TEXT_INDENT = 6, POINTS_WIDTH = 8 };

typedef enum { PLAIN, BOLD, DIM, RED, GREEN, YELLOW } text_style;

typedef struct {
    pool *pool;
    FILE *out;
    bool colour;
    const char *folder;  // that holds the student's files, or NULL to give bare names
    size_t most_rows;    // of a compiler's log or a table of values, or 0 for all
    text_list explained; // ids whose why and try have been printed
    bool values_shown;   // a consequence shows its values only if nothing has yet
} text_writer;

const char *feedback_styled(const text_writer *g, text_style s, const char *text);

// "FILE:LINE:COLUMN: ID", with as much of the place as is known.
const char *feedback_heading(const text_writer *g, const diagnosis *d);

void feedback_put_title(const text_writer *g, const result *r);

// A line with the status, name and points of a check.
void feedback_put_row(const text_writer *g, const check_result *check);

// The check's reason and count, without its diagnoses.
void feedback_put_facts(const text_writer *g, const check_result *check);

void feedback_put_cause(text_writer *g, const diagnosis *d);
void feedback_put_warnings(const text_writer *g, const result *r, size_t most);
void feedback_put_timings(const text_writer *g, const result *r);
void feedback_put_total(const text_writer *g, const result *r);

#endif
