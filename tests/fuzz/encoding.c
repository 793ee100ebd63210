// Text in any encoding. iconv is the judge of what is UTF-8.
#include "base/encoding.h"

#include <string.h>

#include "fuzz.h"

static bytes as_utf16(pool *p, const char *text)
{
    return encoding_convert(p, bytes_of(text), "UTF-8", "UTF-16LE");
}

static void check_cleaned(pool *p, const char *clean)
{
    REQUIRE(!strchr(clean, '\r'));
    bytes wide = as_utf16(p, text_format(p, "\xef\xbb\xbf<%s>", clean));
    REQUIRE(wide.data);
    REQUIRE(text_equal(encoding_clean(p, wide), text_format(p, "<%s>", clean)));
}

void fuzz_encoding(pool *p, bytes input)
{
    enum { LIMIT = 40 };
    const char *clean = encoding_clean(p, input);
    if (clean)
        check_cleaned(p, clean);
    else
        REQUIRE(strlen(input.data) < input.size || encoding_utf16_kind(input));
    const char *line = encoding_one_line(p, input.data, LIMIT);
    REQUIRE(as_utf16(p, line).data && is_printable(p, line));
    REQUIRE(strlen(line) <= LIMIT + 3 + strlen("..."));
    for (const char *c = line; *c; c++)
        REQUIRE((unsigned char)*c >= ' ' && *c != '\x7f');
}
