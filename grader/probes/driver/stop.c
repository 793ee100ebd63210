// Ends a case early, with a finding about the kernel or with an error of the driver's own.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "probes/driver/driver.h"

enum { LONGEST_MESSAGE = 16384, DRIVER_FAULT = 3 };

void stop_with_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("driver: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(DRIVER_FAULT);
}

// The length of the UTF-8 character that starts here, or 0 if there is none.
static size_t character_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;
    const size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    const bool too_long =
        (text[0] == 0xe0 && text[1] < 0xa0) || (text[0] == 0xf0 && text[1] < 0x90);
    const bool reserved =
        (text[0] == 0xed && text[1] > 0x9f) || (text[0] == 0xf4 && text[1] > 0x8f);
    return too_long || reserved ? 0 : length;
}

// A build log quotes the student's file, which may be in any encoding. JSON must be UTF-8.
static void put_json_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0';) {
        const size_t length = character_length(at);
        if (length == 0)
            fputs("\\ufffd", file);
        else if (*at < ' ' || *at == '"' || *at == '\\')
            fprintf(file, "\\u%04x", *at);
        else
            fwrite(at, 1, length, file);
        at += length == 0 ? 1 : length;
    }
    fputc('"', file);
}

void stop_with_finding(const char *id, const char *kernel, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    const char *path = getenv("CLKIT_EVENTS");
    if (path == NULL)
        stop_with_error("%s: %s", id, message);
    FILE *file = fopen(path, "a");
    if (file == NULL)
        stop_with_error("cannot open the events file to report this: %s", message);
    fprintf(file, "{\"event\":\"finding\",\"id\":\"%s\",\"kernel\":", id);
    put_json_string(file, kernel);
    fputs(",\"message\":", file);
    put_json_string(file, message);
    fputs("}\n", file);
    if (fclose(file) != 0)
        stop_with_error("cannot write to %s", path);
    exit(0);
}
