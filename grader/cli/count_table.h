// The output of clkit count (docs/cost-model.md).
#ifndef CLI_COUNT_TABLE_H
#define CLI_COUNT_TABLE_H

#include <stdio.h>

#include "run/case_set.h"
#include "run/run.h"

void count_table_text(FILE *out, pool *p, const case_set *k, run_list runs);
void count_table_json(FILE *out, const case_set *k, run_list runs);

#endif
