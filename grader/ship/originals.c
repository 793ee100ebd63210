#include "ship/originals.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <jansson.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "base/file.h"

#define LARGEST_FILE (16 * MIB)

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
        marked_file file = {text_format(p, "%s", json_object_iter_key(at)),
                            text_format(p, "%s", digest)};
        LIST_APPEND(p, m->files, file);
    }
    return json_is_object(files);
}

static bool read_labs(pool *p, const json_t *labs, marker *m)
{
    for (size_t i = 0; i < json_array_size(labs); i++) {
        const char *name = json_string_value(json_array_get(labs, i));
        if (!name)
            return false;
        text_list_add(p, &m->labs, text_format(p, "%s", name));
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
    bool ok = format == MARKER_FORMAT && read_labs(p, json_object_get(object, "labs"), m) &&
              read_files(p, json_object_get(object, "files"), m);
    json_decref(object);
    if (format > MARKER_FORMAT)
        return fault_input(f, "%s needs a newer clkit", path);
    return ok || fault_input(f, "%s is damaged. Restore it from git, or name a new folder", path);
}

bool marker_store(pool *p, const char *folder, const marker *m, fault *f)
{
    json_t *labs = json_array();
    for (size_t i = 0; i < m->labs.count; i++)
        json_array_append_new(labs, json_string(m->labs.items[i]));
    json_t *files = json_object();
    for (size_t i = 0; i < m->files.count; i++)
        json_object_set_new(files, m->files.items[i].path, json_string(m->files.items[i].digest));
    json_t *object =
        json_pack("{s:i, s:o, s:o}", "format", MARKER_FORMAT, "labs", labs, "files", files);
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

static bool start_git(pool *p, const course *c, const char *const *words, int output, pid_t *child)
{
    text_list argv = text_split(p, "git --no-optional-locks -C", " ");
    text_list_add(p, &argv, c->root);
    for (const char *const *word = words; *word; word++)
        text_list_add(p, &argv, *word);
    text_list_add(p, &argv, NULL);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error = posix_spawnp(child, "git", &files, NULL, (char *const *)argv.items, environ);
    posix_spawn_file_actions_destroy(&files);
    return error == 0;
}

// What git prints, or no data if it fails or the course is not a repository of its own.
static bytes ask_git(pool *p, const course *c, const char *const *words)
{
    int ends[2];
    if (!path_exists(path_join(p, c->root, ".git")) || pipe2(ends, O_CLOEXEC) != 0)
        return (bytes){0};
    pid_t child = 0;
    bool started = start_git(p, c, words, ends[1], &child);
    close(ends[1]);
    memory_file answer;
    FILE *out = memory_file_open(&answer);
    char piece[4096];
    for (ssize_t size; (size = read(ends[0], piece, sizeof piece)) > 0;)
        fwrite(piece, 1, (size_t)size, out);
    close(ends[0]);
    bytes printed = memory_file_close(p, &answer);
    int status = 1;
    return started && waitpid(child, &status, 0) == child && status == 0 ? printed : (bytes){0};
}

static bytes committed(pool *p, const course *c, const char *commit, const char *path)
{
    const char *object = text_format(p, "%s:%s", commit, path);
    return ask_git(p, c, (const char *[]){"cat-file", "blob", object, NULL});
}

static bytes stored(pool *p, const char *folder, const char *path)
{
    bytes data = {0};
    fault absent = {0};
    file_read(p, path_join(p, folder, path), LARGEST_FILE, &data, &absent);
    return data;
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
        edited_file edit = {file.path, find_original(p, c, file)};
        LIST_APPEND(p, *edits, edit);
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

bool originals_find_edits(pool *p, const course *c, const char *lab_name, edited_files *edits,
                          fault *f)
{
    *edits = (edited_files){0};
    if (path_exists(path_join(p, c->root, MARKER_FILE)))
        return edits_in_handout(p, c, lab_name, edits, f);
    edits_in_checkout(p, c, lab_name, edits);
    return true;
}
