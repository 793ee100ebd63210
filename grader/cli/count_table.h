// The output of clkit count (docs/cost-model.md).
#ifndef CLI_COUNT_TABLE_H
#define CLI_COUNT_TABLE_H

#include <stdio.h>

#include "evidence/run.h"

void count_table_text(FILE *out, pool *p, const lab *l, run_list runs, const char *source);
void count_table_json(FILE *out, const lab *l, run_list runs);

#endif
