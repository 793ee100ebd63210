// A change of attempt goes in four steps: the record is put away, the list names the new attempt,
// its files and record are copied into the place, and the list says that they are there. So a
// record never lies beside another attempt's files, and a half-made copy is not taken for a mend.
#include "class/folder/attempts.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/digest.h"
#include "class/class_falls.h"
#include "class/folder/fingerprint.h"
#include "class/folder/gradebook.h"

// Not of the words for a file that is missing, which may change with the grader.
const char *attempts_digest(pool *p, const submission *files)
{
    text_list parts = {0};
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].text)
            text_list_add(p, &parts,
                          text_format(p, "%s %s", digest_hex(p, bytes_of(files->items[i].text)),
                                      files->items[i].name));
    text_list_sort(parts);
    return digest_hex(p, bytes_of(text_join(p, parts, "\n")));
}

bool attempts_facts(const attempts *a, unsigned number, handin_facts *facts, fault *f)
{
    pool *p = a->pool;
    const attempt *at = attempt_at(&a->log, number);
    if (!handin_load_facts(p, attempt_place(p, a->place, attempt_origin(&a->log, number)), facts,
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

bool attempts_show_facts(const attempts *a, fault *f)
{
    handin_facts facts = {0};
    return attempts_facts(a, a->log.counts, &facts, f) &&
           handin_store_facts(a->place, a->lab, &facts, f);
}

static bool put_record_away(const attempts *a, fault *f)
{
    pool *p = a->pool;
    const char *path = gradebook_record_path(p, a->place);
    const char *kept = gradebook_record_path(p, attempt_place(p, a->place, a->log.shown));
    return !path_exists(path) ||
           (class_falls_remember(a->place, f) &&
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
    fault none = {0};
    const char *kept = attempt_place(p, a->place, a->log.counts);
    const result *stored = result_load(p, gradebook_record_path(p, kept), &none);
    if (!stored || !fingerprint_has_parts(stored->fingerprint))
        return true;
    result r = *stored;
    return handin_load_facts(p, a->place, &r.handin, f) &&
           result_store(&r, gradebook_record_path(p, a->place), f);
}

static bool show(attempts *a, fault *f)
{
    attempt_files files = {0};
    a->log.shown = a->log.counts;
    return read_files(a, a->log.counts, &files, f) && attempt_files_write(a->place, files, f) &&
           attempts_show_facts(a, f) && bring_record_back(a, f) &&
           attempt_log_store(a->place, &a->log, f);
}

bool attempts_count(attempts *a, unsigned number, fault *f)
{
    if (a->log.shown > 0 && !put_record_away(a, f))
        return false;
    // The list must say that a change is under way, also if only the review changes.
    if (a->log.shown == number)
        a->log.shown = 0;
    a->log.counts = number;
    return attempt_log_store(a->place, &a->log, f) && show(a, f);
}

bool attempts_add(attempts *a, attempt added, attempt_files files, fault *f)
{
    LIST_APPEND(a->pool, a->log.all, added);
    return attempt_files_write(attempt_place(a->pool, a->place, (unsigned)a->log.all.count), files,
                               f);
}

// The place and its record stay just as they are.
static bool inherit(attempts *a, attempt_files held, fault *f)
{
    pool *p = a->pool;
    handin h = {0};
    a->log.latest = a->log.counts = a->log.shown = 1;
    return handin_load(p, a->place, a->lab, &h, f) &&
           attempts_add(a, (attempt){.digest = attempts_digest(p, &h.files), .inherited = true},
                        held, f) &&
           handin_store_facts(attempt_place(p, a->place, 1), a->lab, &h.facts, f) &&
           attempt_log_store(a->place, &a->log, f);
}

// A mend settles a review if it changes what is graded and leaves no file missing.
static bool add_mend(attempts *a, unsigned mended, attempt_files held, fault *f)
{
    pool *p = a->pool;
    submission before = handin_load_files(p, attempt_place(p, a->place, mended), a->lab);
    submission after = handin_load_files(p, a->place, a->lab);
    attempt mend = {.digest = attempts_digest(p, &after),
                    .mend_of = attempt_origin(&a->log, mended)};
    bool settles = !text_equal(mend.digest, attempts_digest(p, &before));
    for (size_t i = 0; i < after.count; i++)
        settles = settles && after.items[i].text;
    mend.reviewed = settles || attempt_at(&a->log, mended)->reviewed;
    mend.doubt = settles ? NULL : attempt_at(&a->log, mended)->doubt;
    return attempts_add(a, mend, held, f);
}

static bool keep_mend(attempts *a, attempt_files held, fault *f)
{
    attempt_files shown = {0};
    if (!read_files(a, a->log.shown, &shown, f))
        return false;
    if (attempt_files_equal(held, shown))
        return true;
    unsigned number = (unsigned)a->log.all.count + 1;
    text_list_add(a->pool, &a->news,
                  text_format(a->pool, "your mend is kept as attempt %u", number));
    return add_mend(a, a->log.shown, held, f) && attempts_count(a, number, f);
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
    text_list_add(a->pool, &a->news,
                  text_format(a->pool,
                              "the files were edited while a stopped run had half replaced them; "
                              "the edit is kept as attempt %zu, and attempt %u counts",
                              a->log.all.count + 1, a->log.counts));
    return add_mend(a, a->log.counts, held, f) && attempt_log_store(a->place, &a->log, f) &&
           show(a, f);
}

bool attempts_open(pool *p, const char *place, const lab *l, attempts *a, fault *f)
{
    *a = (attempts){.pool = p, .place = place, .lab = l};
    attempt_files held = {0};
    if (!attempt_log_load(p, place, &a->log, f) || !attempt_files_read(p, place, &held, f))
        return false;
    bool has_facts = path_exists(gradebook_handin_path(p, place));
    if (a->log.all.count == 0)
        return !has_facts || inherit(a, held, f);
    if (a->log.shown != a->log.counts)
        return finish_change(a, held, f);
    if (!has_facts && held.count == 0)
        return attempts_count(a, a->log.counts, f);
    return keep_mend(a, held, f) && (has_facts || attempts_show_facts(a, f));
}

bool attempts_choose(attempts *a, unsigned number, fault *f)
{
    attempt *chosen = attempt_at(&a->log, number);
    chosen->doubt = NULL;
    chosen->reviewed = chosen->reviewed || number == a->log.counts;
    return attempts_count(a, number, f);
}
