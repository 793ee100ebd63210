// Each line is a comment, a [section], a "key = value", or more of the value above it. Libraries
// for INI give neither the line of an entry nor a section without keys, and a manifest needs both.
#include "base/ini_file.h"

#include <stdarg.h>
#include <string.h>

#include "base/encoding.h"

enum { LONGEST_LINE = 190 };

#define BLANKS " \t\f\v"

bool ini_fault(fault *f, const char *path, unsigned line, const char *format, ...)
{
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return fault_input(f, "%s:%u: %s", path, line, problem);
}

// The text as far as a ';' that follows a blank.
static char *without_comment(pool *p, const char *text)
{
    const char *end = text;
    while (*end && !(*end == ';' && end > text && strchr(BLANKS, end[-1])))
        end++;
    return text_copy(p, text, (size_t)(end - text));
}

static ini_section section_of(pool *p, const char *heading, unsigned line)
{
    const char *title = text_trim(p, heading);
    size_t kind_length = strcspn(title, " \t");
    return (ini_section){.kind = text_lower(p, text_copy(p, title, kind_length)),
                         .name = text_trim(p, title + kind_length),
                         .line = line};
}

static ini_section *last_section(const ini_file *file)
{
    return file->sections.count > 0 ? &file->sections.items[file->sections.count - 1] : NULL;
}

static bool add_section_or_entry(pool *p, ini_file *file, char *text, unsigned line, fault *f)
{
    char *mark = strpbrk(text, *text == '[' ? "]" : "=:");
    if (!mark)
        return ini_fault(f, file->path, line, "expected 'key = value' or '[section]'");
    *mark = '\0';
    if (*text == '[') {
        LIST_APPEND(p, file->sections, section_of(p, text + 1, line));
        return true;
    }
    const char *key = text_trim(p, text);
    ini_section *section = last_section(file);
    if (!section)
        return ini_fault(f, file->path, line, "'%s' stands before the first [section]", key);
    ini_entry entry = {text_lower(p, key), text_trim(p, mark + 1), line};
    LIST_APPEND(p, section->entries, entry);
    return true;
}

bool ini_file_parse(pool *p, const char *path, const char *text, ini_file *file, fault *f)
{
    *file = (ini_file){.path = path};
    text_list lines = text_lines(p, encoding_plain_spaces(p, text));
    size_t key_indent = 0;
    for (unsigned line = 1; line <= lines.count; line++) {
        const char *whole = lines.items[line - 1];
        if (strlen(whole) > LONGEST_LINE)
            return ini_fault(f, path, line, "a line may hold %d bytes; go on in an indented line",
                             LONGEST_LINE);
        size_t indent = strspn(whole, BLANKS);
        const char *words = text_trim(p, whole + indent);
        if (!*words || *words == ';' || *words == '#')
            continue;
        const ini_section *section = last_section(file);
        if (section && section->entries.count > 0 && indent > key_indent) {
            ini_entry *last = &section->entries.items[section->entries.count - 1];
            last->value = text_trim(p, text_format(p, "%s %s", last->value, words));
            continue;
        }
        if (!add_section_or_entry(p, file, without_comment(p, words), line, f))
            return false;
        key_indent = indent;
    }
    return true;
}

bool ini_file_read(pool *p, const char *path, ini_file *file, fault *f)
{
    const char *text = file_read_text(p, path, 256 * KIB, f);
    return text && ini_file_parse(p, path, text, file, f);
}
