// Choosing the answer from a pile. Each rule narrows the candidates, and a person settles the rest.
#include <string.h>

#include "class/download/pile.h"

#define OUTSIDE "is outside the lab's folder"

// A candidate is dropped if another beats it.
typedef struct {
    bool (*beats)(const pile *s, const candidate *a, const candidate *b);
    const char *reason;
} rule;

static bool is_readable(const pile *s, const candidate *a, const candidate *b)
{
    (void)s;
    return a->text && !b->text;
}

static bool is_starter(const pile *s, const candidate *c)
{
    return c->wanted && c->text && text_equal(pile_starter(s, c->wanted), c->text);
}

static bool is_edited(const pile *s, const candidate *a, const candidate *b)
{
    return a->text && !is_starter(s, a) && is_starter(s, b);
}

static bool is_later(const pile *s, const candidate *a, const candidate *b)
{
    (void)s;
    if (a->order.attachment != b->order.attachment)
        return a->order.attachment > b->order.attachment;
    return a->order.repeat > b->order.repeat;
}

static bool is_in_lab(const pile *s, const candidate *a, const candidate *b)
{
    (void)s;
    return a->place == PLACE_COURSE_LAB && b->place != PLACE_COURSE_LAB;
}

static const rule rules[] = {
    {is_readable, "cannot be used"},
    {is_edited, "is the untouched starter"},
    {is_later, "is an earlier upload"},
    {is_in_lab, OUTSIDE},
};

static bool is_beaten(const pile *s, shortlist list, const candidate *c, const rule *r)
{
    for (size_t i = 0; i < list.count; i++)
        if (r->beats(s, &list.items[i], c))
            return true;
    return false;
}

static void pass_over(pile *s, const candidate *c, const char *reason)
{
    pile_note(s, text_format(s->pool, "%s %s, so it was passed over", c->path, reason));
}

static shortlist narrow(pile *s, shortlist list, const rule *r)
{
    shortlist left = {0};
    for (size_t i = 0; i < list.count; i++) {
        const candidate *c = &list.items[i];
        if (is_beaten(s, list, c, r))
            pass_over(s, c, r->reason);
        else
            LIST_APPEND(s->pool, left, *c);
    }
    return left;
}

// The course's tests and examples are not answers. A file at its very top may be one.
static bool belongs_to_course(const pile *s, const candidate *c)
{
    return c->place < PLACE_THIS_LAB && pile_course_folder(s, c->path);
}

static bool belongs_to_other_lab(const pile *s, const candidate *c)
{
    for (size_t i = 0; c->place == PLACE_OTHER_LAB && i < s->candidates.count; i++)
        if (s->candidates.items[i].place >= PLACE_THIS_LAB)
            return true;
    return false;
}

bool pile_is_outside(const pile *s, const candidate *c)
{
    return belongs_to_course(s, c) || belongs_to_other_lab(s, c);
}

static shortlist candidates_for(pile *s, const char *wanted)
{
    shortlist list = {0};
    for (size_t i = 0; i < s->candidates.count; i++) {
        const candidate *c = &s->candidates.items[i];
        if (c->wanted != wanted)
            continue;
        if (pile_is_outside(s, c))
            pass_over(s, c, OUTSIDE);
        else
            LIST_APPEND(s->pool, list, *c);
    }
    return list;
}

static int plainest_first(const void *a, const void *b)
{
    const char *x = ((const candidate *)a)->path;
    const char *y = ((const candidate *)b)->path;
    if (strlen(x) != strlen(y))
        return strlen(x) < strlen(y) ? -1 : 1;
    return strcmp(x, y);
}

// One path for each different text.
static text_list distinct_paths(pool *p, shortlist list)
{
    text_list texts = {0};
    text_list paths = {0};
    for (size_t i = 0; i < list.count; i++) {
        if (text_list_has(texts, list.items[i].text))
            continue;
        text_list_add(p, &texts, list.items[i].text);
        text_list_add(p, &paths, list.items[i].path);
    }
    return paths;
}

static bool is_only_one_of_its_ending(const pile *s, const char *wanted)
{
    text_list all = s->request->wanted;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] != wanted && name_has_ending_of(all.items[i], wanted))
            return false;
    return true;
}

// The student's only file with the wanted ending, among those that are not plainly something else.
static shortlist stand_in_for(pile *s, const char *wanted)
{
    shortlist list = {0};
    if (!is_only_one_of_its_ending(s, wanted) || s->others_unlisted > 0)
        return list;
    for (size_t i = 0; i < s->others.count; i++) {
        candidate c = s->others.items[i];
        if (!name_has_ending_of(c.path, wanted) || pile_is_outside(s, &c) || pile_is_given(s, &c) ||
            (c.text && (!*c.text || syllabus_fit(s->syllabus, wanted, c.text) == FIT_NO)))
            continue;
        if (!c.text || syllabus_given(s->syllabus, path_base(c.path)) ||
            (list.count > 0 && !text_equal(c.text, list.items[0].text)))
            return (shortlist){0};
        c.wanted = wanted;
        if (list.count < PILE_CANDIDATE_LIMIT)
            LIST_APPEND(s->pool, list, c);
    }
    return list;
}

submission_file pile_choose_among(pile *s, shortlist list, const char *wanted)
{
    pool *p = s->pool;
    LIST_SORT(list, plainest_first);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        list = narrow(s, list, &rules[i]);
    if (list.count == 0)
        return (submission_file){wanted, NULL, text_format(p, "The submission has no %s.", wanted)};
    const candidate *c = &list.items[0];
    if (!c->text)
        return (submission_file){wanted, NULL, text_format(p, "%s.", c->problem)};
    text_list paths = distinct_paths(p, list);
    if (paths.count > 1) {
        const char *doubt =
            text_format(p, "%s differ, and each could be %s", text_join(p, paths, " and "), wanted);
        pile_review(s, doubt);
        return (submission_file){wanted, NULL, text_format(p, "%s.", doubt)};
    }
    if (c->wanted)
        text_list_add(p, &s->answer_folders, path_parent(p, c->path));
    if (!text_equal(c->path, wanted))
        pile_note(s, text_format(p, "%s was taken from %s", wanted, c->path));
    return (submission_file){wanted, c->text, NULL};
}

static submission_file choose_file(pile *s, const char *wanted)
{
    shortlist list = candidates_for(s, wanted);
    return pile_choose_among(s, list.count > 0 ? list : stand_in_for(s, wanted), wanted);
}

static const char *handed_in(const pile *s)
{
    if (s->files == 0)
        return "no file was handed in";
    text_list_sort(s->first_files);
    const char *names = text_join(s->pool, s->first_files, ", ");
    size_t more = s->files - s->first_files.count;
    return more ? text_format(s->pool, "handed in: %s and %zu more", names, more)
                : text_format(s->pool, "handed in: %s", names);
}

void pile_choose(pile *s, intake_student *student)
{
    bool complete = true;
    for (size_t i = 0; i < s->request->wanted.count; i++) {
        submission_file file = choose_file(s, s->request->wanted.items[i]);
        LIST_APPEND(s->pool, student->files, file);
        complete = complete && file.text;
    }
    pile_add_headers(s, &student->files);
    pile_doubt(s, &student->files);
    if (!complete)
        text_list_add(s->pool, &s->notes, handed_in(s));
    student->notes = s->notes;
    student->review = s->reviews.count ? text_join(s->pool, s->reviews, "; ") : NULL;
}
