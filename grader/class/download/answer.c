// Chooses the answer from an upload. Each rule narrows the candidates, and a person settles the
// rest.
#include <string.h>
#include <strings.h>

#include "class/download/upload.h"
#include "course/project.h"

// ---- The files that the lab wants ----

#define OUTSIDE "is outside the lab's folder"

// A candidate is dropped if another beats it.
typedef struct {
    bool (*beats)(const upload *u, const candidate *a, const candidate *b);
    const char *reason;
} narrowing_rule;

static bool is_readable(const upload *u, const candidate *a, const candidate *b)
{
    (void)u;
    return a->text && !b->text;
}

static bool is_starter(const upload *u, const candidate *c)
{
    return c->wanted && c->text && text_equal(upload_starter(u, c->wanted), c->text);
}

static bool is_edited(const upload *u, const candidate *a, const candidate *b)
{
    return a->text && !is_starter(u, a) && is_starter(u, b);
}

static bool is_later(const upload *u, const candidate *a, const candidate *b)
{
    (void)u;
    if (a->order.attachment != b->order.attachment)
        return a->order.attachment > b->order.attachment;
    return a->order.repeat > b->order.repeat;
}

static bool is_in_lab(const upload *u, const candidate *a, const candidate *b)
{
    (void)u;
    return a->location == LOCATION_COURSE_LAB && b->location != LOCATION_COURSE_LAB;
}

static const narrowing_rule rules[] = {
    {is_readable, "cannot be used"},
    {is_edited, "is the untouched starter"},
    {is_later, "is an earlier upload"},
    {is_in_lab, OUTSIDE},
};

static bool is_beaten(const upload *u, shortlist list, const candidate *c, const narrowing_rule *r)
{
    for (size_t i = 0; i < list.count; i++)
        if (r->beats(u, &list.items[i], c))
            return true;
    return false;
}

static void pass_over(upload *u, const candidate *c, const char *reason)
{
    upload_note(u, text_format(u->pool, "%s %s, so it was passed over", c->path, reason));
}

static shortlist narrow(upload *u, shortlist list, const narrowing_rule *r)
{
    shortlist left = {0};
    LIST_EACH(const candidate, c, list) {
        if (is_beaten(u, list, c, r))
            pass_over(u, c, r->reason);
        else
            LIST_APPEND(u->pool, left, *c);
    }
    return left;
}

// Of the lab's folder, if there is one. The course's tests and examples are not answers, but a file
// at its very top may be one.
static bool is_outside_lab(const upload *u, const candidate *c)
{
    for (size_t i = 0; c->location == LOCATION_OTHER_LAB && i < u->candidates.count; i++)
        if (u->candidates.items[i].location >= LOCATION_THIS_LAB)
            return true;
    return c->location < LOCATION_THIS_LAB && upload_course_folder(u, c->path);
}

static shortlist candidates_for(upload *u, const char *wanted)
{
    shortlist list = {0};
    LIST_EACH(const candidate, c, u->candidates) {
        if (c->wanted != wanted)
            continue;
        if (is_outside_lab(u, c))
            pass_over(u, c, OUTSIDE);
        else
            LIST_APPEND(u->pool, list, *c);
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

static bool is_only_one_of_its_ending(const upload *u, const char *wanted)
{
    text_list all = u->request->wanted;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] != wanted && name_has_ending_of(all.items[i], wanted))
            return false;
    return true;
}

// The student's only file with the wanted ending, among those that are not plainly something else.
static shortlist stand_in_for(upload *u, const char *wanted)
{
    shortlist list = {0};
    if (!is_only_one_of_its_ending(u, wanted) || u->others_unlisted > 0)
        return list;
    for (size_t i = 0; i < u->others.count; i++) {
        candidate c = u->others.items[i];
        if (!name_has_ending_of(c.path, wanted) || is_outside_lab(u, &c) ||
            upload_is_given(u, &c) ||
            (c.text && (!*c.text || known_fit(u->known, wanted, c.text) == FIT_NO)))
            continue;
        if (!c.text || known_given_file(u->known, path_base(c.path)) ||
            (list.count > 0 && !text_equal(c.text, list.items[0].text)))
            return (shortlist){0};
        c.wanted = wanted;
        if (list.count < UPLOAD_CANDIDATE_LIMIT)
            LIST_APPEND(u->pool, list, c);
    }
    return list;
}

submission_file upload_choose_among(upload *u, shortlist list, const char *wanted)
{
    pool *p = u->pool;
    LIST_SORT(list, plainest_first);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        list = narrow(u, list, &rules[i]);
    if (list.count == 0)
        return (submission_file){wanted, NULL, text_format(p, "The submission has no %s.", wanted)};
    const candidate *c = &list.items[0];
    if (!c->text)
        return (submission_file){wanted, NULL, text_format(p, "%s.", c->problem)};
    text_list paths = distinct_paths(p, list);
    if (paths.count > 1) {
        const char *doubt =
            text_format(p, "%s differ, and each could be %s", text_join(p, paths, " and "), wanted);
        upload_review(u, doubt);
        return (submission_file){wanted, NULL, text_format(p, "%s.", doubt)};
    }
    if (c->wanted)
        text_list_add(p, &u->answer_folders, path_parent(p, c->path));
    if (!text_equal(c->path, wanted))
        upload_note(u, text_format(p, "%s was taken from %s", wanted, c->path));
    return (submission_file){wanted, c->text, NULL};
}

// ---- The student's own headers, which a download may have moved and renamed ----

typedef struct {
    upload *upload;
    const submission *files; // it grows during the search
    text_list not_found;
} header_search;

static bool is_quoted(const header_search *h, const char *name)
{
    const char *alone = text_format(h->upload->pool, "\"%s\"", name);
    const char *in_folder = text_format(h->upload->pool, "/%s\"", name);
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

static bool lies_in_place(const upload *u, const candidate *c, const char *path)
{
    pool *p = u->pool;
    const char *folder = path_parent(p, c->path);
    for (size_t i = 0; i < u->answer_folders.count; i++) {
        const char *home = u->answer_folders.items[i];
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
    upload *u = h->upload;
    const char *name = path_base(file->name);
    if (known_given_file(u->known, file->name))
        return false;
    bool quoted = is_quoted(h, name);
    shortlist in_place = {0};
    shortlist elsewhere = {0};
    LIST_EACH(const candidate, c, u->others) {
        if (!is_named(h, c, name))
            continue;
        if (lies_in_place(u, c, file->name))
            LIST_APPEND(p, in_place, *c);
        else if (quoted && !is_outside_lab(u, c))
            LIST_APPEND(p, elsewhere, *c);
    }
    if (in_place.count == 0 && elsewhere.count == 0) {
        if (quoted)
            text_list_add(p, &h->not_found, file->name);
        return false;
    }
    *file = upload_choose_among(u, in_place.count > 0 ? in_place : elsewhere, file->name);
    if (!file->text)
        upload_review(u, text_copy(p, file->problem, strlen(file->problem) - strlen(".")));
    return true;
}

static bool is_spare_header(const header_search *h, const candidate *c, const char *name)
{
    for (size_t i = 0; i < h->files->count; i++)
        if (text_equal(h->files->items[i].text, c->text) ||
            text_equal(path_base(h->files->items[i].name), path_base(name)))
            return false;
    return name_has_ending_of(c->path, name) && !is_outside_lab(h->upload, c) &&
           submission_is_header_name(h->upload->pool, path_base(c->path)) &&
           !known_given_file(h->upload->known, path_base(c->path));
}

static void add_headers(upload *u, submission *files)
{
    header_search h = {u, files, {0}};
    submission_add_headers(u->pool, files, read_header, &h);
    for (size_t i = 0; i < h.not_found.count && u->reviews.count == 0; i++)
        for (size_t o = 0; o < u->others.count && u->reviews.count == 0; o++)
            if (is_spare_header(&h, &u->others.items[o], h.not_found.items[i]))
                upload_review(u, text_format(u->pool, "%s is included but missing, and may be %s",
                                             h.not_found.items[i], u->others.items[o].path));
}

// ---- What is left over: a person must look if it may be the real answer ----

static bool has_text_of(const submission *files, const char *text)
{
    for (size_t i = 0; files && i < files->count; i++)
        if (files->items[i].text && has_same_code(files->items[i].text, text))
            return true;
    return false;
}

// Prose is a note to the instructor, unless it links to something.
static bool may_hold_work(pool *p, const candidate *c)
{
    if (!c->text)
        return true;
    if (name_use(p, c->path) == USE_SOURCE || c->wanted)
        return !has_same_code(c->text, "");
    return (strchr(c->text, '{') && strchr(c->text, ';')) || strstr(c->text, "://");
}

static bool is_unread_work(const upload *u, const candidate *c, const submission *taken)
{
    if (upload_is_given(u, c) || c->location == LOCATION_OTHER_LAB)
        return false;
    if (c->text && (has_text_of(taken, c->text) || has_text_of(u->request->starter, c->text)))
        return false;
    return may_hold_work(u->pool, c);
}

// Why a wanted file holds no work, or NULL if it does or need not.
static const char *why_no_answer(const upload *u, const submission_file *file)
{
    const char *starter = upload_starter(u, file->name);
    if (!file->text)
        return "is missing";
    if (starter && has_same_code(file->text, starter))
        return known_needs_no_work(u->known, file->name) ? NULL : "is the untouched starter";
    return *text_trim(u->pool, file->text) ? NULL : "is empty";
}

// Another version of a file that does hold work.
static bool is_rival(const upload *u, const candidate *c, const char *wanted)
{
    const char *name = path_base(c->path);
    const char *stem = text_copy(u->pool, wanted, strlen(wanted) - strlen(name_ending(wanted)));
    bool named_alike = strcasestr(name, stem) != NULL;
    bool same_ending = name_has_ending_of(name, wanted);
    if (!c->text || known_given_file(u->known, name) || name_says_old(u->pool, c->path) ||
        (!named_alike && !same_ending))
        return false;
    lab_fit fit = known_fit(u->known, wanted, c->text);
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

static void review_file(upload *u, const submission_file *file, const submission *taken)
{
    pool *p = u->pool;
    const char *why = why_no_answer(u, file);
    text_list paths = {0};
    for (size_t i = 0; why && i < u->candidates.count; i++) {
        const candidate *c = &u->candidates.items[i];
        if (c->wanted != file->name || !is_unread_work(u, c, taken))
            continue;
        if (c->problem)
            upload_review(u, c->problem);
        else
            text_list_add(p, &paths, c->path);
    }
    LIST_EACH(const candidate, c, u->others)
        if (is_unread_work(u, c, taken) && (why || is_rival(u, c, file->name)))
            text_list_add(p, &paths, c->path);
    const char *names = first_few(p, paths, why ? u->others_unlisted : 0);
    if (*names && why)
        upload_review(u,
                      text_format(p, "%s %s, and the answer may be in %s", file->name, why, names));
    else if (*names)
        upload_review(u, text_format(p, "%s may be meant in place of %s", names, file->name));
}

// Outside a course, solutions/ or 1-final/ may be the student's own name for their work.
static void review_aside(upload *u, const submission_file *file)
{
    for (size_t i = 0; u->courses.count == 0 && i < u->aside.count; i++) {
        const char *path = u->aside.items[i].path;
        if (u->aside.items[i].wanted != file->name)
            continue;
        if (!file->text)
            upload_review(
                u,
                text_format(u->pool, "the only %s is %s, which may not be their answer to this lab",
                            file->name, path));
        else if (why_no_answer(u, file) && !known_lab_of_path(u->known, path))
            upload_review(u, text_format(u->pool, "%s %s, and the answer may be in %s", file->name,
                                         why_no_answer(u, file), path));
    }
}

static void review_strays(upload *u, const submission_file *file)
{
    const char *why = why_no_answer(u, file);
    LIST_EACH(const candidate, c, u->strays)
        if (why && c->wanted == file->name)
            upload_review(u, text_format(u->pool, "%s %s, and the answer may be in %s", file->name,
                                         why, c->path));
}

static void review_lab(upload *u, const submission *taken)
{
    const char *evidence = NULL;
    for (size_t i = 0; i < u->request->wanted.count; i++) {
        const submission_file *file = &taken->items[i];
        const bool is_code = file->text && !text_equal(file->name, LAB_ANSWERS_FILE);
        const char *lab = is_code ? known_lab_of_text(u->known, file->text) : NULL;
        if (lab && !u->other_lab) {
            u->other_lab = lab;
            evidence = file->name;
        }
        u->shows_lab = u->shows_lab || file->text;
    }
    for (size_t i = 0; !u->shows_lab && i < u->others.count; i++) {
        const candidate *c = &u->others.items[i];
        if (c->text && !upload_is_given(u, c))
            u->other_lab = known_lab_of_text(u->known, c->text);
        u->shows_lab = u->other_lab != NULL;
        evidence = c->path;
    }
    if (!u->shows_lab && u->other_labs.count == 1) {
        u->other_lab = u->other_labs.items[0];
        u->shows_lab = true;
        evidence = "their folder";
    }
    if (u->other_lab)
        upload_review(u, text_format(u->pool, "%s looks like work for %s, not for %s", evidence,
                                     u->other_lab, u->request->lab));
}

// ---- The whole choice ----

static const char *handed_in(const upload *u)
{
    if (u->files == 0)
        return "no file was handed in";
    text_list_sort(u->first_files);
    const char *names = text_join(u->pool, u->first_files, ", ");
    size_t more = u->files - u->first_files.count;
    return more ? text_format(u->pool, "handed in: %s and %zu more", names, more)
                : text_format(u->pool, "handed in: %s", names);
}

static void choose_files(upload *u, intake_student *student)
{
    bool complete = true;
    for (size_t i = 0; i < u->request->wanted.count; i++) {
        const char *wanted = u->request->wanted.items[i];
        shortlist list = candidates_for(u, wanted);
        submission_file file =
            upload_choose_among(u, list.count > 0 ? list : stand_in_for(u, wanted), wanted);
        LIST_APPEND(u->pool, student->files, file);
        complete = complete && file.text;
    }
    add_headers(u, &student->files);
    review_lab(u, &student->files);
    for (size_t i = 0; i < u->request->wanted.count && u->reviews.count == 0; i++)
        review_aside(u, &student->files.items[i]);
    for (size_t i = 0; i < u->request->wanted.count && u->reviews.count == 0; i++)
        review_strays(u, &student->files.items[i]);
    for (size_t i = 0; i < u->request->wanted.count && u->reviews.count == 0; i++)
        review_file(u, &student->files.items[i], &student->files);
    if (!complete)
        text_list_add(u->pool, &u->notes, handed_in(u));
}

void upload_choose(upload *u, intake_student *student)
{
    if (project_is_named(u->request->wanted))
        student->files = upload_choose_project(u);
    else
        choose_files(u, student);
    student->notes = u->notes;
    student->review = u->reviews.count ? text_join(u->pool, u->reviews, "; ") : NULL;
}
