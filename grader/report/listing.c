// A student's file on their page, with what the grader and the markers say of each line.
#include <string.h>

#include "base/encoding.h"
#include "report/feedback_page.h"
#include "report/html.h"

typedef enum { NOTE_FAULT, NOTE_COMMENT, NOTE_ADVICE } note_kind;

typedef struct {
    note_kind kind;
    const char *label;
    const char *text;
} line_note;

typedef LIST_OF(line_note) line_notes;

typedef struct {
    pool *pool;
    const char *name;
    text_list lines;
    line_notes *notes; // for each line
} listing;

static bool has_line(const listing *l, const char *file, unsigned line)
{
    return text_equal(file, l->name) && line > 0 && line <= l->lines.count;
}

// One fault may show in several checks and cases, and is told once on a line.
static void add_note(const listing *l, const char *file, unsigned line, line_note note)
{
    if (!has_line(l, file, line))
        return;
    LIST_EACH(const line_note, earlier, l->notes[line - 1])
        if (note.kind == NOTE_FAULT && text_equal(earlier->label, note.label))
            return;
    LIST_APPEND(l->pool, l->notes[line - 1], note);
}

static void add_fault(const listing *l, const diagnosis *d)
{
    const char *label = text_format(l->pool, "✗ %s", d->id);
    add_note(l, d->file, d->line, (line_note){NOTE_FAULT, label, d->message});
    // A record names one file, and the second line may lie in another.
    if (d->other_source && has_line(l, d->file, d->other_line) &&
        strstr(l->lines.items[d->other_line - 1], text_trim(l->pool, d->other_source)))
        add_note(l, d->file, d->other_line,
                 (line_note){NOTE_FAULT, label, text_format(l->pool, "See line %u.", d->line)});
}

static void add_notes(const listing *l, const result *r)
{
    LIST_EACH(const check_result, check, r->checks) {
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (!d->follows_from)
                add_fault(l, d);
        LIST_EACH(const mark_comment, c, check->comments)
            add_note(l, c->file, c->line,
                     (line_note){NOTE_COMMENT, text_format(l->pool, "Comment on %s", check->name),
                                 c->text});
    }
    LIST_EACH(const warning, w, r->warnings)
        add_note(l, w->file, w->line, (line_note){NOTE_ADVICE, "Advice", w->message});
}

static void put_line(FILE *out, const char *text, line_notes notes)
{
    static const char *const classes[] = {"fault", "comment", "advice"};
    const char *tag = notes.count > 0 ? "<li class=\"remarked\">" : "<li>";
    LIST_EACH(const line_note, note, notes)
        tag = note->kind == NOTE_FAULT ? "<li class=\"faulty\">" : tag;
    fputs(tag, out);
    html_put(out, "%s", text);
    LIST_EACH(const line_note, note, notes)
        html_put(out, "<p class=\"%s\"><b>%s:</b> %s</p>", classes[note->kind], note->label,
                 note->text);
    fputs("</li>\n", out);
}

void report_listing(FILE *out, const result *r, const source_file *file)
{
    LOCAL_POOL(p);
    listing l = {p, file->name,
                 text_lines(p, encoding_printable(p, file->text, strlen(file->text))), NULL};
    l.notes = pool_alloc(p, (l.lines.count + 1) * sizeof *l.notes);
    add_notes(&l, r);
    html_put(out, "<section class=\"file\">\n<h2>%s</h2>\n<ol>\n", file->name);
    for (size_t i = 0; i < l.lines.count; i++)
        put_line(out, l.lines.items[i], l.notes[i]);
    fputs("</ol>\n</section>\n", out);
}
