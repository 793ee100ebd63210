#include <csv.h>
#include <string.h>

#include "report/report.h"

// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
void report_csv_cell(FILE *out, const char *text, char after)
{
    pool *p = pool_new();
    text = text ? text : "";
    const char *start = text + strspn(text, " ");
    if (*start && strchr("=+-@\t\r", *start))
        text = text_format(p, "'%s", text);
    if (strpbrk(text, ",;\"\r\n") || text[0] == ' ' || text_ends(text, " "))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
    fputc(after, out);
    pool_free(p);
}

void report_csv_header(FILE *out)
{
    fputs("student,name,lab,score,max_score,status,diagnoses,submitted,late,review\n", out);
}

void report_csv_row(FILE *out, const result *r)
{
    pool *p = pool_new();
    const char *student = r->handin.student ? r->handin.student : "";
    const char *standing = result_standing(r);
    report_csv_cell(out, student, ',');
    report_csv_cell(out, r->handin.name ? r->handin.name : student, ',');
    report_csv_cell(out, r->lab, ',');
    if (text_equal(standing, "graded"))
        fprintf(out, "%u", result_score(r));
    fprintf(out, ",%u,%s,", result_max_score(r), standing);
    report_csv_cell(out, text_join(p, result_causes(p, r), " "), ',');
    report_csv_cell(out, r->handin.submitted, ',');
    report_csv_cell(out, r->handin.late ? "yes" : "", ',');
    report_csv_cell(out, r->handin.review, '\n');
    pool_free(p);
}
