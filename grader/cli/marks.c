// clkit marks: prints the sheet for marks by hand, or stores what the markers' copies hold.
#include <unistd.h>

#include "class/class.h"
#include "class/export/term.h"
#include "class/marks/marking.h"
#include "cli/cli.h"

enum { MOST_NAMED = 10 };

static const char *who_is_unmarked(const marking *m)
{
    pool *p = m->pool;
    const text_list all = marking_unmarked(m);
    if (all.count == 0)
        return "Every student is marked";
    const text_list named = {all.items, all.count < MOST_NAMED ? all.count : MOST_NAMED};
    return text_format(
        p, "Unmarked, %zu of %zu: %s%s", all.count, m->students.count, text_join(p, named, ", "),
        all.count > named.count ? text_format(p, " and %zu more", all.count - named.count) : "");
}

static exit_status print_sheet(const marking *m)
{
    const bytes sheet = marking_sheet(m);
    fwrite(sheet.data, 1, sheet.size, stdout);
    class_warn(who_is_unmarked(m));
    return EXIT_OK;
}

// Every sheet is read before anything is stored.
static exit_status take_sheets(cli_call *call, marking *m, text_list paths)
{
    fault *f = &call->fault;
    sheet_entries entries = {0};
    size_t stored = 0;
    for (size_t i = 0; i < paths.count; i++)
        if (!marking_read(m, paths.items[i], &entries, f))
            return cli_fail(call);
    if (!marking_merge(m, entries, cli_value(call, "replace") != NULL, &stored, f))
        return cli_fail(call);
    printf("Stored %zu mark%s.\n", stored, text_plural(stored));
    if (m->problems.count > 0)
        puts("These do not count. Mend the sheets, and read them again:");
    for (size_t i = 0; i < m->problems.count; i++)
        class_say(text_format(m->pool, "  %s", m->problems.items[i]));
    class_say(who_is_unmarked(m));
    if (!class_reports_write(m->pool, m->folder, f))
        return cli_fail(call);
    return m->problems.count > 0 ? EXIT_FINDINGS : EXIT_OK;
}

static exit_status run_marks(cli_call *call)
{
    fault *f = &call->fault;
    const char *folder = cli_operand(call, 0);
    const text_list sheets = cli_values(call, "from");
    if (!folder || !cli_value(call, "lab") || (cli_value(call, "replace") && sheets.count == 0)) {
        fault_input(f, "usage: clkit marks DIR --lab LAB [--from SHEET ... [--replace]]");
        return cli_fail(call);
    }
    int lock = -1;
    const lab *l = cli_lock_graded_lab(call, folder, &lock);
    if (!l)
        return cli_fail(call);
    marking m = {0};
    const exit_status status = !marking_open(call->pool, folder, l, &m, f) ? cli_fail(call)
                               : sheets.count > 0 ? take_sheets(call, &m, sheets)
                                                  : print_sheet(&m);
    const char *of_page = sheets.count == 0 ? term_page_renew(call->pool, folder) : NULL;
    if (of_page)
        class_warn(of_page);
    close(lock);
    return status;
}

static const cli_option options[] = {
    {"lab", "LAB", "the lab (required)"},
    {"from", "SHEET", "store the marks of this filled copy; may be repeated"},
    {"replace", NULL, "let an edit replace a mark stored after its sheet was written"},
    {0},
};

const cli_command marks_command = {
    "marks", "DIR", 1, "Print a sheet for marks by hand, or store filled ones", options, run_marks};
