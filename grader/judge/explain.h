// Why runs did not give the answer.
#ifndef JUDGE_EXPLAIN_H
#define JUDGE_EXPLAIN_H

#include "judge/verdict.h"

// Fails the check if any of the runs is wrong. It reports the smallest wrong case and, if a larger
// one shows the cause more clearly, that one too.
void explain_wrong_runs(verdict *v, run_list runs);

// The finding at which a sanitizer ended the run, or NULL.
const finding *run_stopping_finding(const run *r);

// For a run that did not end with status 0.
diagnosis explain_ending(pool *p, const lab *l, const run *r);

#endif
