// Why a line of a kernel takes time, for judge/advice.c.
#ifndef JUDGE_SLOW_CAUSES_H
#define JUDGE_SLOW_CAUSES_H

#include "judge/advice.h"

// Sets of limits.
#define BIT(limit) (1U << LIMIT_TIME_##limit)
#define WAITING (BIT(BARRIERS) | BIT(LATENCY))
#define ALL_WORK (~(BIT(MEMORY) | BIT(GROUPS)))

typedef struct {
    pool *pool;
    const launch_counts *counts;
    line_measurements line;
} place;

// Why one line takes time, and what would become of that time.
typedef struct {
    diagnosis told;
    const char *mended; // starts the sentence on the gain
    unsigned limits;    // the times that would fall, as bits
    double kept;        // the share of them that would stay
} cause;

// The first line with the most of a measure. It has no counts if no line has any.
place busiest_line(const place *from, const char *measure);

cause slow_cause(const place *at, cost_limit limit);

#endif
