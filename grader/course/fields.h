// Typed reading of one section of an INI file. The first problem sticks, so a caller reads all of
// its fields and asks once at the end.
#ifndef COURSE_FIELDS_H
#define COURSE_FIELDS_H

#include "base/ini_file.h"

typedef struct {
    pool *pool;
    const char *path;
    const ini_section *section;
    fault *fault;
    bool failed;
} fields;

void fields_fail(fields *s, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Fails on a key whose first word is not among the space-separated `keys`.
void fields_allow(fields *s, const char *keys);

// Fails unless the text is a name: letters, digits, '-' and '_'.
void fields_check_name(fields *s, unsigned line, const char *what, const char *name);

// The line of a key, or of the section if it lacks the key.
unsigned fields_line(const fields *s, const char *key);

// A key may stand once. It is required where the fallback is NULL.
const char *fields_text(fields *s, const char *key, const char *fallback);
text_list fields_words(fields *s, const char *key, const char *fallback);
uint64_t fields_number(fields *s, const char *key, const char *fallback, uint64_t lowest,
                       uint64_t highest);

// A multiple such as "2.1x", in hundredths. 0 if the value does not end with an x.
uint64_t fields_multiple(fields *s, const char *key);

bool fields_yes(fields *s, const char *key, const char *fallback);

// The value's place among `names`, in any letter case. They end with NULL.
size_t fields_choice(fields *s, const char *key, const char *const *names);

// All values of a key that may repeat.
text_list fields_all(fields *s, const char *key);

#endif
