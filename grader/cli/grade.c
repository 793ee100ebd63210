// clkit grade: grades a class.
#include <stdio.h>
#include <stdlib.h>

#include "base/encoding.h"
#include "base/memory_file.h"
#include "cli/cli.h"
#include "engine/class.h"
#include "report/report.h"
#include "result/gradebook.h"

typedef struct {
    FILE *csv;
    size_t ungraded;
} tally_sheet;

static void print_progress(size_t done, size_t total, const result *r)
{
    const char *standing = result_standing(r);
    if (text_equal(standing, "graded"))
        printf("[%zu/%zu] %s: %u/%u\n", done, total, r->student, result_score(r),
               result_max_score(r));
    else
        printf("[%zu/%zu] %s: %s\n", done, total, r->student, standing);
    fflush(stdout);
}

static bool report_record(const result *r, const char *path, void *context, fault *f)
{
    tally_sheet *sheet = context;
    sheet->ungraded += !text_equal(result_standing(r), "graded");
    report_csv_row(sheet->csv, r);
    pool *p = pool_new();
    memory_file feedback;
    report_text(memory_file_open(&feedback), r, false);
    bool ok = file_write(text_format(p, "%s.txt", path), memory_file_close(p, &feedback), f);
    pool_free(p);
    return ok;
}

static bool write_reports(cli_call *call, const char *out)
{
    memory_file csv;
    tally_sheet sheet = {.csv = memory_file_open(&csv)};
    report_csv_header(sheet.csv);
    bool ok = gradebook_visit(out, report_record, &sheet, &call->fault);
    bytes table = memory_file_close(call->pool, &csv);
    const char *path = path_join(call->pool, out, "grades.csv");
    if (!ok || !file_store(path, table, &call->fault))
        return false;
    printf("The grades are in %s, and the feedback is in %s.\n", path,
           path_join(call->pool, out, "students/"));
    if (sheet.ungraded > 0)
        printf("%zu submission%s could not be graded in full and got no score; the feedback says "
               "why.\n",
               sheet.ungraded, text_plural(sheet.ungraded));
    return true;
}

static bool find_students(cli_call *call, class_run *class)
{
    if (!class->source || !class->out || !cli_value(call, "lab"))
        return fault_input(&call->fault, "usage: clkit grade SOURCE --lab LAB --out DIR");
    text_list ignored = {0};
    if (!class_list_students(call->pool, class->source, class->out, &class->students, &ignored,
                             &call->fault))
        return false;
    for (size_t i = 0; i < ignored.count; i++)
        fprintf(stderr, "clkit: %s is a file or a link and not a folder, so it is not graded\n",
                encoding_one_line(call->pool, ignored.items[i], 300));
    return true;
}

static exit_status run_grade(cli_call *call)
{
    pool *p = call->pool;
    fault *f = &call->fault;
    uint64_t seed = 0;
    class_run class = {
        .source = cli_operand(call, 0), .out = cli_value(call, "out"), .progress = print_progress};
    if (!cli_seed(call, RESULT_LARGEST_SEED, &seed) || !cli_jobs(call, &class.parallel) ||
        !find_students(call, &class))
        return cli_fail(call);
    const course *c = course_open(p, f);
    const lab *l = c ? course_load_lab(p, c, cli_value(call, "lab"), f) : NULL;
    const workshop *w = l ? workshop_open(p, c, cli_value(call, "device"), f) : NULL;
    if (!w)
        return cli_fail(call);
    class.kit = engine_prepare(p, w, l, seed, NULL, f);
    bool ok = class.kit && gradebook_open(class.out, f) && class_grade(&class, f) &&
              write_reports(call, class.out);
    workshop_close(w);
    return ok ? EXIT_OK : cli_fail(call);
}

static const cli_option options[] = {
    {"lab", "LAB", "the lab to grade (required)"},
    {"out", "DIR", "where grades.csv and each student's feedback go (required)"},
    {"jobs", "N", "how many to grade at once; by default one a processor"},
    {"seed", "N", "draw the inputs from N and not from a random seed"},
    {"device", "SPEC", "use this device and not PoCL"},
    {0},
};

const cli_command grade_command = {"grade", "SOURCE",
                                   1,       "Grade a class: a folder with one subfolder a student",
                                   options, run_grade};
