// Gathering a pile: opening archives within the limits, and reading the candidates.
#include "class/download/pile.h"

#include <string.h>

#include "base/encoding.h"

enum { LONGEST_LIST = 10 };

pile *pile_new(const intake_request *request, const syllabus *y)
{
    pool *p = pool_new();
    pile *s = pool_alloc(p, sizeof *s);
    *s = (pile){.pool = p, .request = request, .syllabus = y};
    return s;
}

void pile_free(pile *s)
{
    pool_free(s->pool);
}

static void add_line(pile *s, text_list *list, const char *text)
{
    if (list->count < LONGEST_LIST && !text_list_has(*list, text))
        text_list_add(s->pool, list, encoding_one_line(s->pool, text, KIB));
}

void pile_note(pile *s, const char *text)
{
    add_line(s, &s->notes, text);
}

void pile_review(pile *s, const char *reason)
{
    add_line(s, &s->reviews, reason);
}

static const char *keep(pile *s, const char *text)
{
    s->held += strlen(text);
    return text_copy(s->pool, text, strlen(text));
}

static const char *why_not_a_file(const entry *e)
{
    if (e->kind == ENTRY_SYMBOLIC_LINK)
        return "is a symbolic link, and links are not followed";
    if (e->kind == ENTRY_HARD_LINK)
        return "is a hard link, and links are not followed";
    return "is not a regular file";
}

static const char *read_source(pool *p, pile *s, const entry *e, const char *path, fault *f)
{
    bytes saved = {0};
    if (e->kind != ENTRY_FILE) {
        fault_input(f, "%s %s", path, why_not_a_file(e));
        return NULL;
    }
    if (!entry_read(p, e, path, SUBMISSION_FILE_LIMIT, &saved, f)) {
        pile_review(s, f->message);
        return NULL;
    }
    const char *text = encoding_clean(p, saved);
    if (!text)
        fault_input(f, "%s is not a text file", path);
    return text;
}

static void add_candidate(pool *p, pile *s, const entry *e, candidate c)
{
    if (s->candidates.count == PILE_CANDIDATE_LIMIT) {
        pile_review(s, text_format(p, "more files could be the answer than the limit of %d",
                                   PILE_CANDIDATE_LIMIT));
        return;
    }
    fault f = {0};
    const char *text = read_source(p, s, e, c.path, &f);
    c.path = keep(s, c.path);
    c.text = text ? keep(s, text) : NULL;
    c.problem = text ? NULL : keep(s, f.message);
    LIST_APPEND(s->pool, s->candidates, c);
}

// `e` is NULL for a file that must not be read.
static void add_other(pool *p, pile *s, const entry *e, candidate c)
{
    file_use use = name_use(p, c.path);
    bool empty = e && e->kind == ENTRY_FILE && e->size == 0;
    if (use == USE_PRODUCT || (empty && !submission_is_header_name(p, c.path)) ||
        (e && c.place < PLACE_THIS_LAB && syllabus_has_file(s->syllabus, c.path, e->size)))
        return;
    if (s->others.count == PILE_OTHER_LIMIT) {
        s->others_unlisted++;
        return;
    }
    bytes saved = {0};
    fault f = {0};
    const char *text = NULL;
    bool readable = e && e->kind == ENTRY_FILE && s->held <= PILE_OTHER_TEXT_LIMIT;
    if (readable && use != USE_DOCUMENT &&
        entry_read(p, e, c.path, SUBMISSION_FILE_LIMIT, &saved, &f))
        text = encoding_clean(p, saved);
    // What has no ending and is not text is a program.
    if (readable && !text && !*name_ending(c.path))
        return;
    c.problem = text ? NULL : keep(s, text_format(p, "%s could not be read as text", c.path));
    c.path = keep(s, c.path);
    c.text = text ? keep(s, text) : NULL;
    LIST_APPEND(s->pool, s->others, c);
}

static void set_aside(pile *s, candidate c)
{
    const char *lab = syllabus_lab_of_path(s->syllabus, c.path);
    if (lab)
        add_line(s, &s->other_labs, lab);
    for (size_t i = 0; i < s->aside.count; i++)
        if (s->aside.items[i].wanted == c.wanted)
            return;
    c.path = keep(s, c.path);
    LIST_APPEND(s->pool, s->aside, c);
}

typedef struct {
    pile *pile;
    const char *path;
    upload_order order;
    uint64_t charged; // to the pile's expanded size
    uint64_t claimed; // by the entries so far
} open_archive;

static bool fault_entries(const open_archive *a, fault *f)
{
    return fault_input(f, "%s has more entries than the limit of %d", a->path, PILE_ENTRY_LIMIT);
}

// An entry is charged what it claims before any of it is unpacked, so a bomb is refused at once.
static bool charge(open_archive *a, const entry *e, fault *f)
{
    pile *s = a->pile;
    a->claimed += e->size > PILE_EXPANDED_LIMIT ? PILE_EXPANDED_LIMIT + 1 : e->size;
    uint64_t cost = a->claimed > e->unpacked ? a->claimed : e->unpacked;
    if (cost > a->charged) {
        s->expanded += cost - a->charged;
        a->charged = cost;
    }
    if (s->expanded > PILE_EXPANDED_LIMIT)
        return fault_input(f, "%s expands past the limit of %zu MiB", a->path,
                           PILE_EXPANDED_LIMIT / MIB);
    return ++s->entries <= PILE_ENTRY_LIMIT || fault_entries(a, f);
}

static bool add_packed(const entry *e, void *context, fault *f)
{
    open_archive *a = context;
    if (!charge(a, e, f))
        return false;
    pool *p = pool_new();
    if (e->kind == ENTRY_OUTSIDE) {
        pile_note(a->pile, text_format(p, "%s in %s leaves its folder, so it was not read", e->path,
                                       a->path));
        add_other(p, a->pile, NULL, (candidate){.path = e->path, .place = PLACE_PLAIN});
    } else {
        pile_add(a->pile, e, path_join(p, a->path, e->path), a->order);
    }
    pool_free(p);
    return true;
}

// libarchive loads a zip's whole list of entries before it gives the first, so they are counted here.
static size_t count_zip_entries(bytes packed)
{
    const char *end = packed.data + packed.size;
    size_t count = 0;
    for (const char *at = packed.data; (at = memmem(at, (size_t)(end - at), "PK\1\2", 4)); at++)
        count++;
    return count;
}

static bool unpack(pool *p, const entry *e, open_archive *a, fault *f)
{
    pile *s = a->pile;
    bytes packed = {0};
    if (s->nesting == PILE_NESTING_LIMIT)
        return fault_input(f, "%s: archives nest deeper than the limit of %d", a->path,
                           PILE_NESTING_LIMIT);
    if (!entry_read(p, e, a->path, PILE_ARCHIVE_LIMIT - s->open_bytes, &packed, f))
        return false;
    if (count_zip_entries(packed) > PILE_ENTRY_LIMIT)
        return fault_entries(a, f);
    FILE *stream = packed.size ? fmemopen((void *)packed.data, packed.size, "r") : NULL;
    if (!stream)
        return fault_input(f, "%s is empty", a->path);
    s->nesting++;
    s->open_bytes += packed.size;
    bool ok = entries_of_archive(stream, a->path, add_packed, a, f);
    s->open_bytes -= packed.size;
    s->nesting--;
    fclose(stream);
    return ok;
}

static void add_file(pool *p, pile *s, const entry *e, const char *path, upload_order order)
{
    place at = name_place(p, path, s->request->lab);
    if (at.kind == PLACE_HIDDEN)
        return;
    if (at.course)
        add_line(s, &s->courses, at.course);
    s->files++;
    add_line(s, &s->first_files, path);
    candidate c = {
        name_wanted(path_base(path), s->request->wanted), path, at.kind, order, NULL, NULL};
    fault f = {0};
    if (c.wanted && at.kind == PLACE_ASIDE)
        set_aside(s, c);
    else if (c.wanted)
        add_candidate(p, s, e, c);
    else if (at.kind == PLACE_ASIDE)
        return;
    else if (e->kind != ENTRY_FILE || !name_archive_stem(p, path_base(path)))
        add_other(p, s, e, c);
    else if (!unpack(p, e, &(open_archive){.pile = s, .path = path, .order = order}, &f))
        pile_review(s, f.message);
}

void pile_add(pile *s, const entry *e, const char *path, upload_order order)
{
    pool *p = pool_new();
    if (e->problem && name_place(p, path_join(p, path, "*"), s->request->lab).kind > PLACE_ASIDE)
        pile_review(s, e->problem);
    else if (e->kind != ENTRY_FOLDER)
        add_file(p, s, e, path, order);
    pool_free(p);
}

const char *pile_starter(const pile *s, const char *wanted)
{
    const submission *starter = s->request->starter;
    const submission_file *file = starter ? submission_find(starter, wanted) : NULL;
    return file ? file->text : NULL;
}

const char *pile_course_folder(const pile *s, const char *path)
{
    for (size_t i = 0; i < s->courses.count; i++) {
        const char *course = s->courses.items[i];
        const char *below = text_starts(path, course) ? path + strlen(course) : "";
        const char *folder = text_copy(s->pool, below, strcspn(below, "/"));
        if (strchr(below, '/') && !name_archive_stem(s->pool, folder))
            return folder;
    }
    return NULL;
}

// A given source file that was edited is the student's. Nobody writes an answer into the others.
bool pile_is_given(const pile *s, const candidate *c)
{
    static const char *stock[] = {"calibration", "common",    "docs", "grader",
                                  "harness",     "kernels",   "make", "scripts",
                                  "slides",      "templates", "tests"};
    const char *folder = c->place < PLACE_THIS_LAB ? pile_course_folder(s, c->path) : NULL;
    if (folder && text_list_has((text_list){stock, COUNT_OF(stock)}, folder))
        return true;
    return syllabus_gives_text(s->syllabus, c->text) ||
           (syllabus_given(s->syllabus, path_base(c->path)) &&
            name_use(s->pool, c->path) != USE_SOURCE);
}
