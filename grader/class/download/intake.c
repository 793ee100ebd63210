// A survey says how many entries each student has. A second walk then gathers them, and hands a
// student over as soon as their last entry has passed, so few piles are in memory at a time.
// A rehearsal of that walk, which hands nobody over, shows first whether the lab is the right one.
#include "class/download/intake.h"

#include <locale.h>

#include "class/download/survey.h"

// An archive may mix its students' entries. Past this much text, new students wait for another walk.
#define HELD_LIMIT (16 * MIB)

typedef struct {
    const survey *survey;
    const syllabus *syllabus;
    size_t held;
    size_t waiting;

    bool rehearsal;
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

static bool take_members(const intake_request *request, const attempt *a, intake_student student,
                         fault *f)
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

static pile *pile_of(const gathering *g, attempt *a)
{
    return a->pile = a->pile ? a->pile : pile_new(g->survey->request, g->syllabus);
}

static bool take_attempt(gathering *g, attempt *a, fault *f)
{
    pile *s = pile_of(g, a);
    g->held -= s->held;
    if (a->note)
        pile_note(s, a->note);
    if (a->members.count > 1)
        pile_note(s, text_format(s->pool, "handed in by a group of %zu", a->members.count));
    if (a->review)
        pile_review(s, a->review);
    if (a->history->entries_read < a->history->entries)
        pile_review(s, "their files changed while they were being read");
    intake_student student = {
        .attempt = a->id, .order = a->order, .submitted = a->submitted, .late = a->late};
    student.in_plain_folder =
        g->survey->kind == DOWNLOAD_NONE && path_is_folder(g->survey->request->source);
    pile_choose(s, &student);
    if (g->rehearsal && a == a->history->attempts.items[a->history->attempts.count - 1]) {
        g->with_code += s->shows_lab;
        if (s->other_lab)
            text_list_add(g->survey->pool, &g->other_labs,
                          text_format(g->survey->pool, "%s", s->other_lab));
    }
    bool ok = g->rehearsal || take_members(g->survey->request, a, student, f);
    pile_free(s);
    a->pile = NULL;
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

static void add_entry(pile *s, const entry *e, const part *item, const char *rest)
{
    pool *p = pool_new();
    const char *file = item->parsed.file;
    const char *path = *file && *rest ? path_join(p, file, rest) : *file ? file : rest;
    upload_order order = {0};
    if (item->parsed.kind == DOWNLOAD_CANVAS)
        order = (upload_order){item->parsed.attachment, name_canvas_repeat(file)};
    pile_add(s, e, *path || e->kind == ENTRY_FOLDER ? path : item->name, order);
    pool_free(p);
}

static bool gather_entry(const entry *e, void *context, fault *f)
{
    gathering *g = context;
    const char *rest = NULL;
    const part *item = survey_find(g->survey, e, &rest);
    history *h = item && item->attempt ? item->attempt->history : NULL;
    if (h && h->state == HISTORY_UNREAD) {
        h->state = g->held > HELD_LIMIT ? HISTORY_PUT_OFF : HISTORY_OPEN;
        g->waiting += h->state == HISTORY_PUT_OFF;
    }
    if (!h || h->state != HISTORY_OPEN)
        return true;
    pile *s = pile_of(g, item->attempt);
    g->held -= s->held;
    add_entry(s, e, item, rest);
    g->held += s->held;
    return ++h->entries_read < h->entries || take_history(g, h, f);
}

static bool gather_all(gathering *g, fault *f)
{
    const survey *s = g->survey;
    for (size_t i = 0; i < s->histories.count; i++) {
        s->histories.items[i]->state = HISTORY_UNREAD;
        s->histories.items[i]->entries_read = 0;
    }
    bool ok = true;
    do {
        g->waiting = 0;
        ok = survey_walk(s->request, gather_entry, g, f);
        for (size_t i = 0; ok && i < s->histories.count; i++) {
            history *h = s->histories.items[i];
            if (h->state == HISTORY_PUT_OFF)
                h->state = HISTORY_UNREAD;
            else if (h->state != HISTORY_TAKEN)
                ok = take_history(g, h, f);
        }
    } while (ok && g->waiting > 0);
    for (size_t i = 0; i < s->attempts.count; i++)
        if (s->attempts.items[i]->pile)
            pile_free(s->attempts.items[i]->pile);
    return ok;
}

// A stray student only goes to review. More than half of the class is a slip of the instructor's.
static bool check_lab(const survey *s, const syllabus *y, fault *f)
{
    gathering g = {.survey = s, .syllabus = y, .rehearsal = true};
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
                       s->request->source, lab, s->request->lab, count, g.with_code, lab);
}

static bool read_source(pool *p, const intake_request *request, const char **kind, fault *f)
{
    survey *s = survey_source(p, request, f);
    if (!s)
        return false;
    *kind = kind_words[s->kind];
    survey_assign(s);
    for (size_t i = 0; i < s->remarks.count; i++)
        request->remark(s->remarks.items[i], request->context);
    const syllabus *y = syllabus_read(p, request);
    bool ok =
        s->attempts.count > 0 ||
        fault_input(f,
                    "%s is not a download of Canvas, Moodle, Blackboard or Gradescope, and has "
                    "no subfolders or archives; it should hold one for each student",
                    request->source);
    ok = ok && (!request->course || check_lab(s, y, f)) &&
         gather_all(&(gathering){.survey = s, .syllabus = y}, f);
    survey_close(s);
    return ok;
}

static bool add_uploaded(const entry *e, void *context, fault *f)
{
    (void)f;
    pile_add(context, e, e->path, (upload_order){0});
    return true;
}

static bool read_upload(pool *p, const intake_request *request, fault *f)
{
    pile *s = pile_new(request, syllabus_read(p, request));
    intake_student student = {.id = "upload", .name = "upload"};
    bool ok = entries_of_folder(request->source, NULL, add_uploaded, s, f);
    if (ok)
        pile_choose(s, &student);
    ok = ok && request->take(&student, request->context, f);
    pile_free(s);
    return ok;
}

// libarchive gives names in the encoding of the locale, and none that the locale cannot spell.
// `kind` is NULL for one upload.
static bool read_in_utf8(const intake_request *request, const char **kind, fault *f)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!utf8)
        return fault_machine(f, "reading a class needs the locale C.UTF-8, which is not installed");
    locale_t before = uselocale(utf8);
    pool *p = pool_new();
    bool ok = kind ? read_source(p, request, kind, f) : read_upload(p, request, f);
    pool_free(p);
    uselocale(before);
    freelocale(utf8);
    return ok;
}

bool intake_read(const intake_request *request, const char **kind, fault *f)
{
    return read_in_utf8(request, kind, f);
}

bool intake_read_one(const intake_request *request, fault *f)
{
    return read_in_utf8(request, NULL, f);
}
