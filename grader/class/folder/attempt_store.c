// Reads and writes the files of an attempt, and the list of a student's attempts.
#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

#include "class/folder/attempts.h"

// ---- The files ----

#define FILE_LIMIT (64 * MIB)

attempt_files attempt_files_of(pool *p, const submission *files)
{
    attempt_files all = {0};
    LIST_EACH(const submission_file, given, *files) {
        attempt_file file = {given->text ? given->name
                                         : text_format(p, "%s" PROBLEM_ENDING, given->name),
                             bytes_of(given->text ? given->text : given->problem)};
        LIST_APPEND(p, all, file);
    }
    return all;
}

static bool list_files(pool *p, const char *top, const char *within, text_list *found, fault *f)
{
    text_list names = {0};
    bool ok = folder_list(p, path_join(p, top, within), &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = text_format(p, "%s%s", within, names.items[i]);
        const char *path = path_join(p, top, name);
        struct stat status;
        if (names.items[i][0] == '.' || text_equal(path, graded_facts_path(p, top)))
            continue;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            ok = list_files(p, top, text_format(p, "%s/", name), found, f);
        else if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            text_list_add(p, found, name);
    }
    return ok;
}

bool attempt_files_read(pool *p, const char *folder, attempt_files *files, fault *f)
{
    *files = (attempt_files){0};
    text_list names = {0};
    bool ok = !path_exists(folder) || list_files(p, folder, "", &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        attempt_file file = {.name = names.items[i]};
        ok = file_read(p, path_join(p, folder, file.name), FILE_LIMIT, &file.contents, f);
        LIST_APPEND(p, *files, file);
    }
    return ok;
}

static const attempt_file *find(attempt_files files, const char *name)
{
    for (size_t i = 0; i < files.count; i++)
        if (text_equal(files.items[i].name, name))
            return &files.items[i];
    return NULL;
}

bool attempt_files_write(const char *folder, attempt_files files, fault *f)
{
    LOCAL_POOL(p);
    text_list present = {0};
    bool ok = folder_make(folder, f) && list_files(p, folder, "", &present, f);
    for (size_t i = 0; ok && i < present.count; i++) {
        const char *path = path_join(p, folder, present.items[i]);
        if (!find(files, present.items[i]) && remove(path) != 0 && errno != ENOENT)
            ok = fault_machine(f, "cannot remove %s: %s", path, strerror(errno));
    }
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *path = path_join(p, folder, files.items[i].name);
        ok = (!strchr(files.items[i].name, '/') || folder_make(path_parent(p, path), f)) &&
             file_update(path, files.items[i].contents, true, f);
    }
    return ok;
}

bool attempt_files_have(attempt_files files, const attempt_file *wanted)
{
    const attempt_file *file = find(files, wanted->name);
    return file && bytes_equal(file->contents, wanted->contents);
}

bool attempt_files_equal(attempt_files a, attempt_files b)
{
    bool equal = a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++)
        equal = attempt_files_have(b, &a.items[i]);
    return equal;
}

// ---- The list ----

static const char *log_path(pool *p, const char *place)
{
    return path_join(p, graded_attempts_path(p, place), "list.json");
}

attempt *attempt_at(const attempt_log *log, unsigned number)
{
    return &log->all.items[number - 1];
}

unsigned attempt_origin(const attempt_log *log, unsigned number)
{
    unsigned mended = attempt_at(log, number)->mend_of;
    return mended ? mended : number;
}

const char *attempt_place(pool *p, const char *place, unsigned number)
{
    return text_format(p, "%s/%u", graded_attempts_path(p, place), number);
}

static const char *get_text(pool *p, const json_t *object, const char *key)
{
    return text_keep(p, json_string_value(json_object_get(object, key)));
}

static bool get_number(const json_t *object, const char *key, size_t highest, unsigned *number)
{
    const json_t *value = json_object_get(object, key);
    *number = (unsigned)json_integer_value(value);
    return json_is_integer(value) && (size_t)json_integer_value(value) <= highest;
}

static bool get_log(pool *p, const json_t *object, attempt_log *log)
{
    const json_t *all = json_object_get(object, "attempts");
    size_t count = json_array_size(all);
    bool ok = get_number(object, "latest", count, &log->latest) && log->latest > 0 &&
              get_number(object, "counts", count, &log->counts) && log->counts > 0 &&
              get_number(object, "shown", count, &log->shown);
    for (size_t i = 0; ok && i < count; i++) {
        const json_t *item = json_array_get(all, i);
        attempt a = {.id = get_text(p, item, "id"),
                     .order = get_text(p, item, "order"),
                     .digest = get_text(p, item, "digest"),
                     .doubt = get_text(p, item, "doubt"),
                     .inherited = json_is_true(json_object_get(item, "inherited")),
                     .reviewed = json_is_true(json_object_get(item, "reviewed"))};
        ok = a.digest && get_number(item, "mend_of", count, &a.mend_of);
        LIST_APPEND(p, log->all, a);
    }
    return ok;
}

bool attempt_log_load(pool *p, const char *place, attempt_log *log, fault *f)
{
    *log = (attempt_log){0};
    const char *path = log_path(p, place);
    // A first attempt is written before its list. A new list must not bury any other.
    if (!path_exists(path))
        return !path_exists(attempt_place(p, place, 2)) ||
               fault_input(f, "%s is missing; restore it, or move its folder away", path);
    const char *text = file_read_text(p, path, 16 * MIB, f);
    if (!text)
        return false;
    json_t *object = json_loads(text, 0, NULL);
    bool ok = get_log(p, object, log);
    json_decref(object);
    return ok || fault_input(f, "%s is damaged; restore it, or move its folder away", path);
}

bool attempt_log_store(const char *place, const attempt_log *log, fault *f)
{
    json_t *all = json_array();
    for (size_t i = 0; i < log->all.count; i++) {
        const attempt *a = &log->all.items[i];
        json_array_append_new(all, json_pack("{s:s*, s:s*, s:s, s:s*, s:i, s:b, s:b}", "id", a->id,
                                             "order", a->order, "digest", a->digest, "doubt",
                                             a->doubt, "mend_of", (int)a->mend_of, "inherited",
                                             a->inherited, "reviewed", a->reviewed));
    }
    json_t *object = json_pack("{s:i, s:i, s:i, s:o}", "latest", (int)log->latest, "counts",
                               (int)log->counts, "shown", (int)log->shown, "attempts", all);
    LOCAL_POOL(p);
    return file_update(log_path(p, place), bytes_of(result_value_text(p, object)), true, f);
}
