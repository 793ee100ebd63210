// INI files as lists of sections, with the line of everything for error messages.
#ifndef BASE_INI_FILE_H
#define BASE_INI_FILE_H

#include "base/file.h"

typedef struct {
    const char *key;   // in lower case
    const char *value; // with its indented further lines joined by spaces
    unsigned line;
} ini_entry;

// "[check outputs]" has the kind "check", in lower case, and the name "outputs".
typedef struct {
    const char *kind;
    const char *name; // "" if there is none
    unsigned line;
    LIST_OF(ini_entry) entries;
} ini_section;

typedef struct {
    const char *path;
    LIST_OF(ini_section) sections;
} ini_file;

bool ini_file_read(pool *p, const char *path, ini_file *file, fault *f);
bool ini_file_parse(pool *p, const char *path, const char *text, ini_file *file, fault *f);

// Reports "PATH:LINE: problem" and returns false.
bool ini_fault(fault *f, const char *path, unsigned line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#endif
