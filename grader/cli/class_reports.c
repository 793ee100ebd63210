#include "cli/class_reports.h"

#include "base/memory_file.h"
#include "report/report.h"
#include "result/gradebook.h"

typedef struct {
    FILE *csv;
    size_t ungraded;
} class_sheet;

static bool report_record(const result *r, const char *place, void *context, fault *f)
{
    class_sheet *sheet = context;
    sheet->ungraded += !text_equal(result_standing(r), "graded");
    report_csv_row(sheet->csv, r);
    pool *p = pool_new();
    memory_file feedback;
    report_text(memory_file_open(&feedback), r, false);
    bool ok =
        file_update(text_format(p, "%s.txt", place), memory_file_close(p, &feedback), false, f);
    pool_free(p);
    return ok;
}

bool class_reports_write(cli_call *call, const char *folder)
{
    memory_file csv;
    class_sheet sheet = {.csv = memory_file_open(&csv)};
    report_csv_header(sheet.csv);
    bool ok = gradebook_visit(folder, report_record, &sheet, &call->fault);
    bytes table = memory_file_close(call->pool, &csv);
    const char *path = path_join(call->pool, folder, "grades.csv");
    if (!ok || !file_update(path, table, true, &call->fault))
        return false;
    printf("The grades are in %s, and the feedback is in %s.\n", path,
           path_join(call->pool, folder, "students/"));
    if (sheet.ungraded > 0)
        printf("%zu submission%s could not be graded in full and got no score; the feedback says "
               "why.\n",
               sheet.ungraded, text_plural(sheet.ungraded));
    return true;
}
