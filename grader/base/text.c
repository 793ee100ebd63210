// Strings from pools, on top of the C library's functions.
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bytes bytes_of(const char *text)
{
    return (bytes){text, strlen(text)};
}

bool bytes_equal(bytes a, bytes b)
{
    return a.data && b.data && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

char *text_format(pool *p, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return pool_adopt(p, length < 0 ? NULL : text);
}

char *text_copy(pool *p, const char *text, size_t length)
{
    return memcpy(pool_alloc(p, length + 1), text, length);
}

char *text_keep(pool *p, const char *text)
{
    return text ? text_copy(p, text, strlen(text)) : NULL;
}

char *text_replace(pool *p, const char *text, const char *mark, const char *value)
{
    text_list pieces = {0};
    for (const char *found = strstr(text, mark); found; found = strstr(text, mark)) {
        text_list_add(p, &pieces, text_copy(p, text, (size_t)(found - text)));
        text = found + strlen(mark);
    }
    text_list_add(p, &pieces, text);
    return text_join(p, pieces, value);
}

char *text_trim(pool *p, const char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\r\n", text[length - 1]))
        length--;
    return text_copy(p, text, length);
}

char *text_lower(pool *p, const char *text)
{
    char *lower = text_copy(p, text, strlen(text));
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

const char *text_after(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);
    return found ? found + strlen(marker) : NULL;
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

unsigned text_line_at(const char *text, size_t offset)
{
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

bool text_to_number(const char *text, uint64_t *number)
{
    if (text[0] == '\0' || text[strspn(text, DIGITS)] != '\0')
        return false;
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return errno == 0;
}

bool lab_name_matches(pool *p, const char *folder, const char *name)
{
    size_t digits = strspn(folder, DIGITS);
    uint64_t number = 0;
    uint64_t wanted = 0;
    if (text_to_number(name, &wanted))
        return text_to_number(text_copy(p, folder, digits), &number) && number == wanted;
    return strcasecmp(folder, name) == 0 ||
           (folder[digits] == '-' && strcasecmp(folder + digits + 1, name) == 0);
}

text_list text_split(pool *p, const char *text, const char *separators)
{
    text_list pieces = {0};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        text_list_add(p, &pieces, text_copy(p, text, length));
        text += length;
    }
    return pieces;
}

text_list text_lines(pool *p, const char *text)
{
    text_list lines = {0};
    char *rest = text_copy(p, text, strlen(text));
    while (rest && *rest)
        text_list_add(p, &lines, strsep(&rest, "\n"));
    return lines;
}

char *text_join(pool *p, text_list list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list.count; i++)
        size += strlen(list.items[i]) + strlen(separator);
    char *joined = pool_alloc(p, size);
    char *end = joined;
    for (size_t i = 0; i < list.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), list.items[i]);
    return joined;
}

bool text_list_has(text_list list, const char *text)
{
    for (size_t i = 0; i < list.count; i++)
        if (text_equal(list.items[i], text))
            return true;
    return false;
}

void text_list_add(pool *p, text_list *list, const char *text)
{
    LIST_APPEND(p, *list, text);
}

void text_list_format(pool *p, text_list *list, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    text_list_add(p, list, pool_adopt(p, length < 0 ? NULL : text));
}

void text_list_add_once(pool *p, text_list *list, const char *text)
{
    if (!text_list_has(*list, text))
        text_list_add(p, list, text);
}

void text_list_add_all(pool *p, text_list *list, text_list more)
{
    for (size_t i = 0; i < more.count; i++)
        text_list_add(p, list, more.items[i]);
}

void text_list_keep_all(pool *p, text_list *list, text_list more)
{
    for (size_t i = 0; i < more.count; i++)
        text_list_add(p, list, text_keep(p, more.items[i]));
}

const char *const *text_list_null_ended(pool *p, text_list list)
{
    const char **items = pool_alloc(p, (list.count + 1) * sizeof *items);
    for (size_t i = 0; i < list.count; i++)
        items[i] = list.items[i];
    return items;
}

text_list words_of(pool *p, ...)
{
    text_list words = {0};
    va_list arguments;
    va_start(arguments, p);
    for (const char *word = va_arg(arguments, const char *); word;
         word = va_arg(arguments, const char *))
        text_list_add(p, &words, word);
    va_end(arguments);
    return words;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void text_list_sort(text_list list)
{
    LIST_SORT(list, compare_texts);
}

bool text_list_has_sorted(text_list sorted, const char *text)
{
    return sorted.count > 0 &&
           bsearch(&text, sorted.items, sorted.count, sizeof text, compare_texts);
}

const char *text_shell_word(pool *p, const char *text)
{
    bool plain = text[0] != '\0';
    for (const char *c = text; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("/._-+=:,@", *c));
    return plain ? text : text_format(p, "'%s'", text_replace(p, text, "'", "'\\''"));
}

FILE *memory_file_open(memory_file *file)
{
    file->stream = pool_must_have(open_memstream(&file->data, &file->size));
    return file->stream;
}

bytes memory_file_close(pool *p, memory_file *file)
{
    bool complete = fclose(file->stream) == 0;
    return (bytes){pool_adopt(p, complete ? file->data : NULL), file->size};
}
