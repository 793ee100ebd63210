#include "class/export/likeness.h"

#include <ctype.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/encoding.h"

enum { LONGEST_NAME = 300, MOST_WORDS = 32 };

// What a system that has only ASCII makes of "Müller".
typedef enum { AS_MULLER, AS_MUELLER, AS_MLLER, SPELLINGS } spelling;

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

// A letter that has no Latin form stays as it is.
static const char *spell_letter(pool *p, const char *letter, spelling style)
{
    static const char *const pairs[][2] = {
        {"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}, {"ø", "oe"}, {"å", "aa"}};
    if (is_ascii(letter))
        return letter;
    if (style == AS_MLLER)
        return "";
    for (size_t i = 0; style == AS_MUELLER && i < COUNT_OF(pairs); i++)
        if (text_equal(letter, pairs[i][0]))
            return pairs[i][1];
    const char *latin = encoding_convert(p, bytes_of(letter), "UTF-8", "ASCII//TRANSLIT").data;
    return latin && !strchr(latin, '?') ? latin : letter;
}

// In lower case and without accents. The C library knows both only in a Unicode locale.
static char *fold(pool *p, const char *name, spelling style)
{
    name = encoding_one_line(p, name, LONGEST_NAME);
    locale_t utf8 = is_ascii(name) ? NULL : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8)
        return text_lower(p, name);
    locale_t before = uselocale(utf8);
    wchar_t wide[LONGEST_NAME + sizeof "..."];
    size_t count = mbsrtowcs(wide, &name, COUNT_OF(wide), &(mbstate_t){0});
    memory_file folded;
    FILE *out = memory_file_open(&folded);
    for (size_t i = 0; count != (size_t)-1 && i < count; i++)
        fputs(spell_letter(p, text_format(p, "%lc", towlower((wint_t)wide[i])), style), out);
    uselocale(before);
    freelocale(utf8);
    return text_lower(p, memory_file_close(p, &folded).data);
}

static text_list words_of(pool *p, const char *name, spelling style)
{
    char *text = text_join(p, text_split(p, fold(p, name, style), "'`"), "");
    for (char *c = text; *c; c++)
        if (!(*c & 0x80) && !isalnum((unsigned char)*c))
            *c = ' ';
    text_list words = text_split(p, text, " ");
    words.count = words.count < MOST_WORDS ? words.count : MOST_WORDS;
    return words;
}

// Whether `text` is some of the unused words, run together. They are then marked as used.
static bool take_words(const char *text, text_list words, uint32_t *used)
{
    uint32_t taken = *used;
    while (*text) {
        size_t best = 0;
        size_t longest = 0;
        for (size_t i = 0; i < words.count; i++) {
            if (!(taken >> i & 1) && text_starts(text, words.items[i]) &&
                strlen(words.items[i]) > longest) {
                best = i;
                longest = strlen(words.items[i]);
            }
        }
        if (longest == 0)
            return false;
        taken |= 1U << best;
        text += longest;
    }
    *used = taken;
    return true;
}

static bool take_initial(const char *initial, text_list words, uint32_t *used)
{
    for (size_t i = 0; isalpha((unsigned char)initial[0]) && !initial[1] && i < words.count; i++) {
        if (!(*used >> i & 1) && words.items[i][0] == initial[0]) {
            *used |= 1U << i;
            return true;
        }
    }
    return false;
}

// Whether `part` says nothing that `whole` does not. Initials alone are too little.
static bool is_part_of(text_list part, text_list whole)
{
    uint32_t used = 0;
    uint32_t found = 0;
    for (size_t i = 0; i < part.count; i++)
        found |= (uint32_t)take_words(part.items[i], whole, &used) << i;
    for (size_t i = 0; found && i < part.count; i++)
        if (!(found >> i & 1) && !take_initial(part.items[i], whole, &used))
            return false;
    return found != 0;
}

// "riveraanamaria" holds all of "Ana Rivera".
static bool holds_all(text_list squashed, text_list words)
{
    bool all = squashed.count == 1 && words.count >= 2;
    for (size_t i = 0; all && i < words.count; i++)
        all = strstr(squashed.items[0], words.items[i]) != NULL;
    return all;
}

static bool holds_one(text_list name, text_list words)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (strlen(word) >= 2 && text_list_has(name, word))
            return true;
        if (strlen(word) >= 3 && name.count == 1 &&
            (text_starts(name.items[0], word) || text_ends(name.items[0], word)))
            return true;
    }
    return false;
}

static bool has_latin_word(text_list words)
{
    for (size_t i = 0; i < words.count; i++)
        if (is_ascii(words.items[i]))
            return true;
    return false;
}

static bool agree(text_list a, text_list b)
{
    return is_part_of(a, b) || is_part_of(b, a) || holds_all(a, b) || holds_all(b, a);
}

static name_likeness compare(pool *p, const char *a, const char *b)
{
    text_list x = words_of(p, a, AS_MULLER);
    text_list y = words_of(p, b, AS_MULLER);
    if (x.count == 0 || y.count == 0 || agree(x, y))
        return NAMES_AGREE;
    for (spelling style = AS_MUELLER; is_ascii(a) != is_ascii(b) && style < SPELLINGS; style++)
        if (agree(words_of(p, a, style), words_of(p, b, style)))
            return NAMES_AGREE;
    return holds_one(x, y) || holds_one(y, x) || has_latin_word(x) != has_latin_word(y)
               ? NAMES_OVERLAP
               : NAMES_DIFFER;
}

name_likeness likeness_of_names(const char *a, const char *b)
{
    pool *scratch = pool_new();
    name_likeness likeness = compare(scratch, a, b);
    pool_free(scratch);
    return likeness;
}

// Moodle writes "&" as "&amp;", turns underscores into spaces, and drops what a file's name cannot
// hold. Windows drops a little more when it unpacks.
const char *likeness_group_key(pool *p, const char *name)
{
    char *text = fold(p, name, AS_MULLER);
    for (char *rest = strstr(text, "amp;"); rest; rest = strstr(rest, "amp;"))
        memmove(rest, rest + 4, strlen(rest + 4) + 1);
    text = text_join(p, text_split(p, text, "&<>\"`|':\\/*?"), "");
    return text_join(p, text_split(p, text, " _"), " ");
}
