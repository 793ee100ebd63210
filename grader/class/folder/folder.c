// Makes, locks and walks a graded folder, and reads what it holds for one student.
#include "class/folder/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/digest.h"
#include "course/project.h"

// ---- Keeping it from other users and from git ----

#define ALL_MODE_BITS ((mode_t)07777)

static const char *const private_names[] = {"students", "seeds",      "similarity", "slurm",
                                            "courses",  "gradebooks", "grades.csv", "index.html"};

// A new folder is its maker's alone, unless it lies in one that is set up for a group to work in.
static bool make_folder(pool *p, const char *folder, fault *f)
{
    char *path = text_keep(p, folder);
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
        path[end - 1] = '\0';
    const char *parent = path_parent(p, path);
    if (!folder_make(parent, f))
        return false;
    struct stat above = {0};
    bool for_group =
        (stat(parent, &above) == 0 && (above.st_mode & S_ISGID) && (above.st_mode & S_IWGRP)) ||
        getxattr(parent, "system.posix_acl_default", NULL, 0) > 0;
    mode_t usual = umask(0);
    int made = mkdir(path, for_group ? S_IRWXU | S_IRWXG : S_IRWXU);
    umask(usual);
    return made == 0 || folder_make(folder, f);
}

// What a usual umask leaves to the group shows no wish to share, and the group may be everyone.
static mode_t allowed_to_group(const char *folder, const struct stat *status)
{
    bool on_purpose = (status->st_mode & S_ISGID) || !(status->st_mode & S_IRWXO) ||
                      (status->st_uid == geteuid() && status->st_gid != getegid()) ||
                      getxattr(folder, "system.posix_acl_access", NULL, 0) > 0;
    return on_purpose ? status->st_mode & S_IRWXG : 0;
}

// Only its owner can, and a file system may have no modes.
static void tighten(const char *path, mode_t barred)
{
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & barred) &&
        chmod(path, status.st_mode & ALL_MODE_BITS & ~barred) != 0)
        fprintf(stderr, "clkit: other users may be able to read %s: %s\n", path, strerror(errno));
}

// A folder that is a repository, or that has rules of its own, holds more than grades.
static bool ignore_in_git(pool *p, const char *folder, fault *f)
{
    const char *path = path_join(p, folder, ".gitignore");
    if (!path_exists(path) && !path_exists(path_join(p, folder, ".git")))
        return file_store(path, bytes_of("*\n"), f);
    const char *text = path_exists(path) ? file_read_text(p, path, MIB, f) : "";
    if (!text)
        return false;
    text_list rules = text_lines(p, text);
    if (text_list_has(rules, "*"))
        return true;
    // An earlier clkit added its names before there was this one.
    if (text_list_has(rules, "/seeds"))
        return text_list_has(rules, "/gradebooks") ||
               file_store(path, bytes_of(text_format(p, "%s\n/gradebooks\n", text)), f);
    for (size_t i = 0; i < COUNT_OF(private_names); i++)
        text = text_format(p, "%s\n/%s", text, private_names[i]);
    return file_store(path, bytes_of(text_format(p, "%s\n/policy.csv\n", text)), f);
}

static bool make_private(const char *folder, fault *f)
{
    LOCAL_POOL(p);
    struct stat status;
    bool ok = (path_is_folder(folder) || make_folder(p, folder, f)) &&
              (stat(folder, &status) == 0 ||
               fault_machine(f, "cannot look at %s: %s", folder, strerror(errno)));
    if (ok) {
        mode_t barred = (S_IRWXG | S_IRWXO) & ~allowed_to_group(folder, &status);
        umask(barred);
        // A sticky folder, such as /tmp, is everyone's.
        if (!(status.st_mode & S_ISVTX))
            tighten(folder, barred);
        for (size_t i = 0; i < COUNT_OF(private_names); i++)
            tighten(path_join(p, folder, private_names[i]), barred);
    }
    return ok && ignore_in_git(p, folder, f);
}

// ---- Opening it ----

static bool check_format(const char *marker, fault *f)
{
    json_t *object = json_load_file(marker, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    json_decref(object);
    if (format > GRADED_FORMAT)
        return fault_input(f, "%s has format %lld, which needs a newer clkit", marker, format);
    return format >= 1 || fault_input(f, "%s is damaged: it gives no format", marker);
}

static bool start_folder(pool *p, const char *folder, const char *marker, fault *f)
{
    static const char *const own_names[] = {"grades.csv", "index.html", "similarity", "students"};
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        // Another run may have begun the folder since the marker was looked for.
        if (path_exists(path_join(p, folder, own_names[i])) && !path_exists(marker))
            return fault_input(f, "%s holds '%s', which clkit did not write; choose another folder",
                               folder, own_names[i]);
    return make_private(folder, f) &&
           file_store(marker, bytes_of(text_format(p, "{\"format\": %d}\n", GRADED_FORMAT)), f);
}

bool graded_open(const char *folder, fault *f)
{
    LOCAL_POOL(p);
    const char *marker = path_join(p, folder, "clkit.json");
    bool ok = path_exists(marker) ? check_format(marker, f) && make_private(folder, f)
                                  : start_folder(p, folder, marker, f);
    return ok && folder_make(path_join(p, folder, "students"), f);
}

bool graded_open_existing(const char *folder, fault *f)
{
    LOCAL_POOL(p);
    const char *marker = path_join(p, folder, "clkit.json");
    return path_exists(marker)
               ? check_format(marker, f)
               : fault_input(f, "%s is not a folder that 'clkit grade' wrote", folder);
}

bool graded_lock(const char *folder, int *lock, fault *f)
{
    if (*lock >= 0)
        return true;
    if (!graded_open(folder, f))
        return false;
    LOCAL_POOL(p);
    *lock = open(path_join(p, folder, ".lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return fault_machine(f, "cannot write in %s: %s", folder, strerror(errno));
    // Some cluster file systems have no locks. Whole files and renames still keep records sound.
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fputs("clkit: waiting for another run that is using this folder\n", stderr);
        while (flock(*lock, LOCK_EX) != 0 && errno == EINTR)
            continue;
    }
    return true;
}

bool graded_load_seed(const char *folder, const char *lab_name, bool *found, uint64_t *seed,
                      fault *f)
{
    LOCAL_POOL(p);
    const char *path = text_format(p, "%s/seeds/%s", folder, lab_name);
    *found = path_exists(path);
    const char *text = *found ? file_read_text(p, path, KIB, f) : NULL;
    return !*found ||
           (text && text_to_number(text_trim(p, text), seed) && *seed <= RESULT_LARGEST_SEED) ||
           fault_input(f, "%s should hold a seed; give it again with --seed", path);
}

bool graded_store_seed(const char *folder, const char *lab_name, uint64_t seed, fault *f)
{
    LOCAL_POOL(p);
    const char *path = text_format(p, "%s/seeds/%s", folder, lab_name);
    return folder_make(path_parent(p, path), f) &&
           file_update(path, bytes_of(text_format(p, "%" PRIu64 "\n", seed)), true, f);
}

// ---- The places of students ----

static const char *folder_name(pool *p, const char *student)
{
    text_list pieces = {0};
    for (const unsigned char *c = (const unsigned char *)student; *c; c++) {
        bool unsafe = *c < ' ' || *c == '/' || *c == '%' || (*c == '.' && pieces.count == 0);
        text_list_add(p, &pieces, unsafe ? text_format(p, "%%%02X", *c) : text_format(p, "%c", *c));
    }
    const char *name = text_join(p, pieces, "");
    return strlen(name) <= NAME_MAX ? name : digest_hex(p, bytes_of(student));
}

const char *graded_place(pool *p, const char *folder, const char *student, const char *lab_name)
{
    return text_format(p, "%s/%s/%s", path_join(p, folder, "students"), folder_name(p, student),
                       lab_name);
}

const char *graded_record_path(pool *p, const char *place)
{
    return text_format(p, "%s.json", place);
}

const char *graded_facts_path(pool *p, const char *place)
{
    return path_join(p, place, "handin.json");
}

const char *graded_attempts_path(pool *p, const char *place)
{
    return text_format(p, "%s.attempts", place);
}

bool graded_places(pool *p, const char *folder, const char *lab_name, text_list *places, fault *f)
{
    const char *students = path_join(p, folder, "students");
    text_list names = {0};
    bool ok = folder_list(p, students, &names, f);
    for (size_t i = 0; i < names.count; i++) {
        const char *place = text_format(p, "%s/%s/%s", students, names.items[i], lab_name);
        if (path_exists(graded_facts_path(p, place)))
            text_list_add(p, places, place);
    }
    return ok;
}

// The record that an entry of a student's folder stands for, or NULL.
static const char *record_of(pool *p, const char *path, const char **place)
{
    if (text_ends(path, ".json") && path_base(path)[0] != '.') {
        *place = text_copy(p, path, strlen(path) - strlen(".json"));
        return path;
    }
    *place = path;
    const char *handin = graded_facts_path(p, path);
    return path_exists(handin) && !path_exists(graded_record_path(p, path)) ? handin : NULL;
}

static bool visit_student(const char *folder, const char *lab_name, graded_visitor *visit,
                          void *context, fault *f)
{
    LOCAL_POOL(p);
    text_list names = {0};
    bool ok = !path_is_folder(folder) || folder_list(p, folder, &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *place = NULL;
        const char *path = record_of(p, path_join(p, folder, names.items[i]), &place);
        path = !lab_name || text_equal(path_base(place), lab_name) ? path : NULL;
        const result *r = path ? result_load(p, path, f) : NULL;
        ok = !path || (r && visit(r, place, context, f));
    }
    return ok;
}

bool graded_visit(const char *folder, const char *lab_name, graded_visitor *visit, void *context,
                  fault *f)
{
    LOCAL_POOL(p);
    const char *students = path_join(p, folder, "students");
    text_list names = {0};
    bool ok = folder_list(p, students, &names, f);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = visit_student(path_join(p, students, names.items[i]), lab_name, visit, context, f);
    return ok;
}

// ---- A student's files ----

#define NOT_GRADED_YET "It has not been graded yet."

result graded_blank_result(pool *p, const lab *l, check_status status, const char *reason)
{
    result r = {.lab = l->name, .title = l->title};
    for (size_t i = 0; i < l->checks.count; i++) {
        check_result check = {.name = l->checks.items[i].name,
                              .status = status,
                              .max_score = l->checks.items[i].points,
                              .reason = reason};
        LIST_APPEND(p, r.checks, check);
    }
    return r;
}

bool graded_store_facts(const char *place, const lab *l, const handin_facts *facts, fault *f)
{
    LOCAL_POOL(p);
    result r = graded_blank_result(p, l, STATUS_SKIP, NULL);
    r.incomplete = NOT_GRADED_YET;
    r.handin = *facts;
    return result_store(&r, graded_facts_path(p, place), f);
}

bool graded_load_facts(pool *p, const char *place, handin_facts *facts, fault *f)
{
    const result *r = result_load(p, graded_facts_path(p, place), f);
    if (r)
        *facts = r->handin;
    return r != NULL;
}

static bool load_file(pool *p, submission_file *file, void *context)
{
    const char *path = path_join(p, *(const char **)context, file->name);
    // Cleaning can lengthen a file: one byte of Windows-1252 may become three of UTF-8.
    file->text = file_read_text(p, path, 3 * SUBMISSION_FILE_LIMIT, NULL);
    if (!file->text)
        file->problem = file_read_text(p, text_format(p, "%s" PROBLEM_ENDING, path), MIB, NULL);
    return file->text || file->problem;
}

static submission load_project(pool *p, const char *place)
{
    submission_file makefile = {.name = PROJECT_MAKEFILE};
    if (!load_file(p, &makefile, (void *)&place))
        makefile.problem = "The submission has no " PROJECT_MAKEFILE ".";
    submission files = project_begin(p, makefile);
    project_add_folder(p, &files, place, load_file, (void *)&place);
    return files;
}

submission graded_load_files(pool *p, const char *place, const lab *l)
{
    if (lab_is_project(l))
        return load_project(p, place);
    submission files = {0};
    for (size_t i = 0; i < l->files.count; i++) {
        submission_file file = {.name = l->files.items[i]};
        if (!load_file(p, &file, (void *)&place))
            file.problem = text_format(p, "The submission has no %s.", file.name);
        LIST_APPEND(p, files, file);
    }
    submission_add_headers(p, &files, load_file, (void *)&place);
    return files;
}

bool graded_load_work(pool *p, const char *place, const lab *l, stored_work *work, fault *f)
{
    work->files = graded_load_files(p, place, l);
    return graded_load_facts(p, place, &work->facts, f);
}

// ---- Scores that a regrade lowers ----

static const char *earlier_grade_path(pool *p, const char *place)
{
    return path_join(p, graded_attempts_path(p, place), "before.json");
}

static const result *load_grade(pool *p, const char *path)
{
    const result *r = result_load(p, path, NULL);
    return r && result_is_grade(r) ? r : NULL;
}

// By shares, since the lab's points may have changed.
static bool is_lower(const result *a, const result *b)
{
    return (uint64_t)result_score(a) * result_max_score(b) <
           (uint64_t)result_score(b) * result_max_score(a);
}

bool graded_remember_score(const char *place, fault *f)
{
    LOCAL_POOL(p);
    const result *r = load_grade(p, graded_record_path(p, place));
    const result *noted = load_grade(p, earlier_grade_path(p, place));
    return !r || (noted && !is_lower(noted, r)) || result_store(r, earlier_grade_path(p, place), f);
}

const char *graded_describe_lower_score(pool *p, const char *place, const result *r)
{
    const result *before = load_grade(p, earlier_grade_path(p, place));
    if (!before)
        return NULL;
    const char *was = text_format(p, "%u/%u", result_score(before), result_max_score(before));
    if (!result_is_grade(r))
        return text_format(p, "had %s, and now has no score (%s)", was, result_standing(r));
    return is_lower(r, before)
               ? text_format(p, "fell from %s to %u/%u", was, result_score(r), result_max_score(r))
               : NULL;
}

void graded_forget_score(const char *place)
{
    LOCAL_POOL(p);
    remove(earlier_grade_path(p, place));
}
