// Gathers an upload: opens archives within the limits, and reads the files that could be the
// answer.
#include "class/download/upload.h"

#include <string.h>

#include "base/encoding.h"
#include "course/course.h"
#include "course/project.h"

enum { LONGEST_LIST = 10 };

upload *upload_new(const intake_request *request, const known_files *known)
{
    pool *p = pool_new();
    upload *u = pool_alloc(p, sizeof *u);
    *u = (upload){.pool = p, .request = request, .known = known};
    return u;
}

void upload_free(upload *u)
{
    pool_free(u->pool);
}

static void add_line(upload *u, text_list *list, const char *text)
{
    if (list->count < LONGEST_LIST && !text_list_has(*list, text))
        text_list_add(u->pool, list, encoding_one_line(u->pool, text, KIB));
}

void upload_note(upload *u, const char *text)
{
    add_line(u, &u->notes, text);
}

void upload_review(upload *u, const char *reason)
{
    add_line(u, &u->reviews, reason);
}

static const char *keep(upload *u, const char *text)
{
    u->held += strlen(text);
    return text_copy(u->pool, text, strlen(text));
}

static const char *why_not_a_file(const entry *e)
{
    if (e->kind == ENTRY_SYMBOLIC_LINK)
        return "is a symbolic link, and links are not followed";
    if (e->kind == ENTRY_HARD_LINK)
        return "is a hard link, and links are not followed";
    return "is not a regular file";
}

static const char *read_source(pool *p, upload *u, const entry *e, const char *path, fault *f)
{
    bytes saved = {0};
    if (e->kind != ENTRY_FILE) {
        fault_input(f, "%s %s", path, why_not_a_file(e));
        return NULL;
    }
    if (!entry_read(p, e, path, SUBMISSION_FILE_LIMIT, &saved, f)) {
        upload_review(u, f->message);
        return NULL;
    }
    const char *text = encoding_clean(p, saved);
    if (!text)
        fault_input(f, "%s is not a text file", path);
    return text;
}

static void add_candidate(pool *p, upload *u, const entry *e, candidate c)
{
    if (u->candidates.count == UPLOAD_CANDIDATE_LIMIT) {
        upload_review(u, text_format(p, "more files could be the answer than the limit of %d",
                                     UPLOAD_CANDIDATE_LIMIT));
        return;
    }
    fault f = {0};
    const char *text = read_source(p, u, e, c.path, &f);
    c.path = keep(u, c.path);
    c.text = text ? keep(u, text) : NULL;
    c.problem = text ? NULL : keep(u, f.message);
    LIST_APPEND(u->pool, u->candidates, c);
}

// `e` is NULL for a file that must not be read.
static void add_other(pool *p, upload *u, const entry *e, candidate c)
{
    // A project may need any text file, and may hold its own copy of the helper.
    const bool is_project = project_is_named(u->request->wanted);
    file_use use = is_project ? USE_UNKNOWN : name_use(p, c.path);
    bool empty = !is_project && e && e->kind == ENTRY_FILE && e->size == 0;
    if (use == USE_PRODUCT || (empty && !submission_is_header_name(p, c.path)) ||
        (e && !is_project && c.location < LOCATION_THIS_LAB &&
         known_has_file(u->known, c.path, e->size)))
        return;
    if (u->others.count == UPLOAD_OTHER_LIMIT) {
        u->others_unlisted++;
        return;
    }
    bytes saved = {0};
    fault f = {0};
    const char *text = NULL;
    bool readable = e && e->kind == ENTRY_FILE && u->held <= UPLOAD_OTHER_TEXT_LIMIT;
    if (readable && use != USE_DOCUMENT &&
        entry_read(p, e, c.path, SUBMISSION_FILE_LIMIT, &saved, &f))
        text = encoding_clean(p, saved);
    // What has no ending and is not text is a program.
    if (readable && !text && !*name_ending(c.path))
        return;
    c.problem = text ? NULL : keep(u, text_format(p, "%s could not be read as text", c.path));
    c.path = keep(u, c.path);
    c.text = text ? keep(u, text) : NULL;
    LIST_APPEND(u->pool, u->others, c);
}

static void set_aside(upload *u, candidate c)
{
    const char *lab = known_lab_of_path(u->known, c.path);
    if (lab)
        add_line(u, &u->other_labs, lab);
    for (size_t i = 0; i < u->aside.count; i++)
        if (u->aside.items[i].wanted == c.wanted)
            return;
    c.path = keep(u, c.path);
    LIST_APPEND(u->pool, u->aside, c);
}

typedef struct {
    upload *upload;
    const char *path;
    canvas_order order;
    uint64_t charged; // to the upload's expanded size
    uint64_t claimed; // by the entries so far
} open_archive;

static bool fault_entries(const open_archive *a, fault *f)
{
    return fault_input(f, "%s has more entries than the limit of %d", a->path, UPLOAD_ENTRY_LIMIT);
}

// An entry is charged what it claims before any of it is unpacked, so a bomb is refused at once.
static bool charge(open_archive *a, const entry *e, fault *f)
{
    upload *u = a->upload;
    a->claimed += e->size > UPLOAD_EXPANDED_LIMIT ? UPLOAD_EXPANDED_LIMIT + 1 : e->size;
    uint64_t cost = a->claimed > e->unpacked ? a->claimed : e->unpacked;
    if (cost > a->charged) {
        u->expanded += cost - a->charged;
        a->charged = cost;
    }
    if (u->expanded > UPLOAD_EXPANDED_LIMIT)
        return fault_input(f, "%s expands past the limit of %zu MiB", a->path,
                           UPLOAD_EXPANDED_LIMIT / MIB);
    return ++u->entries <= UPLOAD_ENTRY_LIMIT || fault_entries(a, f);
}

static bool add_packed(const entry *e, void *context, fault *f)
{
    open_archive *a = context;
    if (!charge(a, e, f))
        return false;
    LOCAL_POOL(p);
    if (e->kind == ENTRY_OUTSIDE) {
        upload_note(a->upload, text_format(p, "%s in %s leaves its folder, so it was not read",
                                           e->path, a->path));
        add_other(p, a->upload, NULL, (candidate){.path = e->path, .location = LOCATION_PLAIN});
    } else {
        upload_add(a->upload, e, path_join(p, a->path, e->path), a->order);
    }
    return true;
}

// libarchive loads a zip's whole list of entries before it gives the first, so they are counted
// here.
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
    upload *u = a->upload;
    bytes packed = {0};
    if (u->nesting == UPLOAD_NESTING_LIMIT)
        return fault_input(f, "%s: archives nest deeper than the limit of %d", a->path,
                           UPLOAD_NESTING_LIMIT);
    if (!entry_read(p, e, a->path, UPLOAD_ARCHIVE_LIMIT - u->open_bytes, &packed, f))
        return false;
    if (count_zip_entries(packed) > UPLOAD_ENTRY_LIMIT)
        return fault_entries(a, f);
    FILE *stream = packed.size ? fmemopen((void *)packed.data, packed.size, "r") : NULL;
    if (!stream)
        return fault_input(f, "%s is empty", a->path);
    u->nesting++;
    u->open_bytes += packed.size;
    bool ok = entries_of_archive(stream, a->path, add_packed, a, f);
    u->open_bytes -= packed.size;
    u->nesting--;
    fclose(stream);
    return ok;
}

// Where a renumbering may leave work: git can merge it into .starter/, and a student who has not
// pulled has it under the old number.
static bool is_stray(pool *p, const upload *u, const char *path)
{
    const char *lab = u->request->lab;
    const char *folder = path_parent(p, path);
    const bool in_starter = text_equal(path_base(folder), STARTER_FOLDER);
    if (in_starter)
        folder = path_parent(p, folder);
    if (name_location(p, path_join(p, folder, "*"), path_base(folder)).kind <= LOCATION_ASIDE)
        return false;
    if (course_is_renumbering(path_base(folder), lab))
        return !known_lab_of_path(u->known, folder);
    return in_starter && name_location(p, path_join(p, folder, "*"), lab).kind > LOCATION_ASIDE;
}

static void note_stray(pool *p, upload *u, const entry *e, const char *path)
{
    const char *wanted = name_wanted(path_base(path), u->request->wanted);
    bytes saved = {0};
    if (!wanted || e->kind != ENTRY_FILE || u->strays.count == UPLOAD_CANDIDATE_LIMIT ||
        !is_stray(p, u, path) ||
        !entry_read(p, e, path, SUBMISSION_FILE_LIMIT, &saved, &(fault){0}))
        return;
    const char *text = encoding_clean(p, saved);
    const char *starter = upload_starter(u, wanted);
    if (text && !has_same_code(text, starter ? starter : ""))
        LIST_APPEND(u->pool, u->strays, ((candidate){.wanted = wanted, .path = keep(u, path)}));
}

static const char *makefile[] = {PROJECT_MAKEFILE};

static void add_file(pool *p, upload *u, const entry *e, const char *path, canvas_order order)
{
    file_location at = name_location(p, path, u->request->lab);
    if (at.kind <= LOCATION_ASIDE)
        note_stray(p, u, e, path);
    if (at.kind == LOCATION_HIDDEN)
        return;
    if (at.course)
        add_line(u, &u->courses, at.course);
    u->files++;
    add_line(u, &u->first_files, path);
    const bool is_project = project_is_named(u->request->wanted);
    const text_list wanted = is_project ? (text_list){makefile, 1} : u->request->wanted;
    candidate c = {name_wanted(path_base(path), wanted), path, at.kind, order, NULL, NULL};
    fault f = {0};
    if (c.wanted && at.kind == LOCATION_ASIDE)
        set_aside(u, c);
    else if (c.wanted)
        add_candidate(p, u, e, c);
    else if (at.kind == LOCATION_ASIDE && (!is_project || project_ignores(p, path)))
        return;
    else if (e->kind != ENTRY_FILE || !name_archive_stem(p, path_base(path)))
        add_other(p, u, e, c);
    else if (!unpack(p, e, &(open_archive){.upload = u, .path = path, .order = order}, &f))
        upload_review(u, f.message);
}

void upload_add(upload *u, const entry *e, const char *path, canvas_order order)
{
    LOCAL_POOL(p);
    if (e->problem &&
        name_location(p, path_join(p, path, "*"), u->request->lab).kind > LOCATION_ASIDE)
        upload_review(u, e->problem);
    else if (e->kind != ENTRY_FOLDER)
        add_file(p, u, e, path, order);
}

const char *upload_starter(const upload *u, const char *wanted)
{
    const submission *starter = u->request->starter;
    const submission_file *file = starter ? submission_find(starter, wanted) : NULL;
    return file ? file->text : NULL;
}

const char *upload_course_folder(const upload *u, const char *path)
{
    for (size_t i = 0; i < u->courses.count; i++) {
        const char *course = u->courses.items[i];
        const char *below = text_starts(path, course) ? path + strlen(course) : "";
        const char *folder = text_copy(u->pool, below, strcspn(below, "/"));
        if (strchr(below, '/') && !name_archive_stem(u->pool, folder))
            return folder;
    }
    return NULL;
}

// A given source file that was edited is the student's. Nobody writes an answer into the others.
bool upload_is_given(const upload *u, const candidate *c)
{
    static const char *stock[] = {"calibration", "common",    "docs", "grader",
                                  "harness",     "kernels",   "make", "scripts",
                                  "slides",      "templates", "tests"};
    const char *folder = c->location < LOCATION_THIS_LAB ? upload_course_folder(u, c->path) : NULL;
    if (folder && text_list_has((text_list){stock, COUNT_OF(stock)}, folder))
        return true;
    return known_has_text(u->known, c->text) || (known_given_file(u->known, path_base(c->path)) &&
                                                 name_use(u->pool, c->path) != USE_SOURCE);
}
