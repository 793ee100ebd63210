// What a launch's counts say about its speed. Nothing here knows of labs or cases.
#ifndef JUDGE_ADVICE_H
#define JUDGE_ADVICE_H

#include "base/cost.h"
#include "result/result.h"

typedef struct {
    measurement_list totals;
    line_measurements_list lines;
    unsigned warp_width;
    size_t work_items; // or 0 if that is not known
} launch_counts;

typedef struct {
    cost_limit limit;
    const char *limit_name; // "local memory"
    diagnosis cause;        // its id, message, advice, file and line
    const char *gain;       // a sentence
    uint64_t cost_after;    // by the model, if the advice is taken
} speed_advice;

typedef LIST_OF(speed_advice) advice_list;

// First what limits the launch, and then any other causes that are worth mending. The list is empty
// if the counts have no times (advice.c).
advice_list advice_for(pool *p, const launch_counts *counts);

// The same for one limit, however little time it takes.
speed_advice advice_on_limit(pool *p, const launch_counts *counts, cost_limit limit);

// The cause and the line that adds most to it, where `measure` is above `goal` (cost.c).
diagnosis counts_explain(pool *p, const launch_counts *counts, const char *measure, uint64_t goal);

#endif
