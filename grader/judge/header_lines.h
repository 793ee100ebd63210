// Gives the lines that were reported in a student's own headers their real file and number.
#ifndef JUDGE_HEADER_LINES_H
#define JUDGE_HEADER_LINES_H

#include "result/result.h"
#include "run/headers.h"

void header_lines_in_result(pool *p, const case_set *k, result *r);

// Rewrites "host.c:N" and "kernel.cl:N", and "line N" as a line of `file`. NULL stays NULL.
const char *header_lines_in_text(pool *p, const case_set *k, const char *file, const char *text);

#endif
