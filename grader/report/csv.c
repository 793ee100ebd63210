#include <csv.h>
#include <string.h>

#include "report/report.h"

// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
static void put_cell(pool *p, FILE *out, const char *text, char after)
{
    const char *start = text + strspn(text, " ");
    if (*start && strchr("=+-@\t\r", *start))
        text = text_format(p, "'%s", text);
    if (strpbrk(text, ",;\"\r\n") || text[0] == ' ' || text_ends(text, " "))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
    fputc(after, out);
}

void report_csv_header(FILE *out)
{
    fputs("student,name,lab,score,max_score,status,diagnoses\n", out);
}

void report_csv_row(FILE *out, const result *r)
{
    pool *p = pool_new();
    const char *student = r->handin.student ? r->handin.student : "";
    const char *standing = result_standing(r);
    put_cell(p, out, student, ',');
    put_cell(p, out, r->handin.name ? r->handin.name : student, ',');
    put_cell(p, out, r->lab, ',');
    if (text_equal(standing, "graded"))
        fprintf(out, "%u", result_score(r));
    fprintf(out, ",%u,%s,", result_max_score(r), standing);
    put_cell(p, out, text_join(p, result_causes(p, r), " "), '\n');
    pool_free(p);
}
