// What is left of a pile once the answer is chosen: a person must look if it may be the real one.
#include <string.h>

#include "class/download/outline.h"
#include "class/download/pile.h"

static bool has_text_of(const submission *files, const char *text)
{
    for (size_t i = 0; files && i < files->count; i++)
        if (files->items[i].text && outline_same_code(files->items[i].text, text))
            return true;
    return false;
}

// Prose is a note to the instructor, unless it links to something.
static bool may_hold_work(pool *p, const candidate *c)
{
    if (!c->text)
        return true;
    if (name_use(p, c->path) == USE_SOURCE || c->wanted)
        return !outline_same_code(c->text, "");
    return (strchr(c->text, '{') && strchr(c->text, ';')) || strstr(c->text, "://");
}

static bool is_unread_work(const pile *s, const candidate *c, const submission *taken)
{
    if (pile_is_given(s, c) || c->place == PLACE_OTHER_LAB)
        return false;
    if (c->text && (has_text_of(taken, c->text) || has_text_of(s->request->starter, c->text)))
        return false;
    return may_hold_work(s->pool, c);
}

// Why a wanted file holds no work, or NULL if it does or need not.
static const char *why_no_answer(const pile *s, const submission_file *file)
{
    const char *starter = pile_starter(s, file->name);
    if (!file->text)
        return "is missing";
    if (starter && outline_same_code(file->text, starter))
        return syllabus_needs_no_work(s->syllabus, file->name) ? NULL : "is the untouched starter";
    return *text_trim(s->pool, file->text) ? NULL : "is empty";
}

// Another version of a file that does hold work.
static bool is_rival(const pile *s, const candidate *c, const char *wanted)
{
    const char *name = path_base(c->path);
    const char *stem = text_copy(s->pool, wanted, strlen(wanted) - strlen(name_ending(wanted)));
    bool named_alike = strcasestr(name, stem) != NULL;
    bool same_ending = name_has_ending_of(name, wanted);
    if (!c->text || syllabus_given(s->syllabus, name) || name_says_old(s->pool, c->path) ||
        (!named_alike && !same_ending))
        return false;
    lab_fit fit = syllabus_fit(s->syllabus, wanted, c->text);
    return fit == FIT_YES || (fit == FIT_UNKNOWN && named_alike && same_ending);
}

static const char *first_few(pool *p, text_list paths, size_t unlisted)
{
    enum { FEW = 3 };
    text_list_sort(paths);
    size_t shown = paths.count < FEW ? paths.count : FEW;
    const char *names = text_join(p, (text_list){paths.items, shown}, ", ");
    size_t more = paths.count - shown + unlisted;
    return more ? text_format(p, "%s%s%zu more files", names, shown ? " and " : "", more) : names;
}

static void doubt_file(pile *s, const submission_file *file, const submission *taken)
{
    pool *p = s->pool;
    const char *why = why_no_answer(s, file);
    text_list paths = {0};
    for (size_t i = 0; why && i < s->candidates.count; i++) {
        const candidate *c = &s->candidates.items[i];
        if (c->wanted != file->name || !is_unread_work(s, c, taken))
            continue;
        if (c->problem)
            pile_review(s, c->problem);
        else
            text_list_add(p, &paths, c->path);
    }
    for (size_t i = 0; i < s->others.count; i++) {
        const candidate *c = &s->others.items[i];
        if (is_unread_work(s, c, taken) && (why || is_rival(s, c, file->name)))
            text_list_add(p, &paths, c->path);
    }
    const char *names = first_few(p, paths, why ? s->others_unlisted : 0);
    if (*names && why)
        pile_review(s,
                    text_format(p, "%s %s, and the answer may be in %s", file->name, why, names));
    else if (*names)
        pile_review(s, text_format(p, "%s may be meant in place of %s", names, file->name));
}

// Outside a course, solutions/ or 1-final/ may be the student's own name for their work.
static void doubt_aside(pile *s, const submission_file *file)
{
    for (size_t i = 0; s->courses.count == 0 && i < s->aside.count; i++) {
        const char *path = s->aside.items[i].path;
        if (s->aside.items[i].wanted != file->name)
            continue;
        if (!file->text)
            pile_review(s,
                        text_format(s->pool,
                                    "the only %s is %s, which may not be their answer to this lab",
                                    file->name, path));
        else if (why_no_answer(s, file) && !syllabus_lab_of_path(s->syllabus, path))
            pile_review(s, text_format(s->pool, "%s %s, and the answer may be in %s", file->name,
                                       why_no_answer(s, file), path));
    }
}

static void doubt_lab(pile *s, const submission *taken)
{
    const char *evidence = NULL;
    for (size_t i = 0; i < s->request->wanted.count; i++) {
        const submission_file *file = &taken->items[i];
        const char *lab = file->text ? syllabus_lab_of_text(s->syllabus, file->text) : NULL;
        if (lab && !s->other_lab) {
            s->other_lab = lab;
            evidence = file->name;
        }
        s->shows_lab = s->shows_lab || file->text;
    }
    for (size_t i = 0; !s->shows_lab && i < s->others.count; i++) {
        const candidate *c = &s->others.items[i];
        if (c->text && !pile_is_given(s, c))
            s->other_lab = syllabus_lab_of_text(s->syllabus, c->text);
        s->shows_lab = s->other_lab != NULL;
        evidence = c->path;
    }
    if (!s->shows_lab && s->other_labs.count == 1) {
        s->other_lab = s->other_labs.items[0];
        s->shows_lab = true;
        evidence = "their folder";
    }
    if (s->other_lab)
        pile_review(s, text_format(s->pool, "%s looks like work for %s, not for %s", evidence,
                                   s->other_lab, s->request->lab));
}

void pile_doubt(pile *s, const submission *taken)
{
    doubt_lab(s, taken);
    for (size_t i = 0; i < s->request->wanted.count && s->reviews.count == 0; i++)
        doubt_aside(s, &taken->items[i]);
    for (size_t i = 0; i < s->request->wanted.count && s->reviews.count == 0; i++)
        doubt_file(s, &taken->items[i], taken);
}
