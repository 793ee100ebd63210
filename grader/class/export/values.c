// Reads the values in the cells of a policy or a gradebook.
#include "class/export/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// ---- Numbers and ids ----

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

// ---- Lengths of time ----

#define NOT_A_LENGTH "is not a length of time such as '15 minutes'"

static const char *clock_duration(pool *p, const char *text, int64_t *seconds)
{
    text_list parts = text_split(p, text, ":");
    if (parts.count < 2 || !text_equal(text_join(p, parts, ":"), text))
        return NOT_A_LENGTH;
    uint64_t total = 0;
    for (size_t i = 0; i < 3; i++) {
        uint64_t part = 0;
        if (parts.count > 3 || (i < parts.count && !text_to_number(parts.items[i], &part)) ||
            part > (i == 0 ? 100000 : 59))
            return NOT_A_LENGTH;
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
        return NOT_A_LENGTH;
    *seconds = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_list_has(text_split(p, units[i].names, " "), unit)) {
            *seconds = (int64_t)(count * units[i].seconds + 0.5);
            return NULL;
        }
    }
    return count == 0 && !unit[0] ? NULL : "needs a unit: minutes, hours or days";
}

// ---- Dates and times ----

#define NOT_A_DATE "is not a date and time such as 2026-03-02 23:59"
#define DAY_OR_MONTH "could have the day or the month first; write it as 2026-03-02 23:59"
#define DAY_OR_YEAR "could have the day or the year first; write it as 2026-03-02 23:59"
#define NO_SUCH_DATE "is a date that does not exist"

enum { LONGEST_DATE = 100, LARGEST_OFFSET = 14 * 3600 };

// In each table, the first format that fits is meant. The text is in lower case by then.
static const char *const time_formats[] = {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", NULL};
static const char *const zone_formats[] = {" utc %z", " gmt %z", " %z", " utc", " gmt", " z", NULL};

// A '/' stands for any separator, but for the dots of "2.3.2026", which has the day first
// everywhere.
static const struct {
    const char *format;
    const char *ambiguity; // why such a date is refused, or NULL
    const char *rival;     // if set, it is refused only if this format makes another date of it
} date_formats[] = {
    {"%m/%d/%Y", DAY_OR_MONTH, "%d/%m/%Y"},
    {"%d/%m/%y", DAY_OR_YEAR, NULL},
    {"%y/%m/%d", DAY_OR_YEAR, NULL},
    {.format = "%d/%m/%Y"},
    {.format = "%Y/%m/%d"},
    {.format = "%d.%m.%Y"},
    {.format = "%Y.%m.%d"},
    {.format = "%d/%b/%Y"},
    {.format = "%b/%d/%Y"},
    {.format = "%Y/%b/%d"},
};

// Returns the rest of the text, or NULL with `*civil` as it was.
static char *read_first(const char *text, const char *const *formats, struct tm *civil)
{
    for (; *formats; formats++) {
        struct tm read = *civil;
        char *rest = strptime(text, *formats, &read);
        if (rest) {
            *civil = read;
            return rest;
        }
    }
    return NULL;
}

static bool fits(const char *text, const char *format, struct tm *civil)
{
    const char *rest = strptime(text, format, civil);
    return rest && !*rest;
}

// strptime knows neither fractions of a second nor "p.m.".
static void simplify_time(char *end, bool has_seconds)
{
    if (has_seconds && *end && strchr(".,", *end) && isdigit((unsigned char)end[1]))
        memset(end, ' ', 1 + strspn(end + 1, DIGITS));
    end += strspn(end, " ");
    if (text_starts(end, "a.m") || text_starts(end, "p.m")) {
        end[1] = 'm';
        memset(end + 2, ' ', 1 + (end[3] == '.'));
    }
}

// Reads the time of day and its zone, wherever they stand, and blanks them out of the text.
static bool cut_time(char *text, struct tm *clock, bool *has_zone)
{
    char *colon = strchr(text, ':');
    if (!colon)
        return true;
    char *start = colon;
    while (start > text && colon - start < 2 && isdigit((unsigned char)start[-1]))
        start--;
    size_t length = strspn(colon, DIGITS ":");
    simplify_time(colon + length, length == strlen(":MM:SS"));
    *clock = (struct tm){0};
    const char *end = read_first(start, time_formats, clock);
    if (!end || (length != strlen(":MM") && length != strlen(":MM:SS")))
        return false;
    const char *after_zone = read_first(end, zone_formats, clock);
    *has_zone = after_zone != NULL;
    memset(start, ' ', (size_t)((after_zone ? after_zone : end) - start));
    return clock->tm_sec < 60 && labs(clock->tm_gmtoff) <= LARGEST_OFFSET;
}

// "14" for "14th" and for ISO's "14T", and "sep" for "sept".
static const char *plain_word(pool *p, const char *word)
{
    size_t digits = strspn(word, DIGITS);
    if (digits > 0 && text_list_has(text_split(p, "st nd rd th t", " "), word + digits))
        return text_copy(p, word, digits);
    return text_list_has(text_split(p, "sept tues thur thurs", " "), word) ? text_copy(p, word, 3)
                                                                           : word;
}

// The date as date_formats spells it. A day of the week goes to `named` instead.
static const char *plain_date(pool *p, const char *text, struct tm *named)
{
    text_list words = text_split(p, text, " ,./-");
    text_list kept = {0};
    bool has_name = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = plain_word(p, words.items[i]);
        if (text_equal(word, "at") || fits(word, "%a", named))
            continue;
        text_list_add(p, &kept, word);
        has_name = has_name || !isdigit((unsigned char)*word);
    }
    const char *number = text + strcspn(text, DIGITS);
    return text_join(p, kept, !has_name && number[strspn(number, DIGITS)] == '.' ? "." : "/");
}

// A year of two digits is of this century.
static bool fits_date(const char *date, const char *format, struct tm *civil)
{
    *civil = (struct tm){0};
    if (!fits(date, format, civil))
        return false;
    if (civil->tm_year + 1900 >= 10 && civil->tm_year + 1900 < 100)
        civil->tm_year += 2000;
    return true;
}

static bool is_same_day(const struct tm *a, const struct tm *b)
{
    return a->tm_year == b->tm_year && a->tm_mon == b->tm_mon && a->tm_mday == b->tm_mday;
}

static const char *read_date(pool *p, const char *date, struct tm *civil)
{
    for (size_t i = 0; i < COUNT_OF(date_formats); i++) {
        struct tm other;
        if (!fits_date(date, date_formats[i].format, civil))
            continue;
        const char *rival = date_formats[i].rival;
        if (date_formats[i].ambiguity &&
            (!rival || (fits_date(date, rival, &other) && !is_same_day(civil, &other))))
            return date_formats[i].ambiguity;
        // No year is that small: it is something else, such as the 5 of "March 2 23:59 UTC-5".
        return civil->tm_year + 1900 < 10 ? NOT_A_DATE : NULL;
    }
    bool is_three_numbers =
        !date[strspn(date, DIGITS "/.")] && text_split(p, date, "/.").count == 3;
    return is_three_numbers ? NO_SUCH_DATE : NOT_A_DATE;
}

const char *value_date(pool *p, const char *text, int64_t *seconds)
{
    struct tm clock = {.tm_hour = 23, .tm_min = 59, .tm_sec = 59};
    bool has_zone = false;
    char *rest = text_lower(p, text);
    if (strlen(text) > LONGEST_DATE || !cut_time(rest, &clock, &has_zone))
        return NOT_A_DATE;
    struct tm named = {.tm_wday = -1};
    struct tm civil;
    const char *problem = read_date(p, plain_date(p, rest, &named), &civil);
    if (problem)
        return problem;
    civil.tm_hour = clock.tm_hour;
    civil.tm_min = clock.tm_min;
    civil.tm_sec = clock.tm_sec;
    struct tm normal = civil;
    int64_t as_utc = timegm(&normal);
    if (!is_same_day(&normal, &civil) || normal.tm_year < 70)
        return NO_SUCH_DATE;
    if (named.tm_wday >= 0 && named.tm_wday != normal.tm_wday)
        return "names a day of the week that is not that date's";
    civil.tm_isdst = -1;
    *seconds = has_zone ? as_utc - clock.tm_gmtoff : mktime(&civil);
    return NULL;
}

// ---- The index ----

void index_add(pool *p, text_index *index, const char *key, size_t position)
{
    LIST_APPEND(p, *index, ((index_entry){key, position}));
}

static int by_key(const void *a, const void *b)
{
    const index_entry *x = a;
    const index_entry *y = b;
    int order = strcmp(x->key, y->key);
    return order ? order : (x->position > y->position) - (x->position < y->position);
}

void index_sort(text_index index)
{
    LIST_SORT(index, by_key);
}

text_index index_find(text_index index, const char *key)
{
    size_t first = 0;
    for (size_t end = index.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(index.items[middle].key, key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < index.count && text_equal(index.items[first + count].key, key))
        count++;
    return (text_index){count ? index.items + first : NULL, count};
}
