#include "class/folder/outdated.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "class/folder/fingerprint.h"
#include "class/folder/gradebook.h"
#include "class/folder/handin.h"
#include "class/folder/outdated_dates.h"
#include "course/course.h"

typedef struct {
    pool *pool;
    const char *folder;
    const char *wanted;
    outdated_report *report;

    const char *name; // of the lab, once a record has given it
    bool has_seed;
    uint64_t seed;

    const lab *lab; // once a record has needed it
    const char *lab_part;
    lab_dates dates;
} search;

static const char *note_path(pool *p, const char *folder, const char *name)
{
    return text_format(p, "%s/courses/%s", folder, name);
}

bool outdated_note_course(const char *folder, const course *c, const lab *l, fault *f)
{
    pool *p = pool_new();
    const char *path = note_path(p, folder, l->name);
    bool ok = folder_make(path_parent(p, path), f) &&
              file_update(path, bytes_of(text_format(p, "%s\n", c->root)), true, f);
    pool_free(p);
    return ok;
}

// NULL if this machine does not have it, or it no longer has the lab.
static const course *noted_course(const search *s)
{
    pool *p = s->pool;
    fault absent = {0};
    bytes note = {0};
    if (!file_read(p, note_path(p, s->folder, s->name), 8 * KIB, &note, &absent) || note.size < 2)
        return NULL;
    course *c = pool_alloc(p, sizeof *c);
    c->root = text_copy(p, note.data, note.size - 1);
    return course_list_labs(p, c->root, &c->labs, &absent) && text_list_has(c->labs, s->name)
               ? c
               : NULL;
}

static bool open_lab(search *s, fault *f)
{
    pool *p = s->pool;
    fault no_course = {0};
    const course *usual = course_open_trusted(p, NULL, &no_course);
    const course *noted = getenv("CLKIT_COURSE") ? NULL : noted_course(s);
    const course *c = noted ? noted : usual;
    if (!c || !text_list_has(c->labs, s->name))
        return fault_input(f,
                           "cannot tell whether the scores of %s are current: %s. Set CLKIT_COURSE "
                           "to the folder of the course that they were graded with.",
                           s->name,
                           c ? text_format(p, "%s has no such lab", course_describe(p, c))
                             : no_course.message);
    s->report->course = c->root;
    s->report->course_is_usual = usual && text_equal(usual->root, c->root);
    s->lab = course_load_whole_lab(p, c, s->name, f);
    s->lab_part = s->lab ? fingerprint_of_lab(p, s->lab, f) : NULL;
    return s->lab_part && outdated_date_lab(p, c, s->lab, &s->dates, f);
}

// In what decides a late penalty, or that there is no score yet.
static bool same_attempt(const handin_facts *graded, const handin_facts *now)
{
    return text_equal(graded->submitted, now->submitted) && graded->late == now->late &&
           !now->review;
}

static bool compare(pool *p, search *s, const result *r, const char *place, outdated_cause *cause,
                    fault *f)
{
    // An instructor may have removed the files, and then the record is all there is.
    bool has_files = path_exists(gradebook_handin_path(p, place));
    bool exact = fingerprint_has_parts(r->fingerprint);
    handin now = {0};
    if ((has_files || exact) && !s->lab && !open_lab(s, f))
        return false;
    if (has_files && !handin_load(p, place, s->lab, &now, f))
        return false;
    s->report->judged_by_date += has_files && !exact;
    if (exact ? !fingerprint_is_of_lab(r->fingerprint, s->lab_part)
              : has_files && outdated_lab_changed(p, s->lab, s->dates, r, place))
        *cause = OUTDATED_LAB;
    else if (s->has_seed && r->seed != s->seed)
        *cause = OUTDATED_SEED;
    else if (has_files && (exact ? !fingerprint_is_of_files(r->fingerprint, &now.files)
                                 : outdated_files_changed(p, s->folder, s->lab, &now.files, place)))
        *cause = OUTDATED_FILES;
    else if (has_files && !same_attempt(&r->handin, &now.facts))
        *cause = OUTDATED_ATTEMPT;
    return true;
}

static void keep_id(pool *p, outdated_score *score, const char *id)
{
    text_list_add(p, &score->ids, text_copy(p, id, strlen(id)));
}

static bool look_at_record(const result *r, const char *place, void *context, fault *f)
{
    search *s = context;
    if (!s->name && (!s->wanted || lab_name_matches(s->pool, r->lab, s->wanted))) {
        s->name = text_copy(s->pool, r->lab, strlen(r->lab));
        if (!gradebook_load_seed(s->folder, s->name, &s->has_seed, &s->seed, f))
            return false;
    }
    if (!text_equal(r->lab, s->name) || !r->handin.student ||
        !text_equal(result_standing(r), "graded"))
        return true;
    pool *scratch = pool_new();
    outdated_score score = {0};
    bool ok = compare(scratch, s, r, place, &score.cause, f);
    pool_free(scratch);
    if (score.cause != OUTDATED_NOT) {
        keep_id(s->pool, &score, r->handin.student);
        for (size_t i = 0; i < r->handin.aliases.count; i++)
            keep_id(s->pool, &score, r->handin.aliases.items[i]);
        LIST_APPEND(s->pool, s->report->scores, score);
    }
    return ok;
}

bool outdated_find(pool *p, const char *folder, const char *wanted, outdated_report *report,
                   fault *f)
{
    search s = {.pool = p, .folder = folder, .wanted = wanted, .report = report};
    if (!gradebook_open_existing(folder, f))
        return false;
    // A lab's whole name spares reading the records of the others.
    return wanted && path_exists(note_path(p, folder, wanted)) &&
                   text_equal(wanted, path_base(wanted))
               ? gradebook_visit_lab(folder, wanted, look_at_record, &s, f)
               : gradebook_visit(folder, look_at_record, &s, f);
}
