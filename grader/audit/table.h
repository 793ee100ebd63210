// What an audit counted in each lab, as the rows of a Markdown table.
#ifndef AUDIT_TABLE_H
#define AUDIT_TABLE_H

#include "audit/variants.h"

typedef enum {
    COLUMN_MUTANTS,
    COLUMN_MUTANTS_CAUGHT,
    COLUMN_EQUIVALENT,
    COLUMN_MISTAKES,
    COLUMN_MISTAKES_CAUGHT,
    COLUMN_ALTERNATIVES,
    COLUMN_ALTERNATIVES_RIGHT,
    COLUMN_COUNT
} audit_column;

typedef struct {
    const char *lab;
    size_t counts[COLUMN_COUNT];
} audit_row;

typedef LIST_OF(audit_row) audit_table;

void audit_row_count(audit_row *row, const variant *v, const result *r);

// Leaves out the kinds of variant that no lab had.
void audit_table_print(audit_table table);

#endif
