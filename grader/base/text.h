// Strings, lists of them, and streams that make them. New strings come from a pool.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/pool.h"

#define DIGITS "0123456789"

typedef LIST_OF(const char *) text_list;

// Bytes that may hold NULs. One more NUL follows them, so they can be read as a string.
typedef struct {
    const char *data;
    size_t size;
} bytes;

bytes bytes_of(const char *text);
bool bytes_equal(bytes a, bytes b); // false if either has no data

char *text_format(pool *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *text_copy(pool *p, const char *text, size_t length);
char *text_keep(pool *p, const char *text); // a copy of all of it, or NULL for NULL
char *text_replace(pool *p, const char *text, const char *mark, const char *value);
char *text_trim(pool *p, const char *text);
char *text_lower(pool *p, const char *text);

bool text_equal(const char *a, const char *b); // NULL equals only NULL
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
const char *text_after(const char *text, const char *marker); // or NULL without the marker
const char *text_plural(size_t count);                        // "s" or ""

unsigned text_line_at(const char *text, size_t offset); // from 1

// Accepts decimal digits only.
bool text_to_number(const char *text, uint64_t *number);

// The lab "04-grid-rounding" goes by that, by "04" or "4", and by "grid-rounding", in any letter case.
bool lab_name_matches(pool *p, const char *folder, const char *name);

text_list text_split(pool *p, const char *text, const char *separators); // drops empty pieces
text_list text_lines(pool *p, const char *text);                         // keeps empty lines
char *text_join(pool *p, text_list list, const char *separator);
bool text_list_has(text_list list, const char *text);
void text_list_add(pool *p, text_list *list, const char *text);
void text_list_format(pool *p, text_list *list, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void text_list_add_once(pool *p, text_list *list, const char *text);
void text_list_add_all(pool *p, text_list *list, text_list more);
void text_list_keep_all(pool *p, text_list *list, text_list more); // adds copies
void text_list_sort(text_list list);
bool text_list_has_sorted(text_list sorted, const char *text);
const char *const *text_list_null_ended(pool *p, text_list list); // as exec takes its lists

// A list from the arguments, which end with NULL.
text_list words_of(pool *p, ...) __attribute__((sentinel));

// One word of a shell command, quoted if it needs to be.
const char *text_shell_word(pool *p, const char *text);

// A stream whose contents end up in memory, for writing a report whole before it is stored.
typedef struct {
    FILE *stream;
    char *data;
    size_t size;
} memory_file;

FILE *memory_file_open(memory_file *file);
bytes memory_file_close(pool *p, memory_file *file);

#endif
