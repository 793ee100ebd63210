#include "export/systems.h"

#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define MOODLE_TIME "Last modified (submission)"

static size_t column_named(const sheet *s, const char *name)
{
    return sheet_find(s, s->header, name);
}

static const char *cell_named(const sheet *s, const roster_student *student, const char *name)
{
    return sheet_text(s, student->row, column_named(s, name));
}

// The digits that end the first `length` bytes of a text.
static const char *trailing_digits(const char *text, size_t length)
{
    while (length > 0 && strchr(DIGITS, text[length - 1]))
        length--;
    return text + length;
}

void lms_add_id(pool *p, const sheet *s, size_t column, roster_student *student)
{
    if (sheet_text(s, student->row, column)[0])
        text_list_add(p, &student->ids, sheet_text(s, student->row, column));
}

// ---- Canvas: "Student,ID,...,Lab 4 (7731)", and a row "Points Possible" ----

static bool canvas_header(const sheet *s, size_t row)
{
    return sheet_find(s, row, "ID") != NO_COLUMN && s->rows.items[row].cells.count >= 3;
}

static bool canvas_assignment(const sheet *s, size_t column)
{
    const char *title = sheet_text(s, s->header, column);
    if (!text_ends(title, ")"))
        return false;
    const char *id = trailing_digits(title, strlen(title) - 1);
    return id > title && id[-1] == '(' && id[0] != ')';
}

// The row's label follows the user's language, so it is also known by standing above the students.
// Further down, a row without an ID may be someone's sum or average.
static const char *canvas_points(pool *p, const sheet *s, size_t column)
{
    (void)p;
    size_t id = column_named(s, "ID");
    for (size_t row = s->header + 1; row < s->rows.count; row++)
        if (!sheet_text(s, row, id)[0] && sheet_find(s, row, "Points Possible") != NO_COLUMN)
            return sheet_text(s, row, column);
    for (size_t row = s->header + 1; row < s->rows.count && !sheet_text(s, row, id)[0]; row++)
        if (strpbrk(sheet_text(s, row, column), DIGITS))
            return sheet_text(s, row, column);
    return "";
}

static bool canvas_student(pool *p, const sheet *s, size_t column, roster_student *student)
{
    static const char *const ids[] = {"ID", "SIS User ID", "SIS Login ID", "Integration ID"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        lms_add_id(p, s, column_named(s, ids[i]), student);
    student->name = sheet_text(s, student->row, 0);
    if (column_named(s, "FirstName") != NO_COLUMN)
        student->name =
            text_format(p, "%s, %s", student->name, cell_named(s, student, "FirstName"));
    const char *grade = sheet_text(s, student->row, column);
    if (strcasecmp(grade, "EX") == 0)
        student->locked = "is excused";
    if (strcasecmp(grade, "N/A") == 0)
        student->locked = "is not given this assignment";
    return cell_named(s, student, "ID")[0] != '\0';
}

// ---- Moodle: the offline grading worksheet, whose words follow the user's language ----

// "Participant 3107" has the id "3107".
static const char *moodle_id(const sheet *s, size_t row)
{
    size_t named = row > s->header ? column_named(s, "Identifier") : NO_COLUMN;
    const char *text = sheet_text(s, row, named == NO_COLUMN ? 0 : named);
    return trailing_digits(text, strlen(text));
}

static bool moodle_header(const sheet *s, size_t row)
{
    bool looks_like_one =
        sheet_text(s, row, 2)[0] && !moodle_id(s, row)[0] && moodle_id(s, row + 1)[0];
    return sheet_find(s, row, "Identifier") != NO_COLUMN || looks_like_one;
}

static bool moodle_assignment(const sheet *s, size_t column)
{
    return column == column_named(s, "Grade");
}

static const char *moodle_points(pool *p, const sheet *s, size_t column)
{
    (void)p;
    size_t named = column_named(s, "Maximum Grade");
    return sheet_text(s, s->header + 1, named == NO_COLUMN ? column + 1 : named);
}

static bool moodle_student(pool *p, const sheet *s, size_t column, roster_student *student)
{
    (void)column;
    const char *id = moodle_id(s, student->row);
    text_list_add(p, &student->ids, id);
    lms_add_id(p, s, column_named(s, "ID number"), student);
    lms_add_id(p, s, column_named(s, "Username"), student);
    lms_add_id(p, s, column_named(s, "Email address"), student);
    size_t name = column_named(s, "Full name");
    student->name = sheet_text(s, student->row, name == NO_COLUMN ? 1 : name);
    const char *time = cell_named(s, student, MOODLE_TIME);
    student->submitted = text_equal(time, "-") ? "" : time;
    if (strcasecmp(cell_named(s, student, "Grade can be changed"), "No") == 0)
        student->locked = "has a grade that Moodle will not change";
    return id[0] != '\0';
}

// ---- Blackboard: "Username", and "Lab 4 [Total Pts: 20] |123456" ----

static bool blackboard_header(const sheet *s, size_t row)
{
    return sheet_find(s, row, "Username") != NO_COLUMN && s->rows.items[row].cells.count >= 2;
}

static bool blackboard_assignment(const sheet *s, size_t column)
{
    const char *title = sheet_text(s, s->header, column);
    return strchr(title, '|') && strchr(title, '[') && !text_starts(title, "Total [") &&
           !text_starts(title, "Weighted Total [");
}

static const char *blackboard_points(pool *p, const sheet *s, size_t column)
{
    const char *bracket = strrchr(sheet_text(s, s->header, column), '[');
    const char *inside = bracket ? text_copy(p, bracket, strcspn(bracket, "]")) : "";
    const char *number = inside + strcspn(inside, DIGITS);
    return text_copy(p, number, strspn(number, DIGITS ".,"));
}

static bool blackboard_student(pool *p, const sheet *s, size_t column, roster_student *student)
{
    (void)column;
    lms_add_id(p, s, column_named(s, "Username"), student);
    lms_add_id(p, s, column_named(s, "Student ID"), student);
    student->name = text_trim(p, text_format(p, "%s %s", cell_named(s, student, "First Name"),
                                             cell_named(s, student, "Last Name")));
    return cell_named(s, student, "Username")[0] != '\0';
}

static const lms systems[] = {
    {"canvas", canvas_header, "Canvas's columns 'Student' and 'ID'", canvas_assignment,
     canvas_points, canvas_student, NULL},
    {"moodle", moodle_header, "Moodle's column 'Identifier'", moodle_assignment, moodle_points,
     moodle_student, MOODLE_TIME},
    {"blackboard", blackboard_header, "Blackboard's column 'Username'", blackboard_assignment,
     blackboard_points, blackboard_student, NULL},
};

const lms *lms_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        if (strcasecmp(systems[i].name, name) == 0)
            return &systems[i];
    return NULL;
}
