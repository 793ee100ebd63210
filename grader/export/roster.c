#include "export/roster.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/ini_file.h"
#include "export/systems.h"
#include "export/values.h"

typedef LIST_OF(size_t) column_list;

static size_t column_count(const sheet *s)
{
    return s->rows.items[s->header].cells.count;
}

static const char *titles_of(pool *p, const sheet *s, column_list columns)
{
    text_list titles = {0};
    for (size_t i = 0; i < (columns.count ? columns.count : column_count(s)); i++)
        text_list_add(p, &titles, sheet_text(s, s->header, columns.count ? columns.items[i] : i));
    return text_join(p, titles, "\n  ");
}

// "Lab 1" does not mean "Lab 10", and "4" does not mean "Lab 14".
static bool title_has(const char *title, const char *name)
{
    const char *found = strcasestr(title, name);
    return found && !isdigit((unsigned char)found[strlen(name)]) &&
           !(found > title && isdigit((unsigned char)found[-1]));
}

static bool find_named_column(pool *p, const sheet *s, const char *name, size_t *column, fault *f)
{
    *column = sheet_find(s, s->header, name);
    column_list matches = {0};
    for (size_t i = 0; *column == NO_COLUMN && i < column_count(s); i++) {
        if (title_has(sheet_text(s, s->header, i), name))
            LIST_APPEND(p, matches, i);
    }
    if (matches.count == 1)
        *column = matches.items[0];
    return *column != NO_COLUMN ||
           fault_input(f, "%s has %s column '%s'. Choose from:\n  %s", s->path,
                       matches.count ? "more than one" : "no", name, titles_of(p, s, matches));
}

typedef enum { NAMES_NO_LAB, NAMES_THIS_LAB, NAMES_ANOTHER_LAB } title_meaning;

// "Lab 4 (7731)" and "Grid rounding [Total Pts: 20] |12" both name 04-grid-rounding.
static title_meaning read_title(pool *p, const char *title, const char *lab)
{
    const char *own = text_lower(p, text_copy(p, title, strcspn(title, "([|")));
    const char *joined = text_join(p, text_split(p, own, " _-:#"), "-");
    const char *name = text_after(lab, "-");
    const char *number = text_after(joined, "lab");
    number = number ? number + (number[0] == '-') : "";
    if (name && strstr(joined, name))
        return NAMES_THIS_LAB;
    if (!isdigit((unsigned char)number[0]))
        return NAMES_NO_LAB;
    return strtoul(number, NULL, 10) == strtoul(lab, NULL, 10) ? NAMES_THIS_LAB : NAMES_ANOTHER_LAB;
}

static bool choose_column(pool *p, const lms *system, const roster_options *options, roster *r,
                          fault *f)
{
    const sheet *s = &r->sheet;
    if (options->column)
        return find_named_column(p, s, options->column, &r->column, f);
    column_list assignments = {0};
    column_list named = {0};
    for (size_t i = 0; i < column_count(s); i++) {
        if (!system->is_assignment(s, i))
            continue;
        LIST_APPEND(p, assignments, i);
        if (read_title(p, sheet_text(s, s->header, i), options->lab) == NAMES_THIS_LAB)
            LIST_APPEND(p, named, i);
    }
    column_list choices = named.count > 0 ? named : assignments;
    if (choices.count != 1 || read_title(p, sheet_text(s, s->header, choices.items[0]),
                                         options->lab) == NAMES_ANOTHER_LAB)
        return fault_input(f, "say with --column which column of %s is for %s:\n  %s", s->path,
                           options->lab, titles_of(p, s, choices));
    r->column = choices.items[0];
    return true;
}

static bool check_column_is_alone(const roster *r, fault *f)
{
    const sheet *s = &r->sheet;
    const char *title = sheet_text(s, s->header, r->column);
    for (size_t i = 0; i < column_count(s); i++)
        if (i != r->column && strcasecmp(sheet_text(s, s->header, i), title) == 0)
            return fault_input(f, "%s has more than one column '%s'", s->path, title);
    return true;
}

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
        for (size_t column = column_count(s); column < row->cells.count; column++)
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
        !choose_column(p, system, options, r, f) || !check_column_is_alone(r, f) ||
        !read_points(p, system, options, r, f) ||
        (options->id_column && !find_named_column(p, s, options->id_column, &id_column, f)))
        return false;
    if (system->time_column && sheet_find(s, s->header, system->time_column) == NO_COLUMN)
        r->missing_time_column = system->time_column;
    for (size_t row = s->header + 1; row < s->rows.count; row++) {
        roster_student student = {.row = row, .submitted = ""};
        lms_add_id(p, s, id_column, &student);
        if (system->read_student(p, s, r->column, &student))
            LIST_APPEND(p, r->students, student);
    }
    return r->students.count > 0 ? check_row_widths(r, f)
                                 : fault_input(f, "%s lists no students", path);
}
