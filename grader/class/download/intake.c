// The layout says how many entries each student has. A second walk then gathers them, and hands a
// student over as soon as their last entry has passed, so few uploads are in memory at a time.
// A dry run of that walk, which hands nobody over, shows first whether the lab is the right one.
#include "class/download/intake.h"

#include <locale.h>

#include "class/download/layout.h"

// An archive may mix its students' entries. Past this much text, new students wait for another
// walk.
#define HELD_LIMIT (16 * MIB)

typedef struct {
    const download_layout *layout;
    const known_files *known;
    size_t held;
    size_t waiting;

    bool dry_run;
    size_t with_code;     // how many latest attempts show their lab
    text_list other_labs; // for each of those that shows another
} gathering;

static const char *const kind_words[DOWNLOAD_KINDS] = {
    [DOWNLOAD_NONE] = "a folder of student folders",
    [DOWNLOAD_CANVAS] = "a Canvas download",
    [DOWNLOAD_MOODLE] = "a Moodle download",
    [DOWNLOAD_BLACKBOARD] = "a Blackboard download",
    [DOWNLOAD_GRADESCOPE] = "a Gradescope export",
};

static bool take_members(const intake_request *request, const found_attempt *a,
                         intake_student student, fault *f)
{
    bool ok = true;
    for (size_t i = 0; ok && i < a->members.count; i++) {
        const submitter *member = &a->members.items[i];
        student.id = member->id;
        student.name = member->name && *member->name ? member->name : student.id;
        student.aliases = member->aliases;
        ok = request->take(&student, request->context, f);
    }
    return ok;
}

static upload *upload_of(const gathering *g, found_attempt *a)
{
    return a->upload = a->upload ? a->upload : upload_new(g->layout->request, g->known);
}

static bool take_attempt(gathering *g, found_attempt *a, fault *f)
{
    upload *u = upload_of(g, a);
    g->held -= u->held;
    if (a->note)
        upload_note(u, a->note);
    if (a->members.count > 1)
        upload_note(u, text_format(u->pool, "handed in by a group of %zu", a->members.count));
    if (a->review)
        upload_review(u, a->review);
    if (a->history->entries_read < a->history->entries)
        upload_review(u, "their files changed while they were being read");
    intake_student student = {
        .attempt = a->id, .order = a->order, .submitted = a->submitted, .late = a->late};
    student.in_plain_folder =
        g->layout->kind == DOWNLOAD_NONE && path_is_folder(g->layout->request->source);
    upload_choose(u, &student);
    if (g->dry_run && a == a->history->attempts.items[a->history->attempts.count - 1]) {
        g->with_code += u->shows_lab;
        if (u->other_lab)
            text_list_add(g->layout->pool, &g->other_labs,
                          text_keep(g->layout->pool, u->other_lab));
    }
    bool ok = g->dry_run || take_members(g->layout->request, a, student, f);
    upload_free(u);
    a->upload = NULL;
    return ok;
}

static bool take_history(gathering *g, history *h, fault *f)
{
    bool ok = true;
    h->state = HISTORY_TAKEN;
    for (size_t i = 0; ok && i < h->attempts.count; i++)
        ok = take_attempt(g, h->attempts.items[i], f);
    return ok;
}

static void add_entry(upload *u, const entry *e, const part *item, const char *rest)
{
    LOCAL_POOL(p);
    const char *file = item->parsed.file;
    const char *path = *file && *rest ? path_join(p, file, rest) : *file ? file : rest;
    canvas_order order = {0};
    if (item->parsed.kind == DOWNLOAD_CANVAS)
        order = (canvas_order){item->parsed.attachment, name_canvas_repeat(file)};
    upload_add(u, e, *path || e->kind == ENTRY_FOLDER ? path : item->name, order);
}

static bool gather_entry(const entry *e, void *context, fault *f)
{
    gathering *g = context;
    const char *rest = NULL;
    const part *item = layout_find(g->layout, e, &rest);
    history *h = item && item->attempt ? item->attempt->history : NULL;
    if (h && h->state == HISTORY_UNREAD) {
        h->state = g->held > HELD_LIMIT ? HISTORY_PUT_OFF : HISTORY_OPEN;
        g->waiting += h->state == HISTORY_PUT_OFF;
    }
    if (!h || h->state != HISTORY_OPEN)
        return true;
    upload *u = upload_of(g, item->attempt);
    g->held -= u->held;
    add_entry(u, e, item, rest);
    g->held += u->held;
    return ++h->entries_read < h->entries || take_history(g, h, f);
}

static bool gather_all(gathering *g, fault *f)
{
    const download_layout *layout = g->layout;
    for (size_t i = 0; i < layout->histories.count; i++) {
        layout->histories.items[i]->state = HISTORY_UNREAD;
        layout->histories.items[i]->entries_read = 0;
    }
    bool ok = true;
    do {
        g->waiting = 0;
        ok = layout_walk(layout->request, gather_entry, g, f);
        for (size_t i = 0; ok && i < layout->histories.count; i++) {
            history *h = layout->histories.items[i];
            if (h->state == HISTORY_PUT_OFF)
                h->state = HISTORY_UNREAD;
            else if (h->state != HISTORY_TAKEN)
                ok = take_history(g, h, f);
        }
    } while (ok && g->waiting > 0);
    for (size_t i = 0; i < layout->attempts.count; i++)
        if (layout->attempts.items[i]->upload)
            upload_free(layout->attempts.items[i]->upload);
    return ok;
}

// A stray student only goes to review. More than half of the class is a slip of the instructor's.
static bool check_lab(const download_layout *layout, const known_files *known, fault *f)
{
    gathering g = {.layout = layout, .known = known, .dry_run = true};
    if (!gather_all(&g, f))
        return false;
    text_list labs = g.other_labs;
    if (2 * labs.count <= g.with_code)
        return true;
    text_list_sort(labs);
    const char *lab = labs.items[labs.count / 2];
    size_t count = 0;
    for (size_t i = 0; i < labs.count; i++)
        count += text_equal(labs.items[i], lab);
    return fault_input(f,
                       "%s is work for %s, not for %s: %zu of %zu submissions with code are that "
                       "lab's. Nothing was changed. To grade it, give --lab %s.",
                       layout->request->source, lab, layout->request->lab, count, g.with_code, lab);
}

static bool read_source(pool *p, const intake_request *request, const char **kind, fault *f)
{
    download_layout *layout = layout_read(p, request, f);
    if (!layout)
        return false;
    *kind = kind_words[layout->kind];
    layout_assign(layout);
    for (size_t i = 0; i < layout->remarks.count; i++)
        request->remark(layout->remarks.items[i], request->context);
    const known_files *known = known_files_read(p, request);
    bool ok =
        layout->attempts.count > 0 ||
        fault_input(f,
                    "%s is not a download of Canvas, Moodle, Blackboard or Gradescope, and has "
                    "no subfolders or archives; it should hold one for each student",
                    request->source);
    ok = ok && (!request->course || check_lab(layout, known, f)) &&
         gather_all(&(gathering){.layout = layout, .known = known}, f);
    layout_close(layout);
    return ok;
}

static bool add_uploaded(const entry *e, void *context, fault *f)
{
    (void)f;
    upload_add(context, e, e->path, (canvas_order){0});
    return true;
}

static bool read_upload(pool *p, const intake_request *request, fault *f)
{
    upload *u = upload_new(request, known_files_read(p, request));
    intake_student student = {.id = "upload", .name = "upload"};
    bool ok = entries_of_folder(request->source, NULL, add_uploaded, u, f);
    if (ok)
        upload_choose(u, &student);
    ok = ok && request->take(&student, request->context, f);
    upload_free(u);
    return ok;
}

// libarchive gives names in the encoding of the locale, and none that the locale cannot spell.
// `kind` is NULL for one upload.
bool intake_read(const intake_request *request, const char **kind, fault *f)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!utf8)
        return fault_machine(f, "reading a class needs the locale C.UTF-8, which is not installed");
    locale_t before = uselocale(utf8);
    LOCAL_POOL(p);
    bool ok = kind ? read_source(p, request, kind, f) : read_upload(p, request, f);
    uselocale(before);
    freelocale(utf8);
    return ok;
}

bool intake_read_one(const intake_request *request, fault *f)
{
    return intake_read(request, NULL, f);
}
