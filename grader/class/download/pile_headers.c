// Finding a student's own headers in a pile, where a download may have moved and renamed them.
#include <string.h>
#include <strings.h>

#include "class/download/pile.h"

typedef struct {
    pile *pile;
    const submission *files; // it grows during the search
    text_list not_found;
} header_search;

static bool is_quoted(const header_search *h, const char *name)
{
    const char *alone = text_format(h->pile->pool, "\"%s\"", name);
    const char *in_folder = text_format(h->pile->pool, "/%s\"", name);
    for (size_t i = 0; i < h->files->count; i++) {
        const char *text = h->files->items[i].text;
        if (text && (strstr(text, alone) || strstr(text, in_folder)))
            return true;
    }
    return false;
}

// step-2.h is no copy of step.h if it is included itself.
static bool is_named(const header_search *h, const candidate *c, const char *name)
{
    const char *own = path_base(c->path);
    return name_wanted(own, (text_list){&name, 1}) &&
           (strcasecmp(own, name) == 0 || !is_quoted(h, own));
}

static bool lies_in_place(const pile *s, const candidate *c, const char *path)
{
    pool *p = s->pool;
    const char *folder = path_parent(p, c->path);
    for (size_t i = 0; i < s->answer_folders.count; i++) {
        const char *home = s->answer_folders.items[i];
        const char *expected = text_equal(home, ".") ? path : path_join(p, home, path);
        if (strcasecmp(folder, path_parent(p, expected)) == 0)
            return true;
    }
    return false;
}

// Canvas and Blackboard keep no folders, so a file from elsewhere will do, but not for <time.h>.
static bool read_header(pool *p, submission_file *file, void *context)
{
    header_search *h = context;
    pile *s = h->pile;
    const char *name = path_base(file->name);
    if (syllabus_given(s->syllabus, file->name))
        return false;
    bool quoted = is_quoted(h, name);
    shortlist in_place = {0};
    shortlist elsewhere = {0};
    for (size_t i = 0; i < s->others.count; i++) {
        const candidate *c = &s->others.items[i];
        if (!is_named(h, c, name))
            continue;
        if (lies_in_place(s, c, file->name))
            LIST_APPEND(p, in_place, *c);
        else if (quoted && !pile_is_outside(s, c))
            LIST_APPEND(p, elsewhere, *c);
    }
    if (in_place.count == 0 && elsewhere.count == 0) {
        if (quoted)
            text_list_add(p, &h->not_found, file->name);
        return false;
    }
    *file = pile_choose_among(s, in_place.count > 0 ? in_place : elsewhere, file->name);
    if (!file->text)
        pile_review(s, text_copy(p, file->problem, strlen(file->problem) - strlen(".")));
    return true;
}

static bool is_spare_header(const header_search *h, const candidate *c, const char *name)
{
    for (size_t i = 0; i < h->files->count; i++)
        if (text_equal(h->files->items[i].text, c->text) ||
            text_equal(path_base(h->files->items[i].name), path_base(name)))
            return false;
    return name_has_ending_of(c->path, name) && !pile_is_outside(h->pile, c) &&
           submission_is_header_name(h->pile->pool, path_base(c->path)) &&
           !syllabus_given(h->pile->syllabus, path_base(c->path));
}

void pile_add_headers(pile *s, submission *files)
{
    header_search h = {s, files, {0}};
    submission_add_headers(s->pool, files, read_header, &h);
    for (size_t i = 0; i < h.not_found.count && s->reviews.count == 0; i++)
        for (size_t o = 0; o < s->others.count && s->reviews.count == 0; o++)
            if (is_spare_header(&h, &s->others.items[o], h.not_found.items[i]))
                pile_review(s, text_format(s->pool, "%s is included but missing, and may be %s",
                                           h.not_found.items[i], s->others.items[o].path));
}
