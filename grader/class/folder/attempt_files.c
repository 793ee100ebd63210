#include "class/folder/attempt_files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "class/folder/gradebook.h"
#include "class/folder/handin.h"

#define FILE_LIMIT (64 * MIB)

attempt_files attempt_files_of(pool *p, const submission *files)
{
    attempt_files all = {0};
    for (size_t i = 0; i < files->count; i++) {
        const submission_file *given = &files->items[i];
        attempt_file file = {given->text ? given->name
                                         : text_format(p, "%s" HANDIN_PROBLEM, given->name),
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
        if (names.items[i][0] == '.' || text_equal(path, gradebook_handin_path(p, top)))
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
    pool *p = pool_new();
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
    pool_free(p);
    return ok;
}

bool attempt_files_have(attempt_files files, const attempt_file *wanted)
{
    const attempt_file *file = find(files, wanted->name);
    return file && file->contents.size == wanted->contents.size &&
           memcmp(file->contents.data, wanted->contents.data, wanted->contents.size) == 0;
}

bool attempt_files_equal(attempt_files a, attempt_files b)
{
    bool equal = a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++)
        equal = attempt_files_have(b, &a.items[i]);
    return equal;
}
