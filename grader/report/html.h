// What the web pages share: embedded files, escaping, and a frame that allows nothing from outside.
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "base/text.h"

// The assembler copies files of report/ in, one after another. scripts/make/build.mk lists them too.
#define FILE_TEXT(name) ".incbin \"grader/report/" name "\"\n"
#define EMBED(symbol, files)                                                                       \
    __asm__(".pushsection .rodata\n" #symbol ":\n" files ".byte 0\n.popsection");                  \
    extern const char(symbol)[] __attribute__((visibility("hidden")))

// Like fprintf, but every %s is escaped, for an element or a quoted attribute, and NULL prints
// nothing. The only other conversions are %u, %zu and %%.
void html_put(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

// A relative path as a link to that file.
const char *html_link(pool *p, const char *path);

// An ISO 8601 time for people, with a space for its T. NULL gives "".
const char *html_time(pool *p, const char *time);

// The page's policy allows only this style sheet, this script, which may be NULL, and inline pictures.
void html_begin(FILE *out, const char *title, const char *style, const char *script);
void html_end(FILE *out, const char *script);

#endif
