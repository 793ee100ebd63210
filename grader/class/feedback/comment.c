// Moodle replaces a student's comment with the worksheet's cell, which it takes for HTML. So the
// cell keeps its text and gains one paragraph. That is known again by marks in its text, which
// outlast an editor or a download that drops the tags.
#include <string.h>

#include "base/encoding.h"
#include "class/feedback/feedback.h"
#include "report/html.h"

#define OPENING "[clkit]"
#define CLOSING "[/clkit]"

// The nearest opening counts, so one whose closing was deleted takes no person's words with it.
static const char *merge(pool *p, const char *cell, const char *text)
{
    const char *end = strstr(cell, CLOSING);
    const char *start = NULL;
    while (end && !start) {
        for (const char *at = strstr(cell, OPENING); at && at < end; at = strstr(at + 1, OPENING))
            start = at;
        end = start ? end : strstr(end + 1, CLOSING);
    }
    if (!start)
        return text_format(p, "%s<p>" OPENING " %s " CLOSING "</p>", cell, text);
    return text_format(p, "%.*s" OPENING " %s %s", (int)(start - cell), cell, text, end);
}

// Byte for byte, where sheet_text() trims it and changes its encoding.
static const char *saved_text(pool *p, const sheet *s, size_t row, size_t column)
{
    if (column >= s->rows.items[row].cells.count)
        return "";
    sheet_cell cell = s->rows.items[row].cells.items[column];
    const char *text = text_copy(p, s->contents.data + cell.start, cell.end - cell.start);
    const char *quote = text + strspn(text, " ");
    if (*quote != '"')
        return text;
    return text_replace(p, text_copy(p, quote + 1, (size_t)(strrchr(text, '"') - quote - 1)),
                        "\"\"", "\"");
}

static const char *grade_sentences(pool *p, const exported_grade *grade, const roster *r)
{
    text_list parts = {0};
    text_list_format(p, &parts, "Grade: %s out of %g.", grade->cell, r->points);
    if (grade->grade.changes.count > 0)
        text_list_format(p, &parts, "The checks gave %.4g of 100.", grade->grade.work_score);
    LIST_EACH(const grade_change, change, grade->grade.changes)
        text_list_format(p, &parts, "%s: %+.4g (%s).", feedback_change_label(change->kind),
                         change->points + 0.0, encoding_one_line(p, change->reason, 2 * KIB));
    memory_file file;
    html_put(memory_file_open(&file), "%s",
             text_replace(p, text_join(p, parts, " "), "clkit]", "clkit ]"));
    return memory_file_close(p, &file).data;
}

static size_t find_column(const sheet *s, const char *title)
{
    static const char *const usual[] = {"Feedback comments", "Feedback als Kommentar",
                                        "Feedback par commentaires",
                                        "Comentarios de retroalimentación"};
    size_t column = title ? sheet_find(s, s->header, title) : NO_COLUMN;
    for (size_t i = 0; !title && column == NO_COLUMN && i < COUNT_OF(usual); i++)
        column = sheet_find(s, s->header, usual[i]);
    return column;
}

bool feedback_fill_comments(pool *p, const char *title, sheet *s, const exported_lab *exported,
                            text_list *remarks, fault *f)
{
    size_t column = find_column(s, title);
    if (title && (column == NO_COLUMN || column <= exported->roster->column))
        return fault_input(f, "%s has no column '%s' after that of the grades", s->path, title);
    if (column == NO_COLUMN) {
        text_list_add(p, remarks,
                      "the worksheet has no column 'Feedback comments', so no comment is filled "
                      "in. If it has another title, give that with --comment-column.");
        return true;
    }
    bool is_utf8 = encoding_is_utf8(s->contents.data);
    LIST_EACH(const exported_grade, grade, exported->grades) {
        size_t row = grade->student->row;
        const char *text = grade_sentences(p, grade, exported->roster);
        const char *narrow =
            is_utf8 ? NULL
                    : encoding_convert(p, bytes_of(text), "UTF-8", "WINDOWS-1252//TRANSLIT").data;
        sheet_set(p, s, row, column,
                  merge(p, saved_text(p, s, row, column), narrow ? narrow : text));
    }
    return true;
}
