// clkit reset: puts a lab's starter and given files back, once the student's work is safe in a copy.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "result/progress.h"

#define LARGEST_FILE (256 * MIB)

typedef struct {
    const char *name;
    bytes starter;
    bytes work; // without data if the file is missing
} lab_file;

typedef LIST_OF(lab_file) lab_files;

static bool read_files(pool *p, const lab *l, lab_files *files, fault *f)
{
    for (size_t i = 0; i < l->files.count; i++) {
        lab_file file = {.name = l->files.items[i]};
        const char *starter = text_format(p, "%s/" STARTER_FOLDER "/%s", l->folder, file.name);
        const char *work = path_join(p, l->folder, file.name);
        if (!file_read(p, starter, LARGEST_FILE, &file.starter, f) ||
            (path_exists(work) && !file_read(p, work, LARGEST_FILE, &file.work, f)))
            return false;
        LIST_APPEND(p, *files, file);
    }
    return true;
}

static bool is_untouched(lab_files files)
{
    LIST_EACH(const lab_file, file, files)
        if (!bytes_equal(file->work, file->starter))
            return false;
    return true;
}

// mkdir fails on a name that is taken, so no earlier copy is ever written over.
static const char *new_copy_folder(pool *p, const course *c, const char *lab_name, fault *f)
{
    const char *parent = text_format(p, "%s/" PROGRESS_FOLDER "/copies", c->root);
    if (!folder_make(parent, f))
        return NULL;
    for (unsigned number = 1;; number++) {
        const char *folder = text_format(p, "%s/%s.%u", parent, lab_name, number);
        if (mkdir(folder, 0777) == 0)
            return folder;
        if (errno != EEXIST) {
            fault_input(f, "cannot make the folder %s: %s", folder, strerror(errno));
            return NULL;
        }
    }
}

typedef struct {
    pool *pool;
    const course *course;
    const char *lab_name;
    const char *copies; // made when the first file is kept
} resetting;

static bool keep(resetting *r, const char *name, bytes contents, fault *f)
{
    pool *p = r->pool;
    if (!r->copies) {
        r->copies = new_copy_folder(p, r->course, r->lab_name, f);
        if (!r->copies)
            return false;
        printf("Your work is kept in %s\n", r->copies);
    }
    const char *path = path_join(p, r->copies, name);
    return folder_make(path_parent(p, path), f) && file_store(path, contents, f);
}

static bool restore_file(resetting *r, const edited_file *edit, fault *f)
{
    pool *p = r->pool;
    if (!edit->original.data)
        return fault_input(f,
                           "%s was edited, and this handout holds no copy of the original. Take "
                           "it from the repository that your instructor gave you",
                           edit->path);
    const char *path = path_join(p, r->course->root, edit->path);
    const bool is_in_lab = text_starts(edit->path, "labs/");
    bytes edited = {0};
    struct stat before = {0};
    if (stat(path, &before) == 0 && !(file_read(p, path, LARGEST_FILE, &edited, f) &&
                                      keep(r, is_in_lab ? path_base(path) : edit->path, edited, f)))
        return false;
    if (!file_store(path, edit->original, f))
        return false;
    if (before.st_mode & S_IXUSR)
        chmod(path, before.st_mode);
    printf("Restored %s.%s\n", edit->path,
           is_in_lab ? "" : " Run make in the course's folder to build with it.");
    return true;
}

static bool restore_given(resetting *r, bool tells_of_none, fault *f)
{
    edited_files edits = {0};
    bool ok = originals_find_edits(r->pool, r->course, r->lab_name, &edits, f);
    if (ok && edits.count == 0 && tells_of_none)
        printf("No given file of %s is known to be edited.\n", r->lab_name);
    for (size_t i = 0; ok && i < edits.count; i++)
        ok = restore_file(r, &edits.items[i], f);
    return ok;
}

// The student's headers are copied with the rest, and also stay where they are.
static bool keep_work(resetting *r, const lab *l, lab_files files, fault *f)
{
    submission work = {0};
    bool ok = read_own_files(r->pool, l, l->folder, &work, f);
    for (size_t i = 0; ok && i < files.count; i++)
        ok = !files.items[i].work.data || keep(r, files.items[i].name, files.items[i].work, f);
    for (size_t i = files.count; ok && i < work.count; i++)
        ok = !work.items[i].text || keep(r, work.items[i].name, bytes_of(work.items[i].text), f);
    return ok;
}

static bool restore_starter(resetting *r, fault *f)
{
    pool *p = r->pool;
    const lab *l = lab_load(p, text_format(p, "%s/labs/%s", r->course->root, r->lab_name), f);
    lab_files files = {0};
    if (!l || !read_files(p, l, &files, f))
        return false;
    if (is_untouched(files)) {
        printf("%s is at its starter already.\n", l->name);
        return true;
    }
    if (!keep_work(r, l, files, f))
        return false;
    for (size_t i = 0; i < files.count; i++)
        if (!file_store(path_join(p, l->folder, files.items[i].name), files.items[i].starter, f))
            return false;
    printf("%s is back at its starter: %s.\n", l->name, text_join(p, l->files, ", "));
    return true;
}

// Its lab.ini may be the file that is broken or missing.
static const char *find_lab(pool *p, const course *c, const char *name, fault *f)
{
    const lab *l = course_load_lab(p, c, name, f);
    if (l)
        return l->name;
    text_list steps = text_split(p, name, "/");
    text_list folders = folder_names(p, path_join(p, c->root, "labs"));
    text_list matches = {0};
    for (size_t i = 0; steps.count > 0 && i < folders.count; i++)
        if (lab_name_matches(p, folders.items[i], steps.items[steps.count - 1]))
            text_list_add(p, &matches, folders.items[i]);
    return matches.count == 1 ? matches.items[0] : NULL;
}

static exit_status run_reset(cli_call *call)
{
    fault *f = &call->fault;
    const char *name = cli_operand(call, 0);
    const bool given_only = cli_value(call, "given") != NULL;
    if (!name) {
        fault_input(f, "name the lab to reset; 'clkit list' shows them");
        return cli_fail(call);
    }
    resetting r = {.pool = call->pool,
                   .course = work_recover(call->pool, course_open_to_change(call->pool, f))};
    r.lab_name = r.course ? find_lab(r.pool, r.course, name, f) : NULL;
    return r.lab_name && restore_given(&r, given_only, f) && (given_only || restore_starter(&r, f))
               ? EXIT_OK
               : cli_fail(call);
}

static const cli_option options[] = {
    {"given", NULL, "restore only the course's files, such as host.h, and leave your work alone"},
    {0},
};

const cli_command reset_command = {
    "reset", "LAB", 1, "Start a lab again, keeping a copy of your work", options, run_reset};
