// Reads compilers' messages. gcc and clang write "FILE:LINE:COLUMN: error: TEXT", and PoCL writes
// "error: FILE:LINE:COLUMN: TEXT". OpenCL compilers make up their own name for the file.
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "run/compile.h"

enum { MOST_WARNINGS = 20, MOST_LOG_LINES = 14, LONGEST_LINE = 300 };

typedef struct {
    bool is_error;
    bool is_warning;
    unsigned line;
    const char *text;
    const char *shown; // the whole message, under the file's real name
} log_line;

static bool names_file(const char *path, const char *file)
{
    if (text_equal(file, LAB_KERNEL_FILE))
        return text_ends(path, ".cl") || text_equal(path, "<kernel>");
    return text_equal(path_base(path), file);
}

static const char *take_severity(const char *text, log_line *m)
{
    static const char *const severities[] = {"error: ", "fatal error: ", "warning: "};
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        if (text_starts(text, severities[i])) {
            m->is_warning = text[0] == 'w';
            m->is_error = !m->is_warning;
            return text + strlen(severities[i]);
        }
    }
    return text;
}

static log_line read_line(pool *p, const char *line, const char *file)
{
    log_line m = {.shown = line};
    const char *rest = take_severity(line, &m);
    m.text = rest;
    size_t path_length = strcspn(rest, ":");
    if (rest[path_length] != ':' || !names_file(text_copy(p, rest, path_length), file))
        return m;
    char *end = NULL;
    m.line = (unsigned)strtoul(rest + path_length + 1, &end, 10) & INT32_MAX;
    m.text = take_severity(end + strspn(end, ":0123456789"), &m);
    const char *severity = m.is_error ? "error: " : m.is_warning ? "warning: " : "";
    if (m.line > 0)
        m.shown = text_format(p, "%s:%u: %s%s", file, m.line, severity, m.text);
    return m;
}

// The linkers' ways of saying that a function has no body, or two.
static const char *link_error(const char *line)
{
    static const char *const phrases[] = {"undefined reference to", "multiple definition of",
                                          "Cannot find symbol"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strstr(line, phrases[i]))
            return strstr(line, phrases[i]);
    return NULL;
}

static void add_warning(pool *p, const log_line *m, const char *file, build *b)
{
    for (size_t i = 0; i < b->warnings.count; i++)
        if (b->warnings.items[i].line == m->line &&
            text_equal(b->warnings.items[i].message, m->text))
            return;
    warning w = {file, m->line, m->text};
    if (m->line > 0 && b->warnings.count < MOST_WARNINGS)
        LIST_APPEND(p, b->warnings, w);
}

void build_read_log(pool *p, const char *log, const char *file, build *b)
{
    b->whole_log = log;
    text_list lines = text_lines(p, log);
    text_list everything = {0};
    text_list errors = {0};
    bool in_error = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = encoding_printable(p, lines.items[i], LONGEST_LINE);
        log_line m = read_line(p, line, file);
        const char *unlinked = link_error(line);
        if (unlinked)
            m = (log_line){.is_error = true,
                           .text = text_copy(p, unlinked, strcspn(unlinked, ";"))};
        if (m.is_warning)
            add_warning(p, &m, file, b);
        if (m.is_error && !b->problem) {
            b->problem = m.text;
            b->line = m.line;
        }
        in_error = !unlinked && (m.is_error || (in_error && !m.is_warning));
        if ((in_error || unlinked) && errors.count < MOST_LOG_LINES)
            text_list_add(p, &errors, unlinked ? m.text : m.shown);
        if (everything.count < MOST_LOG_LINES)
            text_list_add(p, &everything, line);
    }
    if (everything.count > 0)
        b->log = text_join(p, errors.count > 0 ? errors : everything, "\n");
}
