// How Canvas, Moodle and Blackboard lay out their gradebooks.
#include <string.h>
#include <strings.h>

#include "class/export/roster.h"

static size_t column_named(const sheet *s, const char *name)
{
    return sheet_find(s, s->header, name);
}

static const char *cell_named(const sheet *s, const roster_student *student, const char *name)
{
    return sheet_text(s, student->row, column_named(s, name));
}

// `words` are set apart by '|'.
static bool is_one_of(const char *text, const char *words)
{
    size_t length = strlen(text);
    for (const char *word = words; length > 0 && word; word = text_after(word, "|"))
        if (strcspn(word, "|") == length && strncasecmp(word, text, length) == 0)
            return true;
    return false;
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
    size_t name = column_named(s, "Student");
    name = name == NO_COLUMN ? column_named(s, "LastName") : name;
    if (name != NO_COLUMN || column_named(s, "ID") != 0)
        student->name = sheet_text(s, student->row, name == NO_COLUMN ? 0 : name);
    if (column_named(s, "FirstName") != NO_COLUMN)
        student->name =
            text_format(p, "%s, %s", student->name, cell_named(s, student, "FirstName"));
    const char *grade = sheet_text(s, student->row, column);
    if (strcasecmp(grade, "EX") == 0)
        student->locked = "is excused";
    if (strcasecmp(grade, "N/A") == 0)
        student->locked = "is not given this assignment";
    student->excused = student->locked != NULL;
    return cell_named(s, student, "ID")[0] != '\0';
}

static bool canvas_identifies(const sheet *s, size_t column)
{
    return (column == 0 && !canvas_assignment(s, column)) ||
           is_one_of(sheet_text(s, s->header, column),
                     "Student|LastName|FirstName|ID|SIS User ID|SIS Login ID|"
                     "Integration ID|Root Account|Section");
}

static const char *canvas_column_problem(const sheet *s, size_t column)
{
    for (size_t row = s->header + 1; row < s->rows.count; row++)
        if (text_equal(sheet_text(s, row, column), "(read only)"))
            return "is read-only in Canvas";
    return canvas_identifies(s, column) ? "says who a student is" : NULL;
}

// The import takes every column that it is given, so an old copy of one would undo newer grades. It
// knows the leading columns by position, so without "Section" to end them, all of them stay.
static void canvas_whole(pool *p, roster *r)
{
    const sheet *s = &r->sheet;
    bool *kept = pool_alloc(p, sheet_width(s) * sizeof *kept);
    bool leading = column_named(s, "Section") == NO_COLUMN;
    for (size_t i = 0; i < sheet_width(s); i++) {
        leading = leading && i != r->column && !canvas_assignment(s, i);
        kept[i] = leading || i == r->column || canvas_identifies(s, i);
    }
    r->sheet.kept = kept;
    r->late_remark = "Canvas applies the course's own late policy to imported grades, on top of "
                     "this deadline's penalty. Use only one of the two.";
}

// ---- Moodle: the offline grading worksheet, whose words follow the user's language ----

#define MOODLE_TIME "Last modified (submission)"
#define MOODLE_GROUP "Group|Gruppe|Groupe|Grupo|Gruppo|Groep|Grupp|Grupa|Группа|グループ|小组"
#define MOODLE_NO "No|Nein|Non|Não|Nee|Nej|Nei|Nie|Ne|Нет|いいえ|否"
#define MOODLE_DRAFT "Draft|Entwurf|Brouillon|Borrador|Rascunho|Bozza"

static bool moodle_is_english(const sheet *s)
{
    return column_named(s, "Identifier") != NO_COLUMN;
}

static const char *moodle_identifier(const sheet *s, size_t row)
{
    size_t named = row > s->header ? column_named(s, "Identifier") : NO_COLUMN;
    return sheet_text(s, row, named == NO_COLUMN ? 0 : named);
}

// "Participant 3107" has the id "3107".
static const char *moodle_id(const sheet *s, size_t row)
{
    const char *text = moodle_identifier(s, row);
    return trailing_digits(text, strlen(text));
}

// An identifier that holds another separator is a whole row, cut at a comma in a date or a number.
static bool moodle_header(const sheet *s, size_t row)
{
    bool looks_like_one = sheet_text(s, row, 2)[0] && !moodle_id(s, row)[0] &&
                          moodle_id(s, row + 1)[0] && !strpbrk(sheet_text(s, row + 1, 0), ";\t|");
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

static const char *moodle_column_problem(const sheet *s, size_t column)
{
    if (column_named(s, "Scale") != NO_COLUMN)
        return "takes the words of a scale, such as complete/incomplete, and no numbers. Set the "
               "assignment to points, and download the file again";
    return moodle_is_english(s) && column_named(s, "Grade") != NO_COLUMN &&
                   !moodle_assignment(s, column)
               ? "is not the one that Moodle reads grades from, which is 'Grade'"
               : NULL;
}

static void moodle_whole(pool *p, roster *r)
{
    (void)p;
    if (column_named(&r->sheet, MOODLE_TIME) == NO_COLUMN)
        r->missing_time_column = MOODLE_TIME;
    if (!moodle_is_english(&r->sheet))
        r->remark = "the worksheet is not in English, so drafts and locked grades may go unnoticed";
}

// A worksheet for anonymous marking has no names.
static const char *moodle_name(pool *p, const sheet *s, const roster_student *student)
{
    if (column_named(s, "Full name") != NO_COLUMN)
        return cell_named(s, student, "Full name");
    if (!moodle_is_english(s))
        return sheet_text(s, student->row, 1);
    return text_trim(p, text_format(p, "%s %s", cell_named(s, student, "First name"),
                                    cell_named(s, student, "Last name")));
}

static const char *moodle_time(const sheet *s, const roster_student *student, const char *column)
{
    const char *time = cell_named(s, student, column);
    return text_equal(time, "-") ? "" : time;
}

// "Submitted for grading - Graded - Extension granted until: Thursday, 5 March 2026, 11:59 PM"
static void moodle_status(pool *p, const char *status, roster_student *student)
{
    static const char marker[] = "Extension granted until:";
    const char *extension = strcasestr(status, marker);
    if (extension) {
        extension += strlen(marker);
        const char *end = strstr(extension, " - ");
        student->extension = text_trim(
            p, text_copy(p, extension, end ? (size_t)(end - extension) : strlen(extension)));
    }
    const char *first_word = text_copy(p, status, strcspn(status, " "));
    if (is_one_of(first_word, MOODLE_DRAFT))
        student->held = "has only a draft in Moodle";
    if (is_one_of(first_word, "Reopened"))
        student->held = "has a reopened attempt in Moodle that is not handed in";
}

// In other languages the status is known by standing before the grade, and the lock by standing
// soon after its maximum.
static void moodle_state(pool *p, const sheet *s, size_t column, roster_student *student)
{
    bool locked = is_one_of(cell_named(s, student, "Grade can be changed"), MOODLE_NO);
    if (moodle_is_english(s)) {
        moodle_status(p, cell_named(s, student, "Status"), student);
    } else {
        for (size_t i = 1; i < column; i++)
            if (strchr(sheet_text(s, student->row, i), '('))
                moodle_status(p, sheet_text(s, student->row, i), student);
        for (size_t i = column + 2; i <= column + 3; i++)
            locked = locked || is_one_of(sheet_text(s, student->row, i), MOODLE_NO);
    }
    if (locked)
        student->locked = "has a locked grade that Moodle will not change";
}

static bool moodle_student(pool *p, const sheet *s, size_t column, roster_student *student)
{
    const char *id = moodle_id(s, student->row);
    text_list_add(p, &student->ids, id);
    lms_add_id(p, s, column_named(s, "ID number"), student);
    lms_add_id(p, s, column_named(s, "Username"), student);
    lms_add_id(p, s, column_named(s, "Email address"), student);
    student->name = moodle_name(p, s, student);
    const char *identifier = moodle_identifier(s, student->row);
    student->anonymous = text_copy(p, identifier, (size_t)(id - identifier));
    for (size_t i = 0; i < sheet_width(s); i++)
        if (is_one_of(sheet_text(s, s->header, i), MOODLE_GROUP))
            student->group = sheet_text(s, student->row, i);
    student->submitted = moodle_time(s, student, MOODLE_TIME);
    student->due = moodle_time(s, student, "Due date");
    moodle_state(p, s, column, student);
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

static const char *blackboard_column_problem(const sheet *s, size_t column)
{
    return is_one_of(sheet_text(s, s->header, column), "Username|Student ID|First Name|Last Name")
               ? "says who a student is"
               : NULL;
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
    {"canvas", canvas_header, "Canvas's columns 'Student' and 'ID'", canvas_assignment, false,
     canvas_column_problem, canvas_points, canvas_student, canvas_whole},
    {"moodle", moodle_header, "Moodle's column 'Identifier'", moodle_assignment, true,
     moodle_column_problem, moodle_points, moodle_student, moodle_whole},
    {"blackboard", blackboard_header, "Blackboard's column 'Username'", blackboard_assignment,
     false, blackboard_column_problem, blackboard_points, blackboard_student, NULL},
};

const lms *lms_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        if (strcasecmp(systems[i].name, name) == 0)
            return &systems[i];
    return NULL;
}
