// Reads a gradebook into a roster, in the same way for every learning system.
#include "class/export/roster.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/ini_file.h"
#include "class/export/values.h"

// ---- The column for the lab's grades. A wrong one would lose the grades that it holds ----

typedef LIST_OF(size_t) column_list;

static const char *title_of(const sheet *s, size_t column)
{
    return sheet_text(s, s->header, column);
}

// Those of all columns, if the list is empty.
static const char *titles_of(pool *p, const sheet *s, column_list columns)
{
    text_list titles = {0};
    for (size_t i = 0; i < (columns.count ? columns.count : sheet_width(s)); i++)
        text_list_add(p, &titles, title_of(s, columns.count ? columns.items[i] : i));
    return text_join(p, titles, "\n  ");
}

// Without what the system adds: "(7731)" or "[Total Pts: 20] |12".
static const char *own_title(pool *p, const char *title)
{
    const char *bracket = strrchr(title, '[');
    const char *round = strrchr(title, '(');
    const char *end = title + strlen(title);
    if (bracket && strchr(bracket, '|'))
        end = bracket;
    else if (round && text_equal(round + 1 + strspn(round + 1, DIGITS), ")"))
        end = round;
    return text_trim(p, text_copy(p, title, (size_t)(end - title)));
}

// "Lab 1" does not mean "Lab 10", and "4" does not mean "Lab 14".
static bool title_has(const char *title, const char *name)
{
    const char *found = strcasestr(title, name);
    return found && !isdigit((unsigned char)found[strlen(name)]) &&
           !(found > title && isdigit((unsigned char)found[-1]));
}

// The one column with this title, or else with this text in its title.
static bool find_named_column(pool *p, const sheet *s, const char *name, size_t *column, fault *f)
{
    *column = sheet_find(s, s->header, name);
    column_list whole = {0};
    column_list partial = {0};
    for (size_t i = 0; *column == NO_COLUMN && i < sheet_width(s); i++) {
        if (strcasecmp(own_title(p, title_of(s, i)), name) == 0)
            LIST_APPEND(p, whole, i);
        if (title_has(title_of(s, i), name))
            LIST_APPEND(p, partial, i);
    }
    column_list matches = whole.count > 0 ? whole : partial;
    if (matches.count == 1)
        *column = matches.items[0];
    return *column != NO_COLUMN ||
           fault_input(f, "%s has %s column '%s'. Choose from:\n  %s", s->path,
                       matches.count ? "more than one" : "no", name, titles_of(p, s, matches));
}

// "Lab04: Grid-Rounding" gives "lab 4 grid rounding".
static const char *plain_words(pool *p, const char *title)
{
    char *text = text_replace(p, text_replace(p, text_lower(p, title), "–", " "), "—", " ");
    if (text_starts(text, "lab") && isdigit((unsigned char)text[3]))
        text = text_format(p, "lab %s", text + 3);
    text_list words = text_split(p, text, " _-:#.,()");
    for (size_t i = 0; i < words.count; i++)
        while (words.items[i][0] == '0' && isdigit((unsigned char)words.items[i][1]))
            words.items[i]++;
    return text_join(p, words, " ");
}

// Any further word may make it another assignment, as in "Pre-Lab 4" and "Lab 4 Quiz".
static text_list certain_titles(pool *p, const roster_options *options)
{
    unsigned long number = strtoul(options->lab, NULL, 10);
    const char *names[] = {text_after(options->lab, "-"), options->lab_title};
    text_list titles = {0};
    text_list_format(p, &titles, "lab %lu", number);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = plain_words(p, names[i] ? names[i] : "");
        if (!name[0])
            continue;
        text_list_add(p, &titles, name);
        text_list_format(p, &titles, "%lu %s", number, name);
        text_list_format(p, &titles, "lab %lu %s", number, name);
    }
    return titles;
}

static bool guess(pool *p, const lms *system, const sheet *s, const roster_options *options,
                  size_t *column, fault *f)
{
    text_list titles = certain_titles(p, options);
    column_list assignments = {0};
    column_list certain = {0};
    for (size_t i = 0; i < sheet_width(s); i++) {
        if (!system->is_assignment(s, i))
            continue;
        LIST_APPEND(p, assignments, i);
        if (system->has_one_assignment ||
            text_list_has(titles, plain_words(p, own_title(p, title_of(s, i)))))
            LIST_APPEND(p, certain, i);
    }
    if (certain.count != 1)
        return fault_input(f, "say with --column which column of %s is for %s:\n  %s", s->path,
                           options->lab, titles_of(p, s, certain.count ? certain : assignments));
    *column = certain.items[0];
    return true;
}

static bool check_is_alone(const sheet *s, size_t column, fault *f)
{
    for (size_t i = 0; i < sheet_width(s); i++)
        if (i != column && strcasecmp(title_of(s, i), title_of(s, column)) == 0)
            return fault_input(f, "%s has more than one column '%s'", s->path, title_of(s, column));
    return true;
}

// Blackboard says so in the title. Canvas shows it only in the grades that are already there.
static bool is_complete_or_incomplete(pool *p, const sheet *s, size_t column)
{
    text_list words = text_split(p, "complete incomplete pass fail", " ");
    for (size_t row = s->header + 1; row < s->rows.count; row++)
        if (text_list_has(words, text_lower(p, sheet_text(s, row, column))))
            return true;
    return strcasestr(title_of(s, column), "complete/incomplete") != NULL;
}

// The column that the instructor named, or the one that is certainly the lab's. It takes numbers.
static bool choose_column(pool *p, const lms *system, const sheet *s, const roster_options *options,
                          size_t *column, fault *f)
{
    bool found = options->column ? find_named_column(p, s, options->column, column, f)
                                 : guess(p, system, s, options, column, f);
    if (!found || !check_is_alone(s, *column, f))
        return false;
    const char *problem = is_complete_or_incomplete(p, s, *column)
                              ? "is graded as complete/incomplete, so it would drop the numbers. "
                                "Set the assignment to points, and download the file again"
                              : system->column_problem(s, *column);
    return !problem ||
           fault_input(f, "the column '%s' of %s %s", title_of(s, *column), s->path, problem);
}

// ---- The points and the students ----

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

bool roster_parse_sheet(pool *p, const char *path, bytes saved, const char *system, sheet *s,
                        fault *f)
{
    const lms *layout = lms_find(system);
    if (!layout)
        return fault_input(f, "--to takes canvas, moodle or blackboard, not '%s'", system);
    return sheet_parse(p, path, saved, layout->is_header, layout->header, s, f);
}

bool roster_has_column(pool *p, const sheet *s, const roster_options *options)
{
    return guess(p, lms_find(options->system), s, options, &(size_t){0}, NULL);
}

roster_student roster_plain_student(text_list ids, const char *name)
{
    return (roster_student){.ids = ids,
                            .name = name,
                            .anonymous = "",
                            .group = "",
                            .submitted = "",
                            .due = "",
                            .extension = ""};
}

bool roster_read(pool *p, const sheet *s, const roster_options *options, roster *r, fault *f)
{
    const lms *system = lms_find(options->system);
    *r = (roster){.sheet = *s, .is_of_one_assignment = system->has_one_assignment};
    size_t id_column = NO_COLUMN;
    if (!choose_column(p, system, s, options, &r->column, f) ||
        !read_points(p, system, options, r, f) ||
        (options->id_column && !find_named_column(p, s, options->id_column, &id_column, f)))
        return false;
    if (system->read_whole)
        system->read_whole(p, r);
    for (size_t row = s->header + 1; row < s->rows.count; row++) {
        roster_student student = roster_plain_student((text_list){0}, "");
        student.row = row;
        student.line = s->rows.items[row].line;
        lms_add_id(p, s, id_column, &student);
        if (system->read_student(p, s, r->column, &student))
            LIST_APPEND(p, r->students, student);
    }
    return r->students.count > 0 ? check_row_widths(r, f)
                                 : fault_input(f, "%s lists no students", s->path);
}

bool roster_parse(pool *p, const char *path, bytes saved, const roster_options *options, roster *r,
                  fault *f)
{
    sheet s = {0};
    return roster_parse_sheet(p, path, saved, options->system, &s, f) &&
           roster_read(p, &s, options, r, f);
}
