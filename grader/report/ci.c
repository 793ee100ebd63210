// CI services take orders from what a job prints, so a student's text must hold none.
//
// GitHub's runner searches with .NET's linguistic comparison, which can pass over invisible
// characters. So nothing outside ASCII counts as keeping the parts of a marker apart.
#include "report/ci.h"

#include <string.h>

#include "base/encoding.h"
#include "report/report.h"

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x7f;
}

const char *ci_inert(pool *p, const char *text, size_t limit)
{
    const char *printable = encoding_printable(p, text, limit);
    char *inert = pool_alloc(p, 2 * strlen(printable) + 1);
    char *out = inert;
    char last[2] = {0}; // the two ASCII characters before this one, the nearer first
    size_t marks = 0;   // how many of the line's ASCII characters so far are not blank
    for (const char *c = printable; *c; c++) {
        if ((*c == '[' && last[0] == '#' && last[1] == '#') ||
            (*c == ':' && last[0] == ':' && marks == 1) ||
            (last[0] == '[' && text_starts(c, "[ATTACHMENT")))
            *out++ = ' ';
        *out++ = *c;
        if (!is_ascii(*c))
            continue;
        last[1] = last[0];
        last[0] = *c;
        marks = *c == '\n' ? 0 : marks + (*c != ' ' && *c != '\t');
    }
    return inert;
}

// No line of JSON starts with a colon, and only inside a string can "[" follow such a character.
const char *ci_inert_json(pool *p, const char *json)
{
    memory_file file;
    FILE *out = memory_file_open(&file);
    for (const char *c = json; *c; c++) {
        if (*c == '[' && c > json && (c[-1] == '#' || !is_ascii(c[-1])))
            fputs("\\u005b", out);
        else
            fputc(*c, out);
    }
    return memory_file_close(p, &file).data;
}

const char *ci_feedback(pool *p, const result *r)
{
    memory_file file;
    report_text(memory_file_open(&file), r, false);
    return ci_inert(p, memory_file_close(p, &file).data, MIB);
}
