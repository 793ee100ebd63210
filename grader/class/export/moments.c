// Reads a moment by cutting out its time of day and zone, and then naming the three parts of what
// is left.
#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "class/export/values.h"

#define NOT_A_MOMENT "is not a date and time such as 2026-03-02 23:59"

typedef struct {
    struct tm civil;
    bool has_offset;
    int offset; // seconds east of UTC
} reading;

enum {
    WHOLE,
    HOUR,
    MINUTE,
    SECOND = 4,
    HALF = 7,
    ZONE,
    SIGN = 10,
    ZONE_HOURS,
    ZONE_MINUTES,
    GROUPS
};

static const char time_pattern[] =
    "([0-9]{1,2}):([0-9]{2})(:([0-9]{2})([.,][0-9]+)?)? *(([ap])\\.?m\\.?)? *"
    "(z|utc|gmt)? *(([+-])([0-9]{2}):?([0-9]{2})?)?";

static int group_number(const char *text, const regmatch_t *group)
{
    int number = 0;
    for (regoff_t i = group->rm_so; i < group->rm_eo; i++)
        number = 10 * number + (text[i] - '0');
    return number;
}

static bool read_time(const char *text, const regmatch_t *m, reading *r)
{
    int hour = group_number(text, &m[HOUR]);
    if (m[HALF].rm_so >= 0 && (hour < 1 || hour > 12))
        return false;
    r->civil.tm_hour = m[HALF].rm_so < 0 ? hour : hour % 12 + (text[m[HALF].rm_so] == 'p' ? 12 : 0);
    r->civil.tm_min = group_number(text, &m[MINUTE]);
    r->civil.tm_sec = group_number(text, &m[SECOND]);
    r->has_offset = m[ZONE].rm_so >= 0 || m[SIGN].rm_so >= 0;
    r->offset =
        3600 * group_number(text, &m[ZONE_HOURS]) + 60 * group_number(text, &m[ZONE_MINUTES]);
    if (m[SIGN].rm_so >= 0 && text[m[SIGN].rm_so] == '-')
        r->offset = -r->offset;
    return abs(r->offset) <= 14 * 3600 && r->civil.tm_hour < 24 && r->civil.tm_min < 60 &&
           r->civil.tm_sec < 60;
}

// Blanks the time out of the text.
static bool cut_time(char *text, reading *r)
{
    regex_t pattern;
    regmatch_t m[GROUPS];
    if (regcomp(&pattern, time_pattern, REG_EXTENDED) != 0)
        return false;
    bool found = regexec(&pattern, text, GROUPS, m, 0) == 0;
    regfree(&pattern);
    if (!found)
        return true;
    bool valid = read_time(text, m, r);
    regoff_t start = m[WHOLE].rm_so;
    start -= start > 1 && text[start - 1] == 't' && isdigit((unsigned char)text[start - 2]);
    memset(text + start, ' ', (size_t)(m[WHOLE].rm_eo - start));
    return valid;
}

// From 1, or 0. Three letters or more of the name will do.
static int index_of_name(pool *p, const char *names, const char *word)
{
    text_list list = text_split(p, names, " ");
    for (size_t i = 0; strlen(word) >= 3 && i < list.count; i++)
        if (text_starts(list.items[i], word))
            return (int)i + 1;
    return 0;
}

typedef struct {
    int numbers[3];
    size_t count;
    int month;   // if it was named
    int weekday; // likewise, from 1 for Sunday
    bool dotted;
} date_parts;

// "2.3.2026" has the day first everywhere. The dot in "Mon. 3/2/2026" says nothing.
static bool is_dotted(const char *text)
{
    const char *first = text + strcspn(text, "0123456789");
    return first[strspn(first, "0123456789")] == '.';
}

static bool split_date(pool *p, const char *text, date_parts *d)
{
    d->dotted = is_dotted(text);
    text_list words = text_split(p, text, " ,./-");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        char *rest = NULL;
        long number = strtol(word, &rest, 10);
        int month = index_of_name(p,
                                  "january february march april may june july august september "
                                  "october november december",
                                  word);
        int weekday =
            index_of_name(p, "sunday monday tuesday wednesday thursday friday saturday", word);
        if (isdigit((unsigned char)word[0]) && number < 10000 && d->count < 3 &&
            (!*rest || text_list_has(text_split(p, "st nd rd th", " "), rest)))
            d->numbers[d->count++] = (int)number;
        else if (month && !d->month)
            d->month = month;
        else if (weekday)
            d->weekday = weekday;
        else if (!text_equal(word, "at"))
            return false;
    }
    return d->count == (d->month ? 2U : 3U);
}

static const char *name_parts(const date_parts *d, struct tm *civil)
{
    const int *n = d->numbers;
    bool year_first = n[0] > 31;
    int year = year_first ? n[0] : n[d->count - 1];
    int month = d->month ? d->month : n[1];
    int day = year_first ? n[d->count - 1] : n[0];
    if (!d->month && !year_first && !d->dotted) {
        if (n[0] <= 12 && n[1] <= 12 && n[0] != n[1])
            return "could have the day or the month first; write it as 2026-03-02 23:59";
        month = n[1] > 12 ? n[0] : n[1];
        day = n[1] > 12 ? n[1] : n[0];
    }
    if (year < 10) // such as the 5 of "March 2 23:59 UTC-5"
        return NOT_A_MOMENT;
    // 26-03-14 could start with the year, but 3/14/26, 14.03.26 and 14-Mar-26 do not.
    if (year < 100 && !d->month && !d->dotted && n[0] > 12)
        return "could have the day or the year first; write it as 2026-03-02 23:59";
    civil->tm_year = (year < 100 ? 2000 + year : year) - 1900;
    civil->tm_mon = month - 1;
    civil->tm_mday = day;
    return NULL;
}

const char *value_moment(pool *p, const char *text, int64_t *moment)
{
    reading r = {.civil = {.tm_hour = 23, .tm_min = 59, .tm_sec = 59}};
    date_parts d = {0};
    char *rest = text_lower(p, text);
    if (strlen(text) > 100 || !cut_time(rest, &r) || !split_date(p, rest, &d))
        return NOT_A_MOMENT;
    const char *problem = name_parts(&d, &r.civil);
    if (problem)
        return problem;
    struct tm normal = r.civil;
    int64_t as_utc = timegm(&normal);
    if (normal.tm_mday != r.civil.tm_mday || normal.tm_mon != r.civil.tm_mon || normal.tm_year < 70)
        return "is a date that does not exist";
    if (d.weekday && d.weekday != normal.tm_wday + 1)
        return "names a day of the week that is not that date's";
    r.civil.tm_isdst = -1;
    *moment = r.has_offset ? as_utc - r.offset : mktime(&r.civil);
    return NULL;
}
