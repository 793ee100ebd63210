// Messages, paths, numbers and growing texts for the reference program.
#include "reference_case.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ref_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("reference: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

static void append_list(char **text, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int added = vsnprintf(NULL, 0, format, copy);
    va_end(copy);

    size_t length = *text ? strlen(*text) : 0;
    char *longer = added < 0 ? NULL : realloc(*text, length + (size_t)added + 1);
    if (!longer)
        ref_fail("there is not enough memory");
    vsnprintf(longer + length, (size_t)added + 1, format, arguments);
    *text = longer;
}

void ref_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(text, format, arguments);
    va_end(arguments);
}

void ref_simulate(ref_case *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(&c->settings, format, arguments);
    va_end(arguments);
    ref_append(&c->settings, "\n");
}

void ref_path(char path[REF_PATH_BYTES], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, REF_PATH_BYTES, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= REF_PATH_BYTES)
        ref_fail("the folder's path is too long");
}

bool ref_parse_number(const char *text, uint64_t *number)
{
    // On its own, strtoull would also take spaces and a minus sign.
    if (!*text || text[strspn(text, "0123456789")] != '\0')
        return false;
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return errno == 0;
}

bool ref_is_array_file(const char *file_name)
{
    const char *dot = strrchr(file_name, '.');
    return dot && strcmp(dot, ".npy") == 0;
}
