// Gives the lines that were reported in a student's own headers their real file and number.
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "judge/verdict.h"

static const char *shown_name(pool *p, source_place place)
{
    return encoding_one_line(p, place.file, KIB);
}

// If `at` starts with `lead` and the number of a header's line, moves it past them.
static bool read_place(const evidence *e, const char *file, const char *lead, const char **at,
                       source_place *place)
{
    if (!text_starts(*at, lead))
        return false;
    const char *digits = *at + strlen(lead);
    size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > 9)
        return false;
    *place = evidence_place(e, file, (unsigned)strtoul(digits, NULL, 10));
    if (text_equal(place->file, file))
        return false;
    *at = digits + length;
    return true;
}

const char *header_lines_in_text(pool *p, const evidence *e, const char *file, const char *text)
{
    if (!text)
        return NULL;
    memory_file mended;
    FILE *out = memory_file_open(&mended);
    source_place place;
    for (const char *at = text; *at;) {
        if (read_place(e, LAB_HOST_FILE, LAB_HOST_FILE ":", &at, &place) ||
            read_place(e, LAB_KERNEL_FILE, LAB_KERNEL_FILE ":", &at, &place))
            fprintf(out, "%s:%u", shown_name(p, place), place.line);
        else if (read_place(e, file, "line ", &at, &place))
            fprintf(out, "line %u of %s", place.line, shown_name(p, place));
        else
            fputc(*at++, out);
    }
    return memory_file_close(p, &mended).data;
}

static bool has_units(const student_file *file)
{
    LIST_EACH(const source_header, h, file->headers)
        if (h->is_unit)
            return true;
    return false;
}

// With several C files, what is said of host.c without a line may be true of any of them.
static void widen_blame(pool *p, diagnosis *d)
{
    const bool is_of_whole = d->line == 0 && text_equal(d->file, LAB_HOST_FILE);
    if (!d->message || text_equal(d->id, ID_MISSING_FILE))
        return;
    if (is_of_whole && text_starts(d->message, LAB_HOST_FILE " "))
        d->message = text_format(p, "The host code%s", d->message + strlen(LAB_HOST_FILE));
    d->message = text_replace(p, d->message, " " LAB_HOST_FILE " ", " the host code ");
    d->message = text_replace(p, d->message, " " LAB_HOST_FILE ",", " the host code,");
    d->file = is_of_whole ? NULL : d->file;
}

static void mend_diagnosis(pool *p, const evidence *e, diagnosis *d)
{
    const source_place here = evidence_place(e, d->file, d->line);
    const source_place other = evidence_place(e, d->file, d->other_line);
    d->message = header_lines_in_text(p, e, d->file, d->message);
    d->log = header_lines_in_text(p, e, d->file, d->log);
    if (d->other_line > 0 && !text_equal(here.file, other.file)) {
        // A diagnosis has one file.
        d->message =
            text_format(p, "%s See also %s:%u.", d->message, shown_name(p, other), other.line);
        d->other_line = 0;
        d->other_source = NULL;
    } else if (!text_equal(other.file, d->file)) {
        d->other_line = other.line;
        d->other_source = source_excerpt(p, other.text, other.line);
    }
    if (!text_equal(here.file, d->file)) {
        d->file = shown_name(p, here);
        d->line = here.line;
        d->source = d->log ? NULL : source_excerpt(p, here.text, here.line);
    }
    if (has_units(&e->host_file))
        widen_blame(p, d);
}

void header_lines_in_result(pool *p, const evidence *e, result *r)
{
    for (size_t n = 0; n < r->checks.count; n++)
        for (size_t i = 0; i < r->checks.items[n].diagnoses.count; i++)
            mend_diagnosis(p, e, &r->checks.items[n].diagnoses.items[i]);
    LIST_EACH(warning, w, r->warnings) {
        const source_place place = evidence_place(e, w->file, w->line);
        *w = (warning){shown_name(p, place), place.line, w->column, w->message};
    }
}
