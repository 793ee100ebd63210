#include "class/export/roster.h"

#include "base/ini_file.h"
#include "class/export/columns.h"
#include "class/export/values.h"

// A separator without quotes moves a row's cells, and its grade would land in another column.
// Empty cells at the end do no harm if every student has them.
static bool check_row_widths(const roster *r, fault *f)
{
    const sheet *s = &r->sheet;
    size_t narrowest = SIZE_MAX;
    for (size_t i = 0; i < r->students.count; i++)
        if (s->rows.items[r->students.items[i].row].cells.count < narrowest)
            narrowest = s->rows.items[r->students.items[i].row].cells.count;
    for (size_t i = 0; i < r->students.count; i++) {
        const sheet_row *row = &s->rows.items[r->students.items[i].row];
        for (size_t column = sheet_width(s); column < row->cells.count; column++)
            if (column >= narrowest || row->cells.items[column].text[0])
                return ini_fault(f, s->path, row->line,
                                 "this row has more cells than the header; put quotes round a cell "
                                 "that holds '%c'",
                                 s->separator);
    }
    return true;
}

// The points' own cell decides. Failing that the column's grades do, and then the separator.
static bool read_points(pool *p, const lms *system, const roster_options *options, roster *r,
                        fault *f)
{
    const sheet *s = &r->sheet;
    double unused = 0;
    r->decimal_mark = s->separator == ';' ? ',' : '.';
    for (size_t row = s->header + 1; row < s->rows.count; row++)
        value_number(sheet_text(s, row, r->column), &unused, &r->decimal_mark);
    const char *text = system->points(p, s, r->column);
    const char *problem = value_number(text, &r->points, &r->decimal_mark);
    if (options->points) {
        text = options->points;
        problem = value_number(text, &r->points, NULL);
    }
    if (!problem && r->points > 0)
        return true;
    return fault_input(
        f, "the points of the column '%s' are not known: '%s' %s. Give them with --points.",
        sheet_text(s, s->header, r->column), text, problem ? problem : "is not above 0");
}

bool roster_parse(pool *p, const char *path, bytes saved, const roster_options *options, roster *r,
                  fault *f)
{
    *r = (roster){0};
    const lms *system = lms_find(options->system);
    if (!system)
        return fault_input(f, "--to takes canvas, moodle or blackboard, not '%s'", options->system);
    size_t id_column = NO_COLUMN;
    const sheet *s = &r->sheet;
    if (!sheet_parse(p, path, saved, system->is_header, system->header, &r->sheet, f) ||
        !columns_choose(p, system, s, options, &r->column, f) ||
        !read_points(p, system, options, r, f) ||
        (options->id_column && !columns_find_named(p, s, options->id_column, &id_column, f)))
        return false;
    if (system->read_whole)
        system->read_whole(p, r);
    for (size_t row = s->header + 1; row < s->rows.count; row++) {
        roster_student student = {.row = row,
                                  .name = "",
                                  .anonymous = "",
                                  .group = "",
                                  .submitted = "",
                                  .due = "",
                                  .extension = ""};
        lms_add_id(p, s, id_column, &student);
        if (system->read_student(p, s, r->column, &student))
            LIST_APPEND(p, r->students, student);
    }
    return r->students.count > 0 ? check_row_widths(r, f)
                                 : fault_input(f, "%s lists no students", path);
}
