// inih does the parsing. It tells its handler neither the line, nor whether a line continues the
// last, nor of a section without keys, so the function that feeds it lines notes those.
#include "base/ini_file.h"

#include <ini.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/encoding.h"

enum { LONGEST_LINE = 190 };

typedef struct {
    pool *pool;
    ini_file *file;
    text_list lines;
    unsigned line; // the one that inih is working on
    size_t key_indent;
    fault *fault;
    bool failed;
} parser;

bool ini_fault(fault *f, const char *path, unsigned line, const char *format, ...)
{
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return fault_input(f, "%s:%u: %s", path, line, problem);
}

static ini_section *current_section(const parser *s)
{
    size_t count = s->file->sections.count;
    return count > 0 ? &s->file->sections.items[count - 1] : NULL;
}

static size_t indent(const parser *s)
{
    return strspn(s->lines.items[s->line - 1], " \t\f\v");
}

// inih takes any indented line to continue a value. Here it must be deeper than the value's key.
static bool continues_value(const parser *s)
{
    const ini_section *section = current_section(s);
    return section && section->entries.count > 0 && indent(s) > s->key_indent;
}

static void note_section(parser *s, const char *heading)
{
    const char *title = text_trim(s->pool, text_copy(s->pool, heading, strcspn(heading, "]")));
    size_t kind_length = strcspn(title, " \t");
    ini_section section = {.kind = text_lower(s->pool, text_copy(s->pool, title, kind_length)),
                           .name = text_trim(s->pool, title + kind_length),
                           .line = s->line};
    LIST_APPEND(s->pool, s->file->sections, section);
}

static char *feed_line(char *buffer, int size, void *stream)
{
    parser *s = stream;
    if (s->failed || s->line == s->lines.count)
        return NULL;
    const char *line = s->lines.items[s->line++];
    if (strlen(line) > LONGEST_LINE) {
        s->failed = !ini_fault(s->fault, s->file->path, s->line,
                               "a line may hold %d bytes; go on in an indented line", LONGEST_LINE);
        return NULL;
    }
    if (!continues_value(s))
        line += indent(s);
    if (*line == '[')
        note_section(s, line + 1);
    snprintf(buffer, (size_t)size, "%s\n", line);
    return buffer;
}

static int take_entry(void *user, const char *heading, const char *key, const char *value)
{
    (void)heading;
    parser *s = user;
    ini_section *section = current_section(s);
    if (!section) {
        s->failed = !ini_fault(s->fault, s->file->path, s->line,
                               "'%s' stands before the first [section]", key);
    } else if (continues_value(s)) {
        ini_entry *last = &section->entries.items[section->entries.count - 1];
        last->value = text_trim(s->pool, text_format(s->pool, "%s %s", last->value, value));
    } else {
        ini_entry entry = {text_lower(s->pool, key), text_trim(s->pool, value), s->line};
        LIST_APPEND(s->pool, section->entries, entry);
        s->key_indent = indent(s);
    }
    return 1;
}

bool ini_file_parse(pool *p, const char *path, const char *text, ini_file *file, fault *f)
{
    *file = (ini_file){.path = path};
    parser s = {.pool = p,
                .file = file,
                .lines = text_lines(p, encoding_plain_spaces(p, text)),
                .fault = f};
    int bad_line = ini_parse_stream(feed_line, &s, take_entry, &s);
    if (bad_line > 0)
        return ini_fault(f, path, (unsigned)bad_line, "expected 'key = value' or '[section]'");
    return !s.failed;
}

bool ini_file_read(pool *p, const char *path, ini_file *file, fault *f)
{
    const char *text = file_read_text(p, path, 256 * KIB, f);
    return text && ini_file_parse(p, path, text, file, f);
}
