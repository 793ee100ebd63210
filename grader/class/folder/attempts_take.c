// Decides what a source's attempt is to those that are stored: one of them, an older one, or the
// latest.
#include <string.h>
#include <time.h>

#include "base/encoding.h"
#include "class/folder/attempts.h"

typedef struct {
    const intake_student *student;
    attempt entry;
    handin_facts facts;
} arrival;

typedef enum { AGE_OLDER, AGE_SAME, AGE_NEWER, AGE_UNKNOWN } age;

static const char *one_line(pool *p, const char *text)
{
    return text ? encoding_one_line(p, text, KIB) : NULL;
}

static arrival arrival_of(pool *p, const intake_student *student)
{
    return (arrival){student,
                     {.id = one_line(p, student->attempt),
                      .order = one_line(p, student->order),
                      .digest = attempts_digest(p, &student->files)},
                     {.student = one_line(p, student->id),
                      .name = one_line(p, student->name),
                      .aliases = student->aliases,
                      .submitted = student->submitted,
                      .late = student->late,
                      .review = student->review,
                      .notes = student->notes}};
}

static bool read_time(const char *text, time_t *moment)
{
    struct tm civil = {0};
    const char *zone = text ? strptime(text, "%Y-%m-%dT%H:%M:%S", &civil) : NULL;
    if (!zone || (*zone && !strptime(zone, "%z", &civil)))
        return false;
    long offset = civil.tm_gmtoff;
    *moment = timegm(&civil) - offset;
    return true;
}

// An inherited attempt has no order, but it may have a time.
static bool age_by_time(const attempts *a, const arrival *new, age *found, fault *f)
{
    handin_facts stored = {0};
    time_t theirs = 0;
    time_t ours = 0;
    if (!attempts_facts(a, a->log.latest, &stored, f))
        return false;
    if (!read_time(stored.submitted, &theirs) || !read_time(new->facts.submitted, &ours))
        *found = AGE_UNKNOWN;
    else
        *found = ours < theirs ? AGE_OLDER : ours > theirs ? AGE_NEWER : AGE_SAME;
    return true;
}

static age age_by_order(const attempt_log *log, const char *order)
{
    for (size_t i = 0; order && i < log->all.count; i++)
        if (log->all.items[i].order && strcmp(order, log->all.items[i].order) < 0)
            return AGE_OLDER;
    return AGE_NEWER;
}

static unsigned find_read_before(const attempt_log *log, const attempt *entry)
{
    for (unsigned n = (unsigned)log->all.count; n > 0; n--) {
        const attempt *at = attempt_at(log, n);
        if (!at->mend_of && text_equal(at->digest, entry->digest) &&
            text_equal(at->id, entry->id) && text_equal(at->order, entry->order))
            return n;
    }
    return 0;
}

// Names, times and late marks may be put right at the source.
static bool refresh_facts(const attempts *a, unsigned number, const arrival *new, fault *f)
{
    pool *p = a->pool;
    const char *kept = attempt_place(p, a->place, number);
    handin_facts stored = {0};
    if (!handin_load_facts(p, kept, &stored, f))
        return false;
    if (text_equal(result_to_json(p, &(result){.lab = "", .handin = stored}),
                   result_to_json(p, &(result){.lab = "", .handin = new->facts})))
        return true;
    if (attempt_origin(&a->log, a->log.counts) != number)
        return handin_store_facts(kept, a->lab, &new->facts, f);
    attempt_log unfinished = a->log;
    unfinished.shown = 0;
    return attempt_log_store(a->place, &unfinished, f) &&
           handin_store_facts(kept, a->lab, &new->facts, f) && attempts_show_facts(a, f) &&
           attempt_log_store(a->place, &a->log, f);
}

typedef struct {
    const submission *now;
    submission had;
    text_list lacking;
} comparison;

static bool look_for(pool *p, submission_file *wanted, void *context)
{
    comparison *c = context;
    const submission_file *now = submission_find(c->now, wanted->name);
    const submission_file *had = submission_find(&c->had, wanted->name);
    if (had && had->text && !(now && now->text) && !text_list_has(c->lacking, had->name))
        text_list_add(p, &c->lacking, had->name);
    if (now)
        *wanted = *now;
    return now != NULL;
}

// A header is missed only while the code still includes it.
static text_list find_lacking(const attempts *a, unsigned number, const submission *files)
{
    pool *p = a->pool;
    comparison c = {.now = files,
                    .had = handin_load_files(p, attempt_place(p, a->place, number), a->lab)};
    submission editable = {0};
    for (size_t i = 0; i < a->lab->files.count; i++) {
        submission_file file = {.name = a->lab->files.items[i]};
        look_for(p, &file, &c);
        LIST_APPEND(p, editable, file);
    }
    submission_add_headers(p, &editable, look_for, &c);
    return c.lacking;
}

// An attempt that is itself in doubt is no measure, so a second partial download is caught too.
static const char *doubt_if_lacking(const attempts *a, const submission *files)
{
    text_list lacking = {0};
    unsigned last = a->log.counts;
    for (; last > 0; last--) {
        lacking = find_lacking(a, last, files);
        if (lacking.count > 0 || !attempt_at(&a->log, last)->doubt)
            break;
    }
    if (lacking.count == 0)
        return NULL;
    return one_line(a->pool, text_format(a->pool, "this attempt lacks %s, which attempt %u had",
                                         text_join(a->pool, lacking, " and "), last));
}

static bool make_latest(attempts *a, unsigned number, const arrival *new, const char *doubt,
                        fault *f)
{
    pool *p = a->pool;
    const char *lacks = doubt_if_lacking(a, &new->student->files);
    attempt_at(&a->log, number)->doubt = lacks ? lacks : doubt;
    unsigned displaced = a->log.counts;
    if (displaced > 0 && displaced != a->log.latest && displaced != number)
        text_list_add(
            p, &a->news,
            text_format(p, "the new attempt %u counts in place of your %s, attempt %u", number,
                        attempt_at(&a->log, displaced)->mend_of ? "mend" : "choice", displaced));
    a->log.latest = number;
    return attempts_count(a, number, f);
}

static bool store(attempts *a, const arrival *new, fault *f)
{
    pool *p = a->pool;
    return attempts_add(a, new->entry, attempt_files_of(p, &new->student->files), f) &&
           handin_store_facts(attempt_place(p, a->place, (unsigned)a->log.all.count), a->lab,
                              &new->facts, f);
}

// As when this grader takes a file of the same download that an earlier one left out.
static bool only_adds_files(const attempts *a, const arrival *new)
{
    pool *p = a->pool;
    submission had = handin_load_files(p, attempt_place(p, a->place, a->log.latest), a->lab);
    for (size_t i = 0; i < had.count; i++) {
        const submission_file *file = submission_find(&new->student->files, had.items[i].name);
        if (had.items[i].text && !(file && text_equal(file->text, had.items[i].text)))
            return false;
    }
    return true;
}

// The inherited files differ from those handed in at the same moment, so somebody mended them.
static bool put_behind_inherited(attempts *a, unsigned number, fault *f)
{
    for (unsigned n = 1; n < number; n++)
        if (attempt_origin(&a->log, n) == a->log.latest)
            attempt_at(&a->log, n)->mend_of = number;
    attempt_at(&a->log, a->log.latest)->reviewed = true;
    a->log.latest = number;
    return attempts_count(a, a->log.counts, f);
}

static bool take_new(attempts *a, const arrival *new, age standing, unsigned *behind, fault *f)
{
    if (!store(a, new, f))
        return false;
    unsigned number = (unsigned)a->log.all.count;
    if (standing == AGE_OLDER) {
        *behind = number;
        return attempt_log_store(a->place, &a->log, f);
    }
    if (standing == AGE_NEWER || new->student->in_plain_folder || only_adds_files(a, new))
        return make_latest(a, number, new, NULL, f);
    if (standing == AGE_SAME)
        return put_behind_inherited(a, number, f);
    return make_latest(a, number, new,
                       text_format(a->pool,
                                   "attempt %u was stored by an earlier clkit, and may be later "
                                   "than this one, or a mend",
                                   a->log.latest),
                       f);
}

bool attempts_take(attempts *a, const intake_student *student, unsigned *behind, fault *f)
{
    *behind = 0;
    arrival new = arrival_of(a->pool, student);
    age standing = age_by_order(&a->log, new.entry.order);
    attempt *latest = a->log.latest ? attempt_at(&a->log, a->log.latest) : NULL;
    if (latest && latest->inherited && standing != AGE_OLDER) {
        if (!age_by_time(a, &new, &standing, f))
            return false;
        if ((standing == AGE_SAME || standing == AGE_UNKNOWN) &&
            text_equal(latest->digest, new.entry.digest)) {
            latest->id = new.entry.id;
            latest->order = new.entry.order;
            latest->inherited = false;
            if (!attempt_log_store(a->place, &a->log, f))
                return false;
        }
    }
    unsigned known = find_read_before(&a->log, &new.entry);
    if (!known)
        return take_new(a, &new, standing, behind, f);
    if (!refresh_facts(a, known, &new, f))
        return false;
    if (known == a->log.latest)
        return true;
    if (student->in_plain_folder)
        return make_latest(a, known, &new, NULL, f);
    *behind = known;
    return true;
}
