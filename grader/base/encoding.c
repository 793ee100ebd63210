// iconv decodes and converts; this file only chooses the encoding and tidies the text.
#include "base/encoding.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

enum { LAST_CHARACTER = 0x10ffff, LONGEST_SEQUENCE = 4 };

// It is built into the C library, so it needs no locale and no file.
static iconv_t open_decoder(void)
{
    return iconv_open("WCHAR_T", "UTF-8");
}

// The length of the UTF-8 sequence that starts here, or 0 if there is no valid one.
static size_t decode(iconv_t decoder, const char *text, wchar_t *code)
{
    *code = (unsigned char)*text;
    if (isascii(*text))
        return 1;
    char *in = (char *)text;
    char *out = (char *)code;
    size_t room = sizeof *code;
    iconv(decoder, &in, &(size_t){strnlen(text, LONGEST_SEQUENCE)}, &out, &room);
    return room == 0 && *code <= LAST_CHARACTER ? (size_t)(in - text) : 0;
}

bool encoding_is_utf8(const char *text)
{
    iconv_t decoder = open_decoder();
    for (size_t length = 1; *text && length > 0; text += length)
        length = decode(decoder, text, &(wchar_t){0});
    iconv_close(decoder);
    return !*text;
}

const char *encoding_without_mark(const char *text)
{
    return text_starts(text, "\xef\xbb\xbf") ? text + 3 : text;
}

bytes encoding_convert(pool *p, bytes from, const char *from_encoding, const char *to_encoding)
{
    iconv_t converter = iconv_open(to_encoding, from_encoding);
    if ((intptr_t)converter == -1)
        return (bytes){0};
    size_t room = 3 * from.size;
    char *text = pool_alloc(p, room + 1);
    char *in = (char *)from.data;
    char *out = text;
    size_t converted = iconv(converter, &in, &from.size, &out, &room);
    iconv_close(converter);
    return converted == (size_t)-1 ? (bytes){0} : (bytes){text, (size_t)(out - text)};
}

// Without a byte-order mark, UTF-16 shows in the NUL beside its first ASCII character.
const char *encoding_utf16_kind(bytes saved)
{
    const char *s = saved.data;
    if (saved.size >= 2 && (text_starts(s, "\xff\xfe") || (s[0] != 0 && s[1] == 0)))
        return "UTF-16LE";
    if (saved.size >= 2 && (text_starts(s, "\xfe\xff") || (s[0] == 0 && s[1] != 0)))
        return "UTF-16BE";
    return NULL;
}

static char *convert(pool *p, bytes saved, const char *encoding)
{
    bytes text = encoding_convert(p, saved, encoding, "UTF-8");
    return text.data && strlen(text.data) == text.size ? (char *)text.data : NULL;
}

static char *to_utf8(pool *p, bytes saved)
{
    if (encoding_utf16_kind(saved))
        return convert(p, saved, encoding_utf16_kind(saved));
    if (strlen(saved.data) != saved.size)
        return NULL;
    saved = bytes_of(encoding_without_mark(saved.data));
    if (encoding_is_utf8(saved.data))
        return text_copy(p, saved.data, saved.size);
    char *text = convert(p, saved, "WINDOWS-1252");
    return text ? text : convert(p, saved, "ISO-8859-1");
}

const char *encoding_plain_spaces(pool *p, const char *text)
{
    return text_replace(p, text_replace(p, text, "\xc2\xa0", " "), "\xe2\x80\xaf", " ");
}

const char *encoding_clean(pool *p, bytes saved)
{
    char *text = to_utf8(p, saved);
    if (!text)
        return NULL;
    char *out = text;
    for (const char *in = encoding_without_mark(text); *in; in++) {
        if (in[0] != '\r')
            *out++ = *in;
        else if (in[1] != '\n' && !text_starts(in, "\r\r\n")) // CRLF, converted once or twice
            *out++ = '\n';
    }
    if (out > text && out[-1] == '\x1a') // the end-of-file mark of DOS
        out--;
    *out = '\0';
    return text;
}

static bool is_control(wchar_t code)
{
    bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0) ||
           reorders_text || code == 0xfffe || code == 0xffff;
}

char *encoding_printable(pool *p, const char *text, size_t limit)
{
    char *printable = pool_alloc(p, strnlen(text, limit) + 8);
    char *out = printable;
    iconv_t decoder = open_decoder();
    while (*text && (size_t)(out - printable) < limit) {
        wchar_t code = 0;
        size_t length = decode(decoder, text, &code);
        if (length == 0 || is_control(code))
            *out++ = '?';
        else
            out = mempcpy(out, text, length);
        text += length ? length : 1;
    }
    iconv_close(decoder);
    if (*text)
        stpcpy(out, "...");
    return printable;
}

const char *encoding_one_line(pool *p, const char *text, size_t limit)
{
    char *line = encoding_printable(p, text, limit);
    for (char *c = strpbrk(line, "\n\t"); c; c = strpbrk(c, "\n\t"))
        *c = ' ';
    return line;
}

size_t encoding_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xc0) != 0x80;
    return width;
}
