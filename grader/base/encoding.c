#include "base/encoding.h"

#include <iconv.h>
#include <string.h>

// The length of the UTF-8 sequence that starts here, or 0 if there is no valid one.
static size_t sequence_length(const char *text, uint32_t *code)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *s = (const unsigned char *)text;
    *code = s[0];
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xc0 || s[0] >= 0xf8)
        return 0;
    size_t length = s[0] >= 0xf0 ? 4 : s[0] >= 0xe0 ? 3 : 2;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((s[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (s[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < lowest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_utf8(const char *text)
{
    uint32_t code = 0;
    for (size_t length = 0; *text; text += length) {
        length = sequence_length(text, &code);
        if (length == 0)
            return false;
    }
    return true;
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
    if (text_starts(saved.data, "\xef\xbb\xbf"))
        saved = bytes_of(saved.data + 3);
    if (is_utf8(saved.data))
        return text_copy(p, saved.data, saved.size);
    char *text = convert(p, saved, "WINDOWS-1252");
    return text ? text : convert(p, saved, "ISO-8859-1");
}

const char *encoding_plain_spaces(pool *p, const char *text)
{
    char *plain = pool_alloc(p, strlen(text) + 1);
    for (char *out = plain; *text; out++) {
        size_t length = text_starts(text, "\xc2\xa0")       ? 2
                        : text_starts(text, "\xe2\x80\xaf") ? 3
                                                            : 1;
        *out = ' ';
        if (length == 1)
            *out = *text;
        text += length;
    }
    return plain;
}

const char *encoding_clean(pool *p, bytes saved)
{
    char *text = to_utf8(p, saved);
    if (!text)
        return NULL;
    char *out = text;
    for (const char *in = text_starts(text, "\xef\xbb\xbf") ? text + 3 : text; *in; in++) {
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

static bool is_control(uint32_t code)
{
    bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0) ||
           reorders_text || code == 0xfffe || code == 0xffff;
}

static char *make_printable(pool *p, const char *text, size_t limit)
{
    char *printable = pool_alloc(p, strnlen(text, limit) + 8);
    char *out = printable;
    while (*text && (size_t)(out - printable) < limit) {
        uint32_t code = 0;
        size_t length = sequence_length(text, &code);
        if (length == 0 || is_control(code))
            *out++ = '?';
        else
            out = mempcpy(out, text, length);
        text += length ? length : 1;
    }
    if (*text)
        stpcpy(out, "...");
    return printable;
}

const char *encoding_printable(pool *p, const char *text, size_t limit)
{
    return make_printable(p, text, limit);
}

const char *encoding_one_line(pool *p, const char *text, size_t limit)
{
    char *line = make_printable(p, text, limit);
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
