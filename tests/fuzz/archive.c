// Archives. No entry that could be read leads out of the top, or holds more than it claims.
#include <locale.h>
#include <string.h>

#include "class/download/entries.h"
#include "fuzz.h"

static bool check_entry(const entry *e, void *context, fault *f)
{
    (void)f;
    pool *p = context;
    if (e->kind == ENTRY_OUTSIDE)
        return true;
    REQUIRE(e->path[0] != '/' && !strstr(text_format(p, "/%s/", e->path), "/../"));
    bytes contents = {0};
    fault unread = {0};
    if (e->kind == ENTRY_FILE && entry_read(p, e, "file", 64 * KIB, &contents, &unread))
        REQUIRE(contents.size == e->size && contents.data[contents.size] == '\0');
    return true;
}

void fuzz_archive(pool *p, bytes input)
{
    if (input.size == 0)
        return;
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    FILE *stream = fmemopen((void *)input.data, input.size, "r");
    REQUIRE(stream && utf8);
    locale_t before = uselocale(utf8);
    fault f = {0};
    REQUIRE(entries_of_archive(stream, "class.zip", check_entry, p, &f) || is_refusal(&f));
    uselocale(before);
    fclose(stream);
}
