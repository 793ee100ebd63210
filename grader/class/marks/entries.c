// Reads a marker's copy of the sheet, as a spreadsheet saved it.
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "class/export/sheet.h"
#include "class/export/values.h"
#include "class/marks/marking.h"

#define ERASE "erase"

enum { LONGEST_COMMENT = 10000, LONGEST_QUOTE = 60 };

typedef struct {
    size_t points, comment;
} check_columns;

typedef struct {
    marking *marking;
    sheet sheet;
    size_t student, name, lab, attempt, page, version; // columns
    check_columns *checks;
    text_index ids;
    text_index pages; // by the student's folder, as a link spells it
} sheet_reader;

// ---- The header ----

static bool is_header(const sheet *s, size_t row)
{
    return sheet_find(s, row, "student") != NO_COLUMN && sheet_find(s, row, "attempt") != NO_COLUMN;
}

static const char *plain_title(pool *p, const char *title)
{
    return text_join(p, text_split(p, text_lower(p, title), " \n_()"), " ");
}

static bool claim(const sheet_reader *in, size_t *slot, size_t column, fault *f)
{
    const sheet *s = &in->sheet;
    if (*slot != NO_COLUMN)
        return fault_input(f, "%s has two columns '%s'; remove one", s->path,
                           sheet_text(s, s->header, column));
    *slot = column;
    return true;
}

// A column of the markers' own is passed over, unless it looks like a misspelt one of ours.
static bool read_title(sheet_reader *in, size_t column, fault *f)
{
    const marking *m = in->marking;
    pool *p = m->pool;
    const char *written = sheet_text(&in->sheet, in->sheet.header, column);
    const char *title = plain_title(p, written);
    for (size_t i = 0; i < m->checks.count; i++) {
        const lab_check *check = &m->checks.items[i];
        const char *name = plain_title(p, check->name);
        const char *points = text_format(p, "%s points", name);
        if (text_equal(title, text_format(p, "%s comment", name)) ||
            text_equal(title, text_format(p, "%s comments", name)))
            return claim(in, &in->checks[i].comment, column, f);
        if (text_equal(title, points) ||
            text_equal(title, text_format(p, "%s of %u", points, check->points)))
            return claim(in, &in->checks[i].points, column, f);
        if (text_starts(title, text_format(p, "%s of ", points)))
            return fault_input(f, "%s has the column '%s', but %s is now worth %u points",
                               in->sheet.path, written, check->name, check->points);
    }
    if (strstr(title, " points") || strstr(title, " comment"))
        return fault_input(f, "%s has the column '%s', but %s has no such manual check",
                           in->sheet.path, written, m->lab->name);
    return true;
}

static bool read_header(sheet_reader *in, fault *f)
{
    const marking *m = in->marking;
    const sheet *s = &in->sheet;
    in->student = sheet_find(s, s->header, "student");
    in->name = sheet_find(s, s->header, "name");
    in->lab = sheet_find(s, s->header, "lab");
    in->attempt = sheet_find(s, s->header, "attempt");
    in->page = sheet_find(s, s->header, "page");
    in->version = sheet_find(s, s->header, "version");
    in->checks = pool_alloc(m->pool, m->checks.count * sizeof *in->checks);
    for (size_t i = 0; i < m->checks.count; i++)
        in->checks[i] = (check_columns){NO_COLUMN, NO_COLUMN};
    for (size_t column = 0; column < sheet_width(s); column++)
        if (!read_title(in, column, f))
            return false;
    for (size_t i = 0; i < m->checks.count; i++)
        if (in->checks[i].points != NO_COLUMN || in->checks[i].comment != NO_COLUMN)
            return true;
    return fault_input(f, "%s has no column of marks, such as '%s points'", s->path,
                       m->checks.items[0].name);
}

// ---- A row. Each reader returns NULL, or what is wrong ----

// Without the apostrophe that kept it from being a formula.
static const char *cell(const sheet_reader *in, size_t row, size_t column)
{
    const char *text = sheet_text(&in->sheet, row, column);
    return text[0] == '\'' && text[1] && strchr("=+-@", text[1]) ? text + 1 : text;
}

static const char *quoted(const sheet_reader *in, const char *text)
{
    pool *p = in->marking->pool;
    return text_format(p, "'%s'", encoding_one_line(p, text, LONGEST_QUOTE));
}

static bool is_on_row(const sheet_reader *in, size_t row, const marked_student *s)
{
    LOCAL_POOL(p);
    const char *page = cell(in, row, in->page);
    return *page ? text_ends(page, text_format(p, "/%s", marking_page(p, s)))
                 : s->name && strcasecmp(cell(in, row, in->name), s->name) == 0;
}

// A spreadsheet may turn a long number into 1.23457E+11, or spell an accent another way. The link
// to the page survives both.
static text_index students_called(const sheet_reader *in, size_t row, const char *id)
{
    pool *p = in->marking->pool;
    const text_index found = index_find(in->ids, value_id_key(p, id));
    const char *page = cell(in, row, in->page);
    const bool may_be_garbled = strstr(id, "E+") || encoding_width(id) != strlen(id);
    return found.count == 0 && may_be_garbled && *page
               ? index_find(in->pages, path_base(path_parent(p, page)))
               : found;
}

// A spreadsheet makes 05102 and 5102 the same, and then the rest of the row must tell them apart.
static const char *read_student(const sheet_reader *in, size_t row, size_t *student)
{
    const marking *m = in->marking;
    const char *id = cell(in, row, in->student);
    const text_index alike = students_called(in, row, id);
    size_t found = 0;
    text_list ids = {0};
    LIST_EACH(const index_entry, entry, alike) {
        const marked_student *s = &m->students.items[entry->position];
        text_list_add(m->pool, &ids, s->id);
        if (alike.count == 1 || is_on_row(in, row, s)) {
            *student = entry->position;
            found++;
        }
    }
    if (alike.count == 0)
        return text_format(m->pool, "no student %s has handed in %s%s", quoted(in, id),
                           m->lab->name, strstr(id, "E+") ? "; keep the column 'page'" : "");
    return found == 1 ? NULL
                      : text_format(m->pool, "%s could be %s; keep the column 'page'",
                                    quoted(in, id), text_join(m->pool, ids, " or "));
}

static bool read_whole(const char *text, size_t highest, size_t *whole)
{
    double number = 0;
    if (value_number(text, &number, NULL) || number > (double)highest)
        return false;
    *whole = (size_t)number;
    return (double)*whole == number;
}

static const char *read_owner(const sheet_reader *in, size_t row, sheet_entry *e)
{
    const marking *m = in->marking;
    pool *p = m->pool;
    for (size_t i = sheet_width(&in->sheet); i < in->sheet.rows.items[row].cells.count; i++)
        if (*cell(in, row, i))
            return "the row has more cells than the header; put quotes around a cell that holds "
                   "the separator";
    const char *lab_name = cell(in, row, in->lab);
    if (*lab_name && !lab_name_matches(p, m->lab->name, lab_name))
        return text_format(p, "the row is for the lab %s", quoted(in, lab_name));
    const char *problem = read_student(in, row, &e->student);
    if (problem)
        return problem;
    const marked_student *s = &m->students.items[e->student];
    size_t number = 0;
    if (!read_whole(cell(in, row, in->attempt), s->log.all.count, &number) || number == 0)
        return text_format(p, "%s has no attempt %s", s->id,
                           quoted(in, cell(in, row, in->attempt)));
    e->attempt = (unsigned)number;
    const char *version = cell(in, row, in->version);
    if (*version && !read_whole(version, INT32_MAX, &e->version))
        return text_format(p, "the version %s is not a whole number", quoted(in, version));
    // The stored marks were moved away, or the sheet is from a copy of the folder.
    if (e->version > s->marks.count)
        e->version = 0;
    return NULL;
}

static const char *read_points(const sheet_reader *in, const char *text, sheet_entry *e)
{
    pool *p = in->marking->pool;
    const unsigned most = in->marking->checks.items[e->check].points;
    e->has_points = *text != '\0';
    e->hundredths = NO_POINTS;
    if (!*text || strcasecmp(text, ERASE) == 0)
        return NULL;
    double points = 0;
    const char *problem = value_number(text, &points, NULL);
    if (problem)
        return text_format(p, "%s %s; give points from 0 to %u", quoted(in, text), problem, most);
    if (points > most)
        return text_format(p, "%s is over the maximum of %u", text, most);
    e->hundredths = (int)(100 * points + 0.5);
    return fabs(100 * points - e->hundredths) < 1e-6
               ? NULL
               : text_format(p, "%s has more than two decimals", text);
}

static const char *read_comment(const sheet_reader *in, const char *text, sheet_entry *e)
{
    static const char *failures[] = {"#NAME?", "#VALUE!", "#ERROR!", "#REF!"};
    pool *p = in->marking->pool;
    if (strlen(text) > LONGEST_COMMENT)
        return text_format(p, "the comment is longer than %d bytes", LONGEST_COMMENT);
    if (text_list_has((text_list){failures, COUNT_OF(failures)}, text))
        return text_format(p, "the comment is %s, so the spreadsheet took it for a formula", text);
    if (*text)
        e->comment = strcasecmp(text, ERASE) == 0 ? "" : encoding_printable(p, text, MIB);
    return NULL;
}

static bool has_marks(const sheet_reader *in, size_t row, size_t check)
{
    return *cell(in, row, in->checks[check].points) || *cell(in, row, in->checks[check].comment);
}

static void read_row(const sheet_reader *in, size_t row, sheet_entries *entries)
{
    marking *m = in->marking;
    pool *p = m->pool;
    bool is_filled = false;
    for (size_t i = 0; i < m->checks.count; i++)
        is_filled = is_filled || has_marks(in, row, i);
    if (!is_filled || is_header(&in->sheet, row))
        return;
    sheet_entry owner = {.where = text_format(p, "%s:%u", encoding_one_line(p, in->sheet.path, KIB),
                                              in->sheet.rows.items[row].line)};
    const char *bad_row = read_owner(in, row, &owner);
    if (bad_row)
        text_list_format(p, &m->problems, "%s: %s", owner.where, bad_row);
    for (size_t i = 0; !bad_row && i < m->checks.count; i++) {
        sheet_entry e = owner;
        e.check = i;
        e.turn = entries->count;
        const char *problem = read_points(in, cell(in, row, in->checks[i].points), &e);
        problem = problem ? problem : read_comment(in, cell(in, row, in->checks[i].comment), &e);
        if (problem)
            text_list_format(p, &m->problems, "%s: %s, %s: %s", e.where,
                             m->students.items[e.student].id, m->checks.items[i].name, problem);
        else if (has_marks(in, row, i))
            LIST_APPEND(p, *entries, e);
    }
}

bool marking_read(marking *m, const char *path, sheet_entries *entries, fault *f)
{
    pool *p = m->pool;
    sheet_reader in = {.marking = m};
    bytes saved = {0};
    if (!file_read(p, path, SHEET_LIMIT, &saved, f) ||
        !sheet_parse(p, path, saved, is_header, "'student' and 'attempt'", &in.sheet, f) ||
        !read_header(&in, f))
        return false;
    for (size_t i = 0; i < m->students.count; i++) {
        const marked_student *s = &m->students.items[i];
        index_add(p, &in.ids, value_id_key(p, s->id), i);
        index_add(p, &in.pages, path_base(path_parent(p, marking_page(p, s))), i);
    }
    index_sort(in.ids);
    index_sort(in.pages);
    for (size_t row = in.sheet.header + 1; row < in.sheet.rows.count; row++)
        read_row(&in, row, entries);
    return true;
}
