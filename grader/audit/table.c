// Counts what an audit found in each lab, and prints the table.
#include "audit/audit.h"

static const struct {
    const char *heading;
    audit_column part_of;
} columns[COLUMN_COUNT] = {
    [COLUMN_MUTANTS] = {"Mutants", COLUMN_MUTANTS},
    [COLUMN_MUTANTS_CAUGHT] = {"Caught", COLUMN_MUTANTS},
    [COLUMN_EQUIVALENT] = {"Equivalent", COLUMN_MUTANTS},
    [COLUMN_MISTAKES] = {"Mistakes", COLUMN_MISTAKES},
    [COLUMN_MISTAKES_CAUGHT] = {"Caught", COLUMN_MISTAKES},
    [COLUMN_ALTERNATIVES] = {"Other right answers", COLUMN_ALTERNATIVES},
    [COLUMN_ALTERNATIVES_RIGHT] = {"Score 100", COLUMN_ALTERNATIVES},
};

void audit_row_count(audit_row *row, const variant *v, const result *r)
{
    bool full_marks = !result_lost_points(r);
    if (v->kind == VARIANT_MUTANT && variants_compiled(r)) {
        row->counts[COLUMN_MUTANTS]++;
        row->counts[COLUMN_MUTANTS_CAUGHT] += variants_caught(r);
        row->counts[COLUMN_EQUIVALENT] += v->equivalent && full_marks;
    } else if (v->kind == VARIANT_MISTAKE) {
        row->counts[COLUMN_MISTAKES]++;
        row->counts[COLUMN_MISTAKES_CAUGHT] += variants_caught(r);
    } else if (v->kind == VARIANT_ALTERNATIVE) {
        row->counts[COLUMN_ALTERNATIVES]++;
        row->counts[COLUMN_ALTERNATIVES_RIGHT] += full_marks;
    }
}

static bool is_shown(const audit_row *total, size_t column)
{
    return total->counts[columns[column].part_of] > 0;
}

static void print_row(const audit_row *row, const audit_row *total)
{
    printf("| %s |", row->lab);
    for (size_t c = 0; c < COLUMN_COUNT; c++)
        if (is_shown(total, c))
            printf(" %zu |", row->counts[c]);
    putchar('\n');
}

static void print_headings(const audit_row *total)
{
    printf("\n| Lab |");
    for (size_t c = 0; c < COLUMN_COUNT; c++)
        if (is_shown(total, c))
            printf(" %s |", columns[c].heading);
    printf("\n|---|");
    for (size_t c = 0; c < COLUMN_COUNT; c++)
        if (is_shown(total, c))
            printf("--:|");
    putchar('\n');
}

void audit_table_print(audit_table table)
{
    audit_row total = {.lab = "Total"};
    for (size_t i = 0; i < table.count; i++)
        for (size_t c = 0; c < COLUMN_COUNT; c++)
            total.counts[c] += table.items[i].counts[c];
    print_headings(&total);
    for (size_t i = 0; i < table.count; i++)
        print_row(&table.items[i], &total);
    print_row(&total, &total);
    putchar('\n');
}
