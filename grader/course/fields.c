#include "course/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

void fields_fail(fields *s, unsigned line, const char *format, ...)
{
    if (s->failed)
        return;
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    s->failed = !ini_fault(s->fault, s->path, line, "%s", problem);
}

void fields_allow(fields *s, const char *keys)
{
    text_list allowed = text_split(s->pool, keys, " ");
    LIST_EACH(const ini_entry, entry, s->section->entries) {
        const char *word = text_copy(s->pool, entry->key, strcspn(entry->key, " \t"));
        bool takes_name = text_equal(word, "case");
        if (!text_list_has(allowed, takes_name ? word : entry->key))
            fields_fail(s, entry->line, "unknown key '%s'; this section takes %s", entry->key,
                        text_join(s->pool, allowed, ", "));
    }
}

void fields_check_name(fields *s, unsigned line, const char *what, const char *name)
{
    bool valid = name[0] != '\0' && name[0] != '-';
    for (const char *c = name; *c; c++)
        valid = valid && (isalnum((unsigned char)*c) || *c == '-' || *c == '_');
    if (!valid)
        fields_fail(s, line, "a %s needs a name of letters, digits, '-' and '_', not '%s'", what,
                    name);
}

unsigned fields_line(const fields *s, const char *key)
{
    for (size_t i = 0; i < s->section->entries.count; i++)
        if (text_equal(s->section->entries.items[i].key, key))
            return s->section->entries.items[i].line;
    return s->section->line;
}

const char *fields_text(fields *s, const char *key, const char *fallback)
{
    const ini_entry *found = NULL;
    LIST_EACH(const ini_entry, entry, s->section->entries) {
        if (!text_equal(entry->key, key))
            continue;
        if (found)
            fields_fail(s, entry->line, "'%s' is already set on line %u", key, found->line);
        found = entry;
    }
    if (found && found->value[0] != '\0')
        return found->value;
    if (!fallback)
        fields_fail(s, fields_line(s, key), "this section needs a value for '%s'", key);
    return fallback ? fallback : "";
}

text_list fields_words(fields *s, const char *key, const char *fallback)
{
    text_list words = text_split(s->pool, fields_text(s, key, fallback), " \t,");
    if (words.count == 0 && !fallback)
        fields_fail(s, fields_line(s, key), "this section needs a value for '%s'", key);
    return words;
}

uint64_t fields_number(fields *s, const char *key, const char *fallback, uint64_t lowest,
                       uint64_t highest)
{
    const char *text = fields_text(s, key, fallback);
    uint64_t number = 0;
    if (text_to_number(text, &number) && number >= lowest && number <= highest)
        return number;
    fields_fail(s, fields_line(s, key),
                "'%s' must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", key,
                lowest, highest, text);
    return lowest;
}

uint64_t fields_multiple(fields *s, const char *key)
{
    const char *text = fields_text(s, key, NULL);
    const char *lower = text_lower(s->pool, text);
    if (!text_ends(lower, "x") && !text_ends(lower, "×"))
        return 0;
    const size_t whole = strspn(lower, DIGITS);
    const char *fraction = lower + whole + (lower[whole] == '.');
    const size_t places = strspn(fraction, DIGITS);
    const char *sign = text_trim(s->pool, fraction + places);
    uint64_t hundredths = 0;
    if (whole <= 3 && places <= 2 && (text_equal(sign, "x") || text_equal(sign, "×")))
        text_to_number(text_format(s->pool, "%.*s%.*s%.*s", (int)whole, lower, (int)places,
                                   fraction, (int)(2 - places), "00"),
                       &hundredths);
    if (hundredths == 0)
        fields_fail(s, fields_line(s, key),
                    "'%s' must be a multiple from 0.01x to 999.99x, such as 2.1x, not '%s'", key,
                    text);
    return hundredths;
}

bool fields_yes(fields *s, const char *key, const char *fallback)
{
    const char *text = text_lower(s->pool, fields_text(s, key, fallback));
    bool yes = text_equal(text, "yes") || text_equal(text, "true");
    if (!yes && !text_equal(text, "no") && !text_equal(text, "false"))
        fields_fail(s, fields_line(s, key), "'%s' must be yes or no, not '%s'", key, text);
    return yes;
}

size_t fields_choice(fields *s, const char *key, const char *const *names)
{
    const char *text = fields_text(s, key, NULL);
    size_t count = 0;
    for (; names[count]; count++)
        if (strcasecmp(text, names[count]) == 0)
            return count;
    fields_fail(s, fields_line(s, key), "unknown %s '%s'; the %ss are %s", key, text, key,
                text_join(s->pool, (text_list){(const char **)names, count}, ", "));
    return 0;
}

text_list fields_all(fields *s, const char *key)
{
    text_list values = {0};
    for (size_t i = 0; i < s->section->entries.count; i++)
        if (text_equal(s->section->entries.items[i].key, key))
            text_list_add(s->pool, &values, s->section->entries.items[i].value);
    return values;
}
