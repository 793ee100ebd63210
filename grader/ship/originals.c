#include "ship/originals.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <jansson.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/encoding.h"

#define LARGEST_FILE (16 * MIB)

// ---- The handout's marker ----

enum { MARKER_FORMAT = 1 };

// What a new repository on a hosting service, or a file manager, puts in a folder.
static const char *const fresh_patterns[] = {
    ".git", ".gitignore", ".gitattributes", ".DS_Store", "README*", "LICEN[CS]E*", "COPYING*"};

static bool is_fresh(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(fresh_patterns); i++)
        if (fnmatch(fresh_patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool may_start_in(pool *p, const char *folder, fault *f)
{
    text_list names = {0};
    if (path_exists(folder) && !folder_list(p, folder, &names, f))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!is_fresh(names.items[i]))
            return fault_input(f, "%s holds %s and is not a handout. Name a new or empty folder",
                               folder, names.items[i]);
    return true;
}

// A listed file may get removed, so it must lie in the handout and not in git's own folder.
static bool is_inside(pool *p, const char *path)
{
    text_list steps = text_split(p, path, "/");
    return steps.count > 0 && *path != '/' && !text_list_has(steps, "..") &&
           !text_list_has(steps, ".git");
}

static bool read_files(pool *p, json_t *files, marker *m)
{
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *digest = json_string_value(json_object_iter_value(at));
        if (!digest || !is_inside(p, json_object_iter_key(at)))
            return false;
        marked_file file = {text_keep(p, json_object_iter_key(at)), text_keep(p, digest)};
        LIST_APPEND(p, m->files, file);
    }
    return json_is_object(files);
}

static bool read_labs(pool *p, const json_t *labs, text_list *names)
{
    for (size_t i = 0; i < json_array_size(labs); i++) {
        const char *name = json_string_value(json_array_get(labs, i));
        if (!name || strchr(name, '/') || !*name || *name == '.')
            return false;
        text_list_add(p, names, text_keep(p, name));
    }
    return json_is_array(labs);
}

bool marker_load(pool *p, const char *folder, marker *m, fault *f)
{
    *m = (marker){0};
    const char *path = path_join(p, folder, MARKER_FILE);
    if (!path_exists(path))
        return may_start_in(p, folder, f);
    const char *text = file_read_text(p, path, LARGEST_FILE, f);
    if (!text)
        return false;
    json_t *object = json_loads(text, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    bool ok = format == MARKER_FORMAT && read_labs(p, json_object_get(object, "labs"), &m->labs) &&
              read_files(p, json_object_get(object, "files"), m);
    m->course = text_keep(p, json_string_value(json_object_get(object, "course")));
    m->commit = text_keep(p, json_string_value(json_object_get(object, "commit")));
    const json_t *moved = json_object_get(object, "moved");
    ok = ok && (!moved || read_labs(p, moved, &m->moved)) &&
         (!m->commit || !m->commit[strspn(m->commit, DIGITS "abcdef")]);
    json_decref(object);
    if (format > MARKER_FORMAT)
        return fault_input(f, "%s needs a newer clkit", path);
    return ok || fault_input(f, "%s is damaged. Restore it from git, or name a new folder", path);
}

static json_t *array_of(text_list names)
{
    json_t *array = json_array();
    for (size_t i = 0; i < names.count; i++)
        json_array_append_new(array, json_string(names.items[i]));
    return array;
}

bool marker_store(pool *p, const char *folder, const marker *m, fault *f)
{
    json_t *files = json_object();
    for (size_t i = 0; i < m->files.count; i++)
        json_object_set_new(files, m->files.items[i].path, json_string(m->files.items[i].digest));
    json_t *object =
        json_pack("{s:i, s:s*, s:s*, s:o, s:o}", "format", MARKER_FORMAT, "course", m->course,
                  "commit", m->commit, "labs", array_of(m->labs), "files", files);
    if (m->moved.count > 0)
        json_object_set_new(object, "moved", array_of(m->moved));
    const char *text = pool_adopt(p, json_dumps(object, JSON_INDENT(2)));
    json_decref(object);
    return file_update(path_join(p, folder, MARKER_FILE), bytes_of(text_format(p, "%s\n", text)),
                       true, f);
}

const char *marker_digest_at(const marker *m, const char *path)
{
    for (size_t i = 0; i < m->files.count; i++)
        if (text_equal(m->files.items[i].path, path))
            return m->files.items[i].digest;
    return NULL;
}

const char *marker_digest_of(pool *p, bytes data)
{
    const char *text = encoding_clean(p, data);
    return digest_hex(p, text ? bytes_of(text) : data);
}

// ---- Finding the edits ----

bool originals_matter(const char *path)
{
    static const char *const patterns[] = {
        "labs/*/lab.ini",  "labs/*/main.c", "labs/*/reference.c", "labs/*/*.h",
        "labs/*/Makefile", "common/*.[ch]", "harness/*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], path, FNM_PATHNAME) == 0)
            return true;
    return false;
}

static bool concerns(pool *p, const char *path, const char *lab_name)
{
    return originals_matter(path) &&
           (!text_starts(path, "labs/") || text_starts(path, text_format(p, "labs/%s/", lab_name)));
}

bytes ask_git(pool *p, const course *c, const char *const *words)
{
    int output = path_exists(path_join(p, c->root, ".git")) ? memfd_create("git", MFD_CLOEXEC) : -1;
    if (output < 0)
        return (bytes){0};
    text_list argv = text_split(p, "git --no-optional-locks -C", " ");
    text_list_add(p, &argv, c->root);
    for (const char *const *word = words; *word; word++)
        text_list_add(p, &argv, *word);
    text_list_add(p, &argv, NULL);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, "git", &files, NULL, (char *const *)argv.items, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&files);
    bytes printed = status == 0 ? file_bytes_at(p, output) : (bytes){0};
    close(output);
    return printed;
}

static bytes committed(pool *p, const course *c, const char *commit, const char *path)
{
    const char *object = text_format(p, "%s:%s", commit, path);
    return ask_git(p, c, (const char *[]){"cat-file", "blob", object, NULL});
}

static bytes stored(pool *p, const char *folder, const char *path)
{
    return file_bytes(p, path_join(p, folder, path), LARGEST_FILE);
}

static bool has_digest(pool *p, bytes data, const char *digest)
{
    return data.data && text_equal(marker_digest_of(p, data), digest);
}

// A handout of an earlier release has no second copy, but its history or this program's course may.
static bytes find_original(pool *p, const course *c, marked_file file)
{
    bytes data = stored(p, path_join(p, c->root, ORIGINALS_FOLDER), file.path);
    if (!has_digest(p, data, file.digest) && c->own)
        data = stored(p, c->own, file.path);
    if (has_digest(p, data, file.digest))
        return data;
    bytes log = ask_git(p, c, (const char *[]){"rev-list", "--all", "--", file.path, NULL});
    text_list commits = text_split(p, log.data ? log.data : "", "\n");
    for (size_t i = 0; i < commits.count; i++) {
        data = committed(p, c, commits.items[i], file.path);
        if (has_digest(p, data, file.digest))
            return data;
    }
    return (bytes){0};
}

static bool edits_in_handout(pool *p, const course *c, const char *lab_name, edited_files *edits,
                             fault *f)
{
    marker m = {0};
    // An empty marker only says that the folder is a student's.
    if (stored(p, c->root, MARKER_FILE).size > 0 && !marker_load(p, c->root, &m, f))
        return false;
    for (size_t i = 0; i < m.files.count; i++) {
        marked_file file = m.files.items[i];
        if (!concerns(p, file.path, lab_name) ||
            has_digest(p, stored(p, c->root, file.path), file.digest))
            continue;
        LIST_APPEND(p, *edits, ((edited_file){file.path, find_original(p, c, file)}));
    }
    return true;
}

// Without solutions it is a student's clone, whose own commits do not change the course.
static const char *course_commit(pool *p, const course *c)
{
    if (path_is_folder(path_join(p, c->root, "solutions")))
        return "HEAD";
    bytes base = ask_git(p, c, (const char *[]){"merge-base", "HEAD", "@{upstream}", NULL});
    return base.data ? text_trim(p, base.data) : "HEAD";
}

static void edits_in_checkout(pool *p, const course *c, const char *lab_name, edited_files *edits)
{
    const char *commit = course_commit(p, c);
    bytes names =
        ask_git(p, c,
                (const char *[]){"diff-index", "--name-only", "-z", commit, "--", "common",
                                 "harness", path_join(p, "labs", lab_name), NULL});
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        edited_file edit = {.path = names.data + at};
        if (concerns(p, edit.path, lab_name))
            edit.original = committed(p, c, commit, edit.path);
        if (edit.original.data &&
            !has_digest(p, stored(p, c->root, edit.path), marker_digest_of(p, edit.original)))
            LIST_APPEND(p, *edits, edit);
    }
}

// ---- A student's commands grade by the files as they were handed out, as the instructor will ----

typedef struct {
    const char *folder;
    edited_files edits;
} lab_copy;

static bool is_in_lab(const edited_file *edit)
{
    return text_starts(edit->path, "labs/");
}

static bytes read_original(pool *p, const lab_copy *copy, const char *name)
{
    for (size_t i = 0; i < copy->edits.count; i++)
        if (is_in_lab(&copy->edits.items[i]) &&
            text_equal(path_base(copy->edits.items[i].path), name))
            return copy->edits.items[i].original;
    return stored(p, copy->folder, name);
}

static bool read_original_text(pool *p, submission_file *file, void *context)
{
    bytes data = read_original(p, context, file->name);
    file->text = data.data ? encoding_clean(p, data) : NULL;
    return file->text != NULL;
}

static bool is_handout(pool *p, const course *c)
{
    return path_exists(path_join(p, c->root, MARKER_FILE));
}

bool originals_find_edits(pool *p, const course *c, const char *lab_name, edited_files *edits,
                          fault *f)
{
    lab_copy copy = {.folder = text_format(p, "%s/labs/%s", c->root, lab_name)};
    if (!is_handout(p, c))
        edits_in_checkout(p, c, lab_name, &copy.edits);
    else if (!edits_in_handout(p, c, lab_name, &copy.edits, f))
        return false;
    *edits = (edited_files){0};
    // Git cannot tell a student's committed header from a given one.
    const text_list editable = folder_names(p, path_join(p, copy.folder, STARTER_FOLDER));
    text_list headers = headers_given(p, editable, read_original_text, &copy);
    LIST_EACH(const edited_file, edit, copy.edits)
        if (!is_in_lab(edit) || (!text_list_has(editable, path_base(edit->path)) &&
                                 (is_handout(p, c) || !text_ends(edit->path, ".h") ||
                                  text_list_has(headers, path_base(edit->path)))))
            LIST_APPEND(p, *edits, *edit);
    return true;
}

static const char *describe(pool *p, const course *c, const lab *l, edited_files edits,
                            const char *effect)
{
    text_list paths = {0};
    for (size_t i = 0; i < edits.count; i++)
        text_list_add(p, &paths, encoding_one_line(p, edits.items[i].path, KIB));
    text_list_sort(paths);
    return text_format(
        p, "%s: edited, but given by the course. %s. To restore: clkit reset %s --given%s",
        text_join(p, paths, ", "), effect, lab_number(p, l),
        is_handout(p, c) ? ""
                         : ". If the course is yours, commit the change, or check "
                           "an answer in another folder with --from");
}

// The helper and the harness are compiled into the probes, so an edit there cannot be left out.
static bool can_leave_out(const course *c, const edited_file *edit)
{
    if (is_in_lab(edit))
        return edit->original.data || text_ends(edit->path, "/Makefile");
    return !text_equal(c->root, c->own) ||
           !(text_ends(edit->path, ".c") || text_ends(edit->path, ".h"));
}

// The probes keep an edit to the helper until they are built again.
static bool probes_are_current(pool *p, const course *c, fault *f)
{
    if (!text_equal(c->root, c->own) || !is_handout(p, c))
        return true;
    text_list names = folder_names(p, c->probes);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = path_join(p, text_starts(name, "ocl") ? "common" : "harness", name);
        if (text_ends(name, ".h") &&
            !text_equal(file_read_text(p, path_join(p, c->probes, name), LARGEST_FILE, NULL),
                        file_read_text(p, path_join(p, c->root, path), LARGEST_FILE, NULL)))
            return fault_input(f, "the grader was built with another %s. Run make in %s", path,
                               c->root);
    }
    return true;
}

static bool warn(pool *p, const course *c, const lab *l, edited_files edits, const char **warning,
                 fault *f)
{
    *warning = NULL;
    for (size_t i = 0; i < edits.count; i++)
        if (!can_leave_out(c, &edits.items[i]))
            return fault_input(
                f, "%s",
                describe(p, c, l, edits,
                         "A score could differ from your instructor's, so there is none"));
    if (edits.count > 0)
        *warning = describe(p, c, l, edits, "Grading ignores the edit, as your instructor will");
    return probes_are_current(p, c, f);
}

bool originals_check(pool *p, const course *c, const lab *l, const char **warning, fault *f)
{
    edited_files edits = {0};
    return originals_find_edits(p, c, l->name, &edits, f) && warn(p, c, l, edits, warning, f);
}

// The host's build is offered every header in the lab's folder.
static bool has_other_headers(pool *p, const lab *l, text_list known)
{
    text_list names = folder_names(p, l->folder);
    for (size_t i = 0; i < names.count; i++)
        if (text_ends(names.items[i], ".h") && !text_list_has(known, names.items[i]) &&
            !text_list_has(l->files, names.items[i]))
            return true;
    return false;
}

static const lab *copy_lab(pool *p, const lab *l, const lab_copy *copy, text_list names, fault *f)
{
    static const char *const parts[] = {"lab.ini", "main.c", "reference.c"};
    const char *parent = folder_temporary(p, f);
    const char *folder = parent ? path_join(p, parent, l->name) : NULL;
    bool ok = folder && folder_make(path_join(p, folder, STARTER_FOLDER), f);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_list_add(p, &names, parts[i]);
    for (size_t i = 0; i < l->files.count; i++)
        text_list_add(p, &names, path_join(p, STARTER_FOLDER, l->files.items[i]));
    for (size_t i = 0; ok && i < names.count; i++) {
        bytes data = read_original(p, copy, names.items[i]);
        ok = !data.data || file_write(path_join(p, folder, names.items[i]), data, f);
    }
    return ok ? lab_load(p, folder, f) : NULL;
}

const lab *originals_lab(pool *p, const course *c, const lab *l, const char *from,
                         const char **warning, fault *f)
{
    *warning = NULL;
    // Outside a handout, whoever grades another folder is trying the lab as it stands.
    if (from && !is_handout(p, c) && !text_equal(path_real(p, from), path_real(p, l->folder)))
        return l;
    lab_copy copy = {.folder = l->folder};
    if (!originals_find_edits(p, c, l->name, &copy.edits, f) ||
        !warn(p, c, l, copy.edits, warning, f))
        return NULL;
    text_list headers = headers_given(p, l->files, read_original_text, &copy);
    return *warning || has_other_headers(p, l, headers) ? copy_lab(p, l, &copy, headers, f) : l;
}

bool read_own_files(pool *p, const lab *l, const char *folder, submission *files, fault *f)
{
    submission all = {0};
    *files = (submission){0};
    if (!submission_read(p, folder, l->files, LINKS_FOLLOWED, &all, f))
        return false;
    text_list headers = {0};
    if (all.count > l->files.count)
        headers = headers_given(p, l->files, read_original_text, &(lab_copy){.folder = l->folder});
    for (size_t i = 0; i < all.count; i++)
        if (!text_list_has(headers, all.items[i].name))
            LIST_APPEND(p, *files, all.items[i]);
    return true;
}
