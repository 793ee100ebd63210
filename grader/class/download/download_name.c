#include "class/download/download_name.h"

#include <string.h>

#define DIGITS "0123456789"

// The first "_DIGITS" that `marker` follows, or NULL.
static const char *find_number(const char *text, const char *marker)
{
    for (const char *at = strchr(text, '_'); at; at = strchr(at + 1, '_')) {
        size_t digits = strspn(at + 1, DIGITS);
        if (digits > 0 && text_starts(at + 1 + digits, marker))
            return at;
    }
    return NULL;
}

static const char *text_between(pool *p, const char *start, const char *end)
{
    return text_copy(p, start, (size_t)(end - start));
}

// The default group has no number, so its name is its id.
static bool parse_moodle(pool *p, const char *name, download_name *d)
{
    const char *number = find_number(name, "_assignsubmission_");
    const char *end = strstr(name, "_assignsubmission_");
    if (!end)
        return false;
    number = number && number < end ? number : NULL;
    const char *file = text_after(end + strlen("_assignsubmission_"), "_");
    const char *who = text_between(p, name, number ? number : end - (end > name && end[-1] == '_'));
    *d = (download_name){.kind = DOWNLOAD_MOODLE,
                         .id = number ? text_between(p, number + 1, end) : who,
                         .name = who,
                         .file = file ? file : ""};
    return *d->id;
}

// A 9 in the shape stands for any digit.
static bool starts_with_shape(const char *text, const char *shape)
{
    for (; *shape; shape++, text++)
        if (*shape == '9' ? *text < '0' || *text > '9' : *text != *shape)
            return false;
    return true;
}

static bool parse_blackboard(pool *p, const char *name, download_name *d)
{
    static const char shape[] = "_attempt_9999-99-99-99-99-99";
    const char *attempt = strchr(name, '_');
    while (attempt && !starts_with_shape(attempt, shape))
        attempt = strchr(attempt + 1, '_');
    if (!attempt)
        return false;
    const char *owner = text_between(p, name, attempt);
    const char *last = strrchr(owner, '_');
    const char *time = attempt + strlen("_attempt_");
    const char *rest = attempt + strlen(shape);
    if (!last || (*rest != '_' && !text_equal(rest, ".txt")))
        return false;
    *d = (download_name){
        .kind = DOWNLOAD_BLACKBOARD,
        .id = last[1] ? last + 1 : owner,
        .name = owner,
        .file = *rest == '_' ? rest + 1 : "",
        .submitted = text_format(p, "%.10sT%.2s:%.2s:%.2s", time, time + 11, time + 14, time + 17)};
    return true;
}

static bool parse_gradescope(const char *name, download_name *d)
{
    const char *id = text_starts(name, "submission_") ? strchr(name, '_') + 1 : "";
    if (!*id || id[strspn(id, DIGITS)])
        return false;
    *d = (download_name){.kind = DOWNLOAD_GRADESCOPE, .id = id, .name = "", .file = ""};
    return true;
}

// Canvas has the loosest pattern, but for that of Moodle's default group.
download_name download_name_parse(pool *p, const char *name)
{
    download_name moodle = {0};
    download_name d = {0};
    bool is_moodle = parse_moodle(p, name, &moodle);
    if (is_moodle && moodle.id != moodle.name)
        return moodle;
    if (!parse_blackboard(p, name, &d) && !parse_gradescope(name, &d))
        d = download_name_parse_canvas(p, name);
    return d.kind == DOWNLOAD_NONE && is_moodle ? moodle : d;
}
