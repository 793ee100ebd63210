// Reads the student, the time and the file's own name from a name that a learning system gave.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "class/download/names.h"

// ---- Canvas ----

// Canvas joins a name, two ids and a file's name with underscores, and both names may hold numbers
// of their own. So each pair of numbers is one reading. A student chooses the file's name, so a
// later reading is taken only if the first is odd in itself.

enum { ANONYMOUS_ID_LENGTH = 5, LONGEST_NUMBER = 19 };

// What speaks for a reading or against it. It is sure if no other comes within MARGIN.
enum { MARKED_LATE = 1000, LEADING_ZERO = 100, SIBLING = 15, DIGIT_OFF = 10 };
enum { ODD = 2 * DIGIT_OFF, MARGIN = 10 };

typedef struct {
    const char *id;
    size_t id_length;
    size_t attachment_length; // 0 for the page that holds a text entry or a link
    const char *file;
} reading;

// What the rest of the download says.
typedef struct {
    size_t id_length; // the usual ones, or 0
    size_t attachment_length;
    size_t shared[2]; // how much of the name the one before it and the one after it have too
} neighbours;

static bool read_at(const char *id, size_t length, reading *r)
{
    if (length == 0 || id[length] != '_')
        return false;
    const char *rest = id + length + 1;
    size_t digits = strspn(rest, DIGITS);
    *r = (reading){id, length, digits, rest};
    if (digits == 0 || digits > LONGEST_NUMBER || rest[digits] != '_')
        return text_equal(rest, "text.html") || text_equal(rest, "link.html");
    r->file += digits + 1;
    return *r->file;
}

static bool next_reading(const char *from, reading *r)
{
    for (const char *at = strchr(from, '_'); at; at = strchr(at + 1, '_'))
        if (read_at(at + 1, strspn(at + 1, DIGITS), r))
            return true;
    return false;
}

static bool is_late(const char *name, const reading *r)
{
    size_t mark = strlen("_LATE_");
    return (size_t)(r->id - name) >= mark && text_starts(r->id - mark, "_LATE_");
}

// Groups and exercises have small numbers, and Canvas's ids are seldom small.
static int length_oddness(size_t length, size_t usual)
{
    static const int when_short[] = {0, 4 * DIGIT_OFF, 2 * DIGIT_OFF, DIGIT_OFF / 2};
    if (usual > 0 && length > 0)
        return DIGIT_OFF * abs((int)length - (int)usual);
    return length < COUNT_OF(when_short) ? when_short[length] : 0;
}

// One student's files share the name and the id, and never the attachment.
static int oddness(const char *name, const reading *r, const neighbours *c)
{
    int odd = length_oddness(r->id_length, c->id_length) +
              length_oddness(r->attachment_length, c->attachment_length);
    if (*r->id == '0' || r->id[r->id_length + 1] == '0')
        odd += LEADING_ZERO;
    if (c->id_length == 0 && r->attachment_length > 0 && r->attachment_length < r->id_length)
        odd += DIGIT_OFF;
    if (r->attachment_length > 0 &&
        (name + c->shared[0] >= r->file || name + c->shared[1] >= r->file))
        odd += ODD + SIBLING;
    return odd;
}

static int likelihood(const char *name, const reading *r, const neighbours *c)
{
    bool has_sibling = false;
    for (size_t i = 0; i < COUNT_OF(c->shared); i++)
        has_sibling |= name + c->shared[i] > r->id + r->id_length && name + c->shared[i] < r->file;
    return (is_late(name, r) ? MARKED_LATE : 0) + (has_sibling ? SIBLING : 0) - oddness(name, r, c);
}

static download_name spell_out(pool *p, const char *name, const reading *r)
{
    bool late = is_late(name, r);
    size_t before_id = (size_t)(r->id - name);
    return (download_name){.kind = DOWNLOAD_CANVAS,
                           .id = text_copy(p, r->id, r->id_length),
                           .name = text_copy(p, name, before_id - strlen(late ? "_LATE_" : "_")),
                           .file = r->file,
                           .attachment = strtoull(r->id + r->id_length + 1, NULL, 10),
                           .late = late};
}

static bool parse_anonymous(pool *p, const char *name, download_name *d)
{
    bool late = text_starts(name, "LATE_anon_");
    const char *id = late || text_starts(name, "anon_") ? text_after(name, "anon_") : "";
    reading r;
    reading named;
    if (!read_at(id, strcspn(id, "_"), &r) ||
        (r.id_length != ANONYMOUS_ID_LENGTH && !late && next_reading(name, &named)))
        return false;
    *d = spell_out(p, name, &r);
    d->name = "";
    d->late = late;
    d->anonymous = true;
    return true;
}

static download_name parse_among(pool *p, const char *name, const neighbours *c)
{
    download_name d = {0};
    reading best;
    if (parse_anonymous(p, name, &d) || !next_reading(name, &best))
        return d;
    reading second = {0};
    int best_score = likelihood(name, &best, c);
    int second_score = INT_MIN;
    bool open = oddness(name, &best, c) >= ODD;
    for (reading r = best; next_reading(r.id, &r);) {
        int score = likelihood(name, &r, c);
        if (open && score > best_score) {
            second = best;
            second_score = best_score;
            best = r;
            best_score = score;
            open = oddness(name, &best, c) >= ODD;
        } else if (score > second_score) {
            second = r;
            second_score = score;
        }
    }
    d = spell_out(p, name, &best);
    if (second.id && best_score - second_score <= MARGIN)
        d.other_id = text_copy(p, second.id, second.id_length);
    return d;
}

static size_t commonest(const size_t counts[LONGEST_NUMBER + 1])
{
    size_t best = 0;
    for (size_t length = 1; length <= LONGEST_NUMBER; length++)
        best = counts[length] > counts[best] ? length : best;
    return best;
}

// From the names whose first reading is the only one, once the odd ones are skipped if need be.
static neighbours usual_lengths(text_list names, bool skip_odd)
{
    size_t ids[LONGEST_NUMBER + 1] = {0};
    size_t attachments[LONGEST_NUMBER + 1] = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        reading r;
        reading other;
        bool found = next_reading(name, &r);
        while (found && skip_odd && oddness(name, &r, &(neighbours){0}) >= ODD)
            found = next_reading(r.id, &r);
        if (found && !next_reading(r.id, &other) && r.id_length <= LONGEST_NUMBER &&
            r.attachment_length > 0) {
            ids[r.id_length]++;
            attachments[r.attachment_length]++;
        }
    }
    return (neighbours){commonest(ids), commonest(attachments), {0}};
}

static size_t shared_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

download_name *download_name_parse_canvas_all(pool *p, text_list sorted)
{
    download_name *all = pool_alloc(p, (sorted.count + 1) * sizeof *all);
    neighbours c = usual_lengths(sorted, false);
    c = c.id_length > 0 ? c : usual_lengths(sorted, true);
    for (size_t i = 0; i < sorted.count; i++) {
        const char *name = sorted.items[i];
        c.shared[0] = c.shared[1];
        c.shared[1] = i + 1 < sorted.count ? shared_length(name, sorted.items[i + 1]) : 0;
        all[i] = parse_among(p, name, &c);
    }
    return all;
}

// ---- Moodle, Blackboard and Gradescope ----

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
        d = parse_among(p, name, &(neighbours){0});
    return d.kind == DOWNLOAD_NONE && is_moodle ? moodle : d;
}
