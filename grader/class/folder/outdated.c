// Finds the scores in a graded folder that are no longer for the current files, lab and seed.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "class/folder/fingerprint.h"
#include "class/folder/folder.h"

// ---- Records of an earlier clkit ----

// A fingerprint without parts can be worked out only by the program that made it. For such a
// record, the dates of the files and the points of the checks tell what has changed since.

// When the oldest and the newest of a lab's files were written, in seconds.
typedef struct {
    double oldest;
    double newest;
} lab_dates;

// A copy or a checkout gives the files of one folder new dates, in any order but this close.
#define COPY_SECONDS 2.0

// 0 for a file that is not there.
static double written_at(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return 0;
    return (double)about.st_mtim.tv_sec + (double)about.st_mtim.tv_nsec / 1e9;
}

static bool date_lab(pool *p, const course *c, const lab *l, lab_dates *dates, fault *f)
{
    text_list sources = {0};
    if (!fingerprint_lab_sources(p, l, &sources, f))
        return false;
    const char *hidden = path_join(p, course_solution_folder(p, c, l), "hidden.ini");
    if (path_exists(hidden))
        text_list_add(p, &sources, hidden);
    dates->oldest = dates->newest = written_at(l->manifest);
    for (size_t i = 0; i < sources.count; i++) {
        double date = written_at(sources.items[i]);
        dates->oldest = date < dates->oldest ? date : dates->oldest;
        dates->newest = date > dates->newest ? date : dates->newest;
    }
    return true;
}

static bool has_same_checks(const lab *l, const result *r)
{
    for (size_t i = 0; i < r->checks.count; i++) {
        const lab_check *check = lab_find_check(l, r->checks.items[i].name);
        if (!check || check->points != r->checks.items[i].max_score)
            return false;
    }
    return r->checks.count == l->checks.count;
}

static bool lab_changed(pool *p, const lab *l, lab_dates dates, const result *r, const char *place)
{
    double graded = written_at(graded_record_path(p, place));
    bool copied_since = dates.oldest >= graded && dates.newest - dates.oldest <= COPY_SECONDS;
    return !has_same_checks(l, r) || (dates.newest > graded && !copied_since);
}

// The tree for finding plagiarism holds each file as it was when a run last came to its end.
static bool was_reported(pool *p, const char *folder, const lab *l, const submission_file *file,
                         const char *place)
{
    const char *tree = text_format(p, "%s/similarity/%s/students", folder, l->name);
    const char *copy = text_format(p, "%s/%s/%s%s", tree, path_base(path_parent(p, place)),
                                   file->name, text_ends(file->name, ".c") ? "" : ".c");
    return !path_exists(tree) ||
           text_equal(file_read_text(p, copy, 3 * SUBMISSION_FILE_LIMIT, NULL), file->text);
}

static bool files_changed(pool *p, const char *folder, const lab *l, const submission *files,
                          const char *place)
{
    double graded = written_at(graded_record_path(p, place));
    LIST_EACH(const submission_file, file, *files) {
        double written = written_at(
            text_format(p, "%s/%s%s", place, file->name, file->text ? "" : PROBLEM_ENDING));
        bool may_be_newer = written == 0 || written > graded - COPY_SECONDS;
        if (written > graded + COPY_SECONDS ||
            (may_be_newer && !was_reported(p, folder, l, file, place)))
            return true;
    }
    return false;
}

// ---- All records ----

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
} outdated_search;

static const char *note_path(pool *p, const char *folder, const char *name)
{
    return text_format(p, "%s/courses/%s", folder, name);
}

bool outdated_note_course(const char *folder, const course *c, const lab *l, fault *f)
{
    LOCAL_POOL(p);
    const char *path = note_path(p, folder, l->name);
    return folder_make(path_parent(p, path), f) &&
           file_update(path, bytes_of(text_format(p, "%s\n", c->root)), true, f);
}

bool outdated_check_number(const char *folder, const course *c, const lab *l, fault *f)
{
    LOCAL_POOL(p);
    const text_list graded = folder_names(p, path_join(p, folder, "seeds"));
    for (size_t i = 0; !text_list_has(graded, l->name) && i < graded.count; i++) {
        const char *old = graded.items[i];
        if (course_is_renumbering(old, l->name) && !text_list_has(c->labs, old))
            return fault_input(f,
                               "%s has this lab as %s, so it would count twice, and without its "
                               "marks. Set CLKIT_COURSE to a copy of the course with the old "
                               "number. To start the lab afresh, move seeds/%s and students/*/%s* "
                               "out of that folder",
                               folder, old, old, old);
    }
    return true;
}

// NULL if this machine does not have it, or it no longer has the lab.
static const course *noted_course(const outdated_search *s)
{
    pool *p = s->pool;
    bytes note = file_bytes(p, note_path(p, s->folder, s->name), 8 * KIB);
    if (note.size < 2)
        return NULL;
    course *c = pool_alloc(p, sizeof *c);
    c->root = text_copy(p, note.data, note.size - 1);
    return course_list_labs(p, c->root, &c->labs, NULL) && text_list_has(c->labs, s->name) ? c
                                                                                           : NULL;
}

static bool open_lab(outdated_search *s, fault *f)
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
    return s->lab_part && date_lab(p, c, s->lab, &s->dates, f);
}

// In what decides a late penalty, or that there is no score yet.
static bool same_attempt(const handin_facts *graded, const handin_facts *now)
{
    return text_equal(graded->submitted, now->submitted) && graded->late == now->late &&
           !now->review;
}

static bool compare(pool *p, outdated_search *s, const result *r, const char *place,
                    outdated_cause *cause, fault *f)
{
    // An instructor may have removed the files, and then the record is all there is.
    bool has_files = path_exists(graded_facts_path(p, place));
    bool exact = fingerprint_has_parts(r->fingerprint);
    stored_work now = {0};
    if ((has_files || exact) && !s->lab && !open_lab(s, f))
        return false;
    if (has_files && !graded_load_work(p, place, s->lab, &now, f))
        return false;
    s->report->judged_by_date += has_files && !exact;
    if (exact ? !fingerprint_is_of_lab(r->fingerprint, s->lab_part)
              : has_files && lab_changed(p, s->lab, s->dates, r, place))
        *cause = OUTDATED_LAB;
    else if (s->has_seed && r->seed != s->seed)
        *cause = OUTDATED_SEED;
    else if (has_files && (exact ? !fingerprint_is_of_files(r->fingerprint, &now.files)
                                 : files_changed(p, s->folder, s->lab, &now.files, place)))
        *cause = OUTDATED_FILES;
    else if (has_files && !same_attempt(&r->handin, &now.facts))
        *cause = OUTDATED_ATTEMPT;
    return true;
}

static bool look_at_record(const result *r, const char *place, void *context, fault *f)
{
    outdated_search *s = context;
    if (!s->name && (!s->wanted || lab_name_matches(s->pool, r->lab, s->wanted))) {
        s->name = text_copy(s->pool, r->lab, strlen(r->lab));
        if (!graded_load_seed(s->folder, s->name, &s->has_seed, &s->seed, f))
            return false;
    }
    if (!text_equal(r->lab, s->name) || !r->handin.student || !result_is_grade(r))
        return true;
    LOCAL_POOL(scratch);
    outdated_score score = {0};
    bool ok = compare(scratch, s, r, place, &score.cause, f);
    if (score.cause != OUTDATED_NOT) {
        text_list_add(s->pool, &score.ids, text_keep(s->pool, r->handin.student));
        text_list_keep_all(s->pool, &score.ids, r->handin.aliases);
        LIST_APPEND(s->pool, s->report->scores, score);
    }
    return ok;
}

const lab *outdated_lab(pool *p, const char *folder, const char *name)
{
    outdated_report unused = {0};
    outdated_search s = {.pool = p, .folder = folder, .name = name, .report = &unused};
    open_lab(&s, NULL);
    return s.lab;
}

bool outdated_find(pool *p, const char *folder, const char *wanted, outdated_report *report,
                   fault *f)
{
    outdated_search s = {.pool = p, .folder = folder, .wanted = wanted, .report = report};
    if (!graded_open_existing(folder, f))
        return false;
    // A lab's whole name spares reading the records of the others.
    bool is_whole_name = wanted && path_exists(note_path(p, folder, wanted)) &&
                         text_equal(wanted, path_base(wanted));
    return graded_visit(folder, is_whole_name ? wanted : NULL, look_at_record, &s, f);
}
