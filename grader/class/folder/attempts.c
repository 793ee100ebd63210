// Decides which of a student's attempts counts, and makes their place hold it.
//
// A change of attempt goes in four steps: the record is put away, the list names the new attempt,
// its files and record are copied into the place, and the list says that they are there. So a
// record never lies beside another attempt's files, and a half-made copy is not taken for a mend.
#include "class/folder/attempts.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "class/folder/fingerprint.h"

// Not of the words for a file that is missing, which may change with the grader.
static const char *digest_of(pool *p, const submission *files)
{
    text_list parts = {0};
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].text)
            text_list_format(p, &parts, "%s %s", digest_hex(p, bytes_of(files->items[i].text)),
                             files->items[i].name);
    text_list_sort(parts);
    return digest_hex(p, bytes_of(text_join(p, parts, "\n")));
}

bool attempts_facts(const attempts *a, unsigned number, handin_facts *facts, fault *f)
{
    pool *p = a->pool;
    const attempt *at = attempt_at(&a->log, number);
    if (!graded_load_facts(p, attempt_place(p, a->place, attempt_origin(&a->log, number)), facts,
                           f))
        return false;
    const char *given = at->reviewed ? NULL : facts->review;
    facts->review = given && at->doubt ? text_format(p, "%s; %s", at->doubt, given)
                    : given            ? given
                                       : at->doubt;
    if (at->mend_of)
        text_list_add(p, &facts->notes, "the files were mended in the graded folder");
    return true;
}

static bool show_facts(const attempts *a, fault *f)
{
    handin_facts facts = {0};
    return attempts_facts(a, a->log.counts, &facts, f) &&
           graded_store_facts(a->place, a->lab, &facts, f);
}

static bool put_record_away(const attempts *a, fault *f)
{
    pool *p = a->pool;
    const char *path = graded_record_path(p, a->place);
    const char *kept = graded_record_path(p, attempt_place(p, a->place, a->log.shown));
    return !path_exists(path) ||
           (graded_remember_score(a->place, f) &&
            (rename(path, kept) == 0 ||
             fault_machine(f, "cannot move %s to %s: %s", path, kept, strerror(errno))));
}

static bool read_files(const attempts *a, unsigned number, attempt_files *files, fault *f)
{
    *files = (attempt_files){0};
    const char *kept = attempt_place(a->pool, a->place, number);
    if (number > 0 && !path_is_folder(kept))
        return fault_input(f, "%s is missing; restore it, or move the folder above it away", kept);
    return number == 0 || attempt_files_read(a->pool, kept, files, f);
}

// One whose fingerprint has no parts is judged by its date, which a copy would renew.
static bool bring_record_back(const attempts *a, fault *f)
{
    pool *p = a->pool;
    const char *kept = attempt_place(p, a->place, a->log.counts);
    const result *stored = result_load(p, graded_record_path(p, kept), NULL);
    if (!stored || !fingerprint_has_parts(stored->fingerprint))
        return true;
    result r = *stored;
    return graded_load_facts(p, a->place, &r.handin, f) &&
           result_store(&r, graded_record_path(p, a->place), f);
}

static bool show(attempts *a, fault *f)
{
    attempt_files files = {0};
    a->log.shown = a->log.counts;
    return read_files(a, a->log.counts, &files, f) && attempt_files_write(a->place, files, f) &&
           show_facts(a, f) && bring_record_back(a, f) && attempt_log_store(a->place, &a->log, f);
}

static bool let_count(attempts *a, unsigned number, fault *f)
{
    if (a->log.shown > 0 && !put_record_away(a, f))
        return false;
    // The list must say that a change is under way, also if only the review changes.
    if (a->log.shown == number)
        a->log.shown = 0;
    a->log.counts = number;
    return attempt_log_store(a->place, &a->log, f) && show(a, f);
}

// It exists once the list is stored, as let_count does.
static bool add_attempt(attempts *a, attempt added, attempt_files files, fault *f)
{
    LIST_APPEND(a->pool, a->log.all, added);
    return attempt_files_write(attempt_place(a->pool, a->place, (unsigned)a->log.all.count), files,
                               f);
}

// The place and its record stay just as they are.
static bool inherit(attempts *a, attempt_files held, fault *f)
{
    pool *p = a->pool;
    stored_work h = {0};
    a->log.latest = a->log.counts = a->log.shown = 1;
    return graded_load_work(p, a->place, a->lab, &h, f) &&
           add_attempt(a, (attempt){.digest = digest_of(p, &h.files), .inherited = true}, held,
                       f) &&
           graded_store_facts(attempt_place(p, a->place, 1), a->lab, &h.facts, f) &&
           attempt_log_store(a->place, &a->log, f);
}

// A mend settles a review if it changes what is graded and leaves no file missing.
static bool add_mend(attempts *a, unsigned mended, attempt_files held, fault *f)
{
    pool *p = a->pool;
    submission before = graded_load_files(p, attempt_place(p, a->place, mended), a->lab);
    submission after = graded_load_files(p, a->place, a->lab);
    attempt mend = {.digest = digest_of(p, &after), .mend_of = attempt_origin(&a->log, mended)};
    bool settles = !text_equal(mend.digest, digest_of(p, &before));
    for (size_t i = 0; i < after.count; i++)
        settles = settles && after.items[i].text;
    mend.reviewed = settles || attempt_at(&a->log, mended)->reviewed;
    mend.doubt = settles ? NULL : attempt_at(&a->log, mended)->doubt;
    return add_attempt(a, mend, held, f);
}

static bool keep_mend(attempts *a, attempt_files held, fault *f)
{
    attempt_files shown = {0};
    if (!read_files(a, a->log.shown, &shown, f))
        return false;
    if (attempt_files_equal(held, shown))
        return true;
    unsigned number = (unsigned)a->log.all.count + 1;
    text_list_format(a->pool, &a->remarks, "your mend is kept as attempt %u", number);
    return add_mend(a, a->log.shown, held, f) && let_count(a, number, f);
}

// An edit to a half-made copy is kept, but nobody can say which attempt it was meant for.
static bool finish_change(attempts *a, attempt_files held, fault *f)
{
    attempt_files old = {0};
    attempt_files new = {0};
    if (!read_files(a, a->log.shown, &old, f) || !read_files(a, a->log.counts, &new, f))
        return false;
    bool edited = false;
    for (size_t i = 0; i < held.count; i++)
        edited = edited || !(attempt_files_have(old, &held.items[i]) ||
                             attempt_files_have(new, &held.items[i]));
    if (!edited)
        return show(a, f);
    text_list_format(a->pool, &a->remarks,
                     "the files were edited while a stopped run had half replaced them; "
                     "the edit is kept as attempt %zu, and attempt %u counts",
                     a->log.all.count + 1, a->log.counts);
    return add_mend(a, a->log.counts, held, f) && attempt_log_store(a->place, &a->log, f) &&
           show(a, f);
}

bool attempts_open(pool *p, const char *place, const lab *l, attempts *a, fault *f)
{
    *a = (attempts){.pool = p, .place = place, .lab = l};
    attempt_files held = {0};
    if (!attempt_log_load(p, place, &a->log, f) || !attempt_files_read(p, place, &held, f))
        return false;
    bool has_facts = path_exists(graded_facts_path(p, place));
    if (a->log.all.count == 0)
        return !has_facts || inherit(a, held, f);
    if (a->log.shown != a->log.counts)
        return finish_change(a, held, f);
    if (!has_facts && held.count == 0)
        return let_count(a, a->log.counts, f);
    return keep_mend(a, held, f) && (has_facts || show_facts(a, f));
}

bool attempts_choose(attempts *a, unsigned number, fault *f)
{
    attempt *chosen = attempt_at(&a->log, number);
    chosen->doubt = NULL;
    chosen->reviewed = chosen->reviewed || number == a->log.counts;
    return let_count(a, number, f);
}

// ---- What a source's attempt is to those that are stored: one of them, an older one, or the latest ----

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
                      .digest = digest_of(p, &student->files)},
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
    if (!graded_load_facts(p, kept, &stored, f))
        return false;
    if (text_equal(result_to_json(p, &(result){.lab = "", .handin = stored}),
                   result_to_json(p, &(result){.lab = "", .handin = new->facts})))
        return true;
    if (attempt_origin(&a->log, a->log.counts) != number)
        return graded_store_facts(kept, a->lab, &new->facts, f);
    attempt_log unfinished = a->log;
    unfinished.shown = 0;
    return attempt_log_store(a->place, &unfinished, f) &&
           graded_store_facts(kept, a->lab, &new->facts, f) && show_facts(a, f) &&
           attempt_log_store(a->place, &a->log, f);
}

typedef struct {
    const submission *now;
    submission had;
    text_list lacking;
} lack_search;

static bool look_for(pool *p, submission_file *wanted, void *context)
{
    lack_search *c = context;
    const submission_file *now = submission_find(c->now, wanted->name);
    const submission_file *had = submission_find(&c->had, wanted->name);
    if (had && had->text && !(now && now->text))
        text_list_add_once(p, &c->lacking, had->name);
    if (now)
        *wanted = *now;
    return now != NULL;
}

// A header is missed only while the code still includes it.
static text_list find_lacking(const attempts *a, unsigned number, const submission *files)
{
    pool *p = a->pool;
    lack_search c = {.now = files,
                     .had = graded_load_files(p, attempt_place(p, a->place, number), a->lab)};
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
        text_list_format(p, &a->remarks,
                         "the new attempt %u counts in place of your %s, attempt %u", number,
                         attempt_at(&a->log, displaced)->mend_of ? "mend" : "choice", displaced);
    a->log.latest = number;
    return let_count(a, number, f);
}

// As when this grader takes a file of the same download that an earlier one left out.
static bool only_adds_files(const attempts *a, const arrival *new)
{
    pool *p = a->pool;
    submission had = graded_load_files(p, attempt_place(p, a->place, a->log.latest), a->lab);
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
    return let_count(a, a->log.counts, f);
}

static bool take_new(attempts *a, const arrival *new, age standing, unsigned *behind, fault *f)
{
    unsigned number = (unsigned)a->log.all.count + 1;
    if (!add_attempt(a, new->entry, attempt_files_of(a->pool, &new->student->files), f) ||
        !graded_store_facts(attempt_place(a->pool, a->place, number), a->lab, &new->facts, f))
        return false;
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
