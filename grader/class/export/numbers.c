#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "class/export/values.h"

#define DIGITS "0123456789"

// Whether the text is 1 to 3 digits, and then groups of 3 that each follow this mark.
static bool is_grouped(const char *text, size_t length, char mark)
{
    size_t first = strspn(text, DIGITS);
    if (first == length)
        return true;
    for (size_t i = first; i < length; i += 4)
        if (text[i] != mark || strspn(text + i + 1, DIGITS) != 3)
            return false;
    return first >= 1 && first <= 3;
}

const char *value_number(const char *text, double *number, char *mark)
{
    size_t length = strlen(text);
    if (length > 30 || text[strspn(text, DIGITS ".,")] != '\0' || !strpbrk(text, DIGITS))
        return "is not a number";
    size_t whole = length;
    while (whole > 0 && strchr(DIGITS, text[whole - 1]))
        whole--;
    size_t decimals = whole > 0 ? length - whole : 0;
    whole = whole > 0 ? whole - 1 : length;
    char found = text[whole];
    if (!is_grouped(text, whole, found == '.' ? ',' : '.'))
        return "is not a number";
    if (decimals == 3 && whole >= 1 && whole <= 3 && text[0] != '0')
        return "could have a decimal mark or a thousands mark; write it another way";
    double digits = 0;
    double scale = 1;
    for (size_t i = 0; i < length; i++) {
        if (strchr(DIGITS, text[i]))
            digits = 10 * digits + (text[i] - '0');
        scale *= i > whole ? 10 : 1;
    }
    *number = digits / scale;
    if (found && mark)
        *mark = found;
    return NULL;
}

static bool id_number(const char *id, uint64_t *number)
{
    size_t first = strspn(id, DIGITS);
    const char *end = id + first;
    char mark = first <= 3 ? *end : '\0';
    while (mark && strchr(",. '", mark) && *end == mark && strspn(end + 1, DIGITS) == 3)
        end += 4;
    bool ends = !*end || text_equal(end + 1, "0") || text_equal(end + 1, "00");
    if (first == 0 || end - id > 19 || !ends || !strchr(".,", *end))
        return false;
    for (*number = 0; id < end; id++)
        if (*id >= '0' && *id <= '9')
            *number = 10 * *number + (uint64_t)(*id - '0');
    return true;
}

const char *value_id_key(pool *p, const char *id)
{
    uint64_t number = 0;
    return id_number(id, &number) ? text_format(p, "%" PRIu64, number) : text_lower(p, id);
}

static const char *clock_duration(pool *p, const char *text, int64_t *seconds)
{
    text_list parts = text_split(p, text, ":");
    if (parts.count < 2 || !text_equal(text_join(p, parts, ":"), text))
        return "is not a length of time such as '15 minutes'";
    uint64_t total = 0;
    for (size_t i = 0; i < 3; i++) {
        uint64_t part = 0;
        if (parts.count > 3 || (i < parts.count && !text_to_number(parts.items[i], &part)) ||
            part > (i == 0 ? 100000 : 59))
            return "is not a length of time such as '15 minutes'";
        total = 60 * total + part;
    }
    if (parts.count == 2 && total >= 3600)
        return "could be hours or minutes; write it as '15 minutes' or '2 hours'";
    *seconds = (int64_t)total;
    return NULL;
}

const char *value_duration(pool *p, const char *text, int64_t *seconds)
{
    static const struct {
        const char *names;
        double seconds;
    } units[] = {{"s sec second seconds", 1},
                 {"m min mins minute minutes", 60},
                 {"h hr hrs hour hours", 3600},
                 {"d day days", 86400},
                 {"w week weeks", 604800}};
    if (strchr(text, ':'))
        return clock_duration(p, text, seconds);
    text += text[0] == '+';
    size_t length = strspn(text, DIGITS ".,");
    const char *unit = text_lower(p, text_trim(p, text + length));
    double count = 0;
    if (value_number(text_copy(p, text, length), &count, NULL) || count > 100000)
        return "is not a length of time such as '15 minutes'";
    *seconds = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_list_has(text_split(p, units[i].names, " "), unit)) {
            *seconds = (int64_t)(count * units[i].seconds + 0.5);
            return NULL;
        }
    }
    return count == 0 && !unit[0] ? NULL : "needs a unit: minutes, hours or days";
}
