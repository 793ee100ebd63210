// Text from outside: as editors save it, and as untrusted programs print it.
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/text.h"

// Turns UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark and with any line
// endings, into UTF-8 with LF. Returns NULL for a file that is not text.
const char *encoding_clean(pool *p, bytes saved);

bool encoding_is_utf8(const char *text);

// Past the byte-order mark of UTF-8, if the text starts with one.
const char *encoding_without_mark(const char *text);

// iconv's name for the kind of UTF-16 that a file is in, or NULL.
const char *encoding_utf16_kind(bytes saved);

// The data is NULL if the bytes are not valid in their encoding.
bytes encoding_convert(pool *p, bytes from, const char *from_encoding, const char *to_encoding);

// Web pages and spreadsheets bring no-break spaces, which nobody can see in a complaint.
const char *encoding_plain_spaces(pool *p, const char *text);

// Valid UTF-8 that cannot steer a terminal: every control character but LF and TAB, and every
// stray byte, becomes '?'. Text past `limit` bytes is cut, and "..." marks the cut.
char *encoding_printable(pool *p, const char *text, size_t limit);

// The same, with LF and TAB as spaces.
const char *encoding_one_line(pool *p, const char *text, size_t limit);

// How many characters valid UTF-8 holds.
size_t encoding_width(const char *text);

#endif
