// Decides what the sheets change. A cell is an edit if it differs from what its sheet was written
// with, so a copy that left a mark alone never fights one that changed it.
#include <string.h>

#include "base/encoding.h"
#include "class/marks/marking.h"

typedef enum { PART_POINTS, PART_COMMENT, PARTS } mark_part;

enum { LONGEST_QUOTE = 60 };

// All that the sheets say of one check on one student's files.
typedef struct {
    marking *marking;
    marked_student *student;
    sheet_entries entries;
    hand_mark stored;
    bool replace;
} mark_dispute;

static const char *digest_of(const marking *m, const sheet_entry *e)
{
    return attempt_at(&m->students.items[e->student].log, e->attempt)->digest;
}

static const char *part_of_mark(pool *p, const hand_mark *mark, mark_part part)
{
    return part == PART_POINTS ? marks_points_text(p, mark->hundredths) : mark->comment;
}

// NULL for an empty cell.
static const char *part_of_entry(pool *p, const sheet_entry *e, mark_part part)
{
    if (part == PART_COMMENT)
        return e->comment;
    return e->has_points ? marks_points_text(p, e->hundredths) : NULL;
}

static const char *shown(pool *p, const char *value, mark_part part)
{
    if (!*value)
        return part == PART_POINTS ? "no points" : "no comment";
    return part == PART_POINTS ? value
                               : text_format(p, "'%s'", encoding_one_line(p, value, LONGEST_QUOTE));
}

static void complain(const mark_dispute *d, const sheet_entry *e, const char *text)
{
    text_list_format(d->marking->pool, &d->marking->problems, "%s: %s, %s: %s", e->where,
                     d->student->id, d->stored.check, text);
}

// `*edit` becomes the entry that changes this part, if there is one. False after a conflict.
static bool settle(const mark_dispute *d, mark_part part, const sheet_entry **edit)
{
    LOCAL_POOL(p);
    const char *now = part_of_mark(p, &d->stored, part);
    bool agreed = true;
    LIST_EACH(const sheet_entry, e, d->entries) {
        const hand_mark written = marks_find((hand_marks){d->student->marks.items, e->version},
                                             d->stored.check, d->stored.out_of, d->stored.digest);
        const char *was = part_of_mark(p, &written, part);
        const char *value = part_of_entry(p, e, part);
        if (!value || (text_equal(value, was) && text_equal(value, now)))
            continue;
        const char *newer =
            text_format(p,
                        "%s would undo %s, which was stored from %s after this "
                        "sheet was written",
                        shown(p, value, part), shown(p, now, part), d->stored.sheet);
        if (text_equal(value, was)) {
            complain(d, e, text_format(p, "%s; to go back, use a new sheet", newer));
        } else if (*edit && !text_equal(value, part_of_entry(p, *edit, part))) {
            complain(d, e,
                     text_format(p, "%s conflicts with %s in %s", shown(p, value, part),
                                 shown(p, part_of_entry(p, *edit, part), part), (*edit)->where));
            agreed = false;
        } else if (!d->replace && !text_equal(was, now) && !text_equal(value, now)) {
            complain(d, e, text_format(p, "%s; if you mean that, add --replace", newer));
            agreed = false;
        } else {
            *edit = e;
        }
    }
    if (*edit && text_equal(part_of_entry(p, *edit, part), now))
        *edit = NULL;
    return agreed;
}

// A conflict in either part holds back both, since a comment explains its own points.
static void merge_mark(marking *m, sheet_entries entries, bool replace)
{
    const sheet_entry *first = entries.items;
    marked_student *s = &m->students.items[first->student];
    const lab_check *check = &m->checks.items[first->check];
    const mark_dispute d = {m, s, entries,
                            marks_find(s->marks, check->name, check->points, digest_of(m, first)),
                            replace};
    const sheet_entry *points = NULL;
    const sheet_entry *comment = NULL;
    const bool points_agree = settle(&d, PART_POINTS, &points);
    if (!settle(&d, PART_COMMENT, &comment) || !points_agree)
        return;
    if (points || comment) {
        hand_mark mark = d.stored;
        mark.attempt = first->attempt;
        mark.hundredths = points ? points->hundredths : mark.hundredths;
        mark.comment = comment ? comment->comment : mark.comment;
        mark.sheet = (points ? points : comment)->where;
        LIST_APPEND(m->pool, s->marks, mark);
    }
    if (!text_equal(d.stored.digest, attempt_at(&s->log, s->log.counts)->digest))
        complain(&d, first,
                 text_format(m->pool, "the mark is kept for attempt %u, but attempt %u counts now",
                             first->attempt, s->log.counts));
}

typedef struct {
    sheet_entry entry;
    const char *digest;
} sorted_entry;

static int by_mark(const sorted_entry *a, const sorted_entry *b)
{
    if (a->entry.student != b->entry.student)
        return a->entry.student < b->entry.student ? -1 : 1;
    if (a->entry.check != b->entry.check)
        return a->entry.check < b->entry.check ? -1 : 1;
    return strcmp(a->digest, b->digest);
}

static int by_mark_and_turn(const void *left, const void *right)
{
    const sorted_entry *a = left;
    const sorted_entry *b = right;
    const int order = by_mark(a, b);
    return order != 0 ? order : (a->entry.turn > b->entry.turn) - (a->entry.turn < b->entry.turn);
}

bool marking_merge(marking *m, sheet_entries entries, bool replace, size_t *stored, fault *f)
{
    LOCAL_POOL(p);
    LIST_OF(sorted_entry) all = {0};
    LIST_EACH(const sheet_entry, e, entries)
        LIST_APPEND(p, all, ((sorted_entry){*e, digest_of(m, e)}));
    LIST_SORT(all, by_mark_and_turn);
    for (size_t at = 0; at < all.count;) {
        const size_t student = all.items[at].entry.student;
        const marked_student *s = &m->students.items[student];
        const size_t before = s->marks.count;
        while (at < all.count && all.items[at].entry.student == student) {
            const sorted_entry *first = &all.items[at];
            sheet_entries same = {0};
            for (; at < all.count && by_mark(first, &all.items[at]) == 0; at++)
                LIST_APPEND(p, same, all.items[at].entry);
            merge_mark(m, same, replace);
        }
        if (s->marks.count > before && !marks_store(s->place, s->marks, f))
            return false;
        *stored += s->marks.count - before;
    }
    return true;
}
