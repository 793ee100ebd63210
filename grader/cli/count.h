// What `clkit count` says of a kernel's run, which `run` and `inspect` say too.
#ifndef CLI_COUNT_H
#define CLI_COUNT_H

#include "report/report.h"
#include "run/evidence.h"

counted_case count_describe(pool *p, const evidence *e, const case_run *r);

// A launch of a user's own may be tiny, and then cannot do with fewer groups. If starting them takes
// most of its time, no advice is left.
void count_drop_advice_on_few_groups(counted_case *c);

#endif
