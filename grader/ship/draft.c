#include "ship/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "course/lab.h"
#include "course/starter.h"

typedef struct {
    pool *pool;
    const char *template;
    const lab_naming *name;
    draft *files;
    fault *fault;
} drafter;

static const char *replace_all(pool *p, const char *text, const char *mark, const char *value)
{
    text_list pieces = {0};
    for (const char *found = strstr(text, mark); found; found = strstr(text, mark)) {
        text_list_add(p, &pieces, text_copy(p, text, (size_t)(found - text)));
        text = found + strlen(mark);
    }
    text_list_add(p, &pieces, text);
    return text_join(p, pieces, value);
}

static bool is_answer(const char *file)
{
    return text_equal(file, LAB_HOST_FILE) || text_equal(file, LAB_KERNEL_FILE);
}

static bool is_for_instructors(const char *file)
{
    return is_answer(file) || text_ends(file, ".patch") || text_equal(file, "hidden.ini") ||
           text_equal(file, "equivalent.ini");
}

static void add(const drafter *d, const char *side, const char *file, const char *text)
{
    draft_file made = {.path = text_format(d->pool, "%s/%s/%s", side, d->name->folder, file),
                       .text = text};
    LIST_APPEND(d->pool, *d->files, made);
}

static bool add_file(const drafter *d, const char *file)
{
    pool *p = d->pool;
    const char *path = path_join(p, d->template, file);
    const char *text = file_read_text(p, path, MIB, d->fault);
    if (!text)
        return false;
    text = replace_all(p, text, "@NUMBER@", d->name->number);
    text = replace_all(p, text, "@TITLE@", d->name->title);
    add(d, is_for_instructors(file) ? "solutions" : "labs", file, text);
    if (!is_answer(file))
        return true;
    const char *starter = starter_from_solution(p, path, text, d->fault);
    if (!starter)
        return false;
    add(d, "labs", file, starter);
    add(d, "labs", path_join(p, STARTER_FOLDER, file), starter);
    return true;
}

// `folder` is "" or ends in a slash.
static bool add_folder(const drafter *d, const char *folder)
{
    pool *p = d->pool;
    text_list names = {0};
    bool ok = folder_list(p, path_join(p, d->template, folder), &names, d->fault);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = text_format(p, "%s%s", folder, names.items[i]);
        if (names.items[i][0] == '.')
            continue;
        ok = path_is_folder(path_join(p, d->template, name)) ? add_folder(d, path_join(p, name, ""))
                                                             : add_file(d, name);
    }
    return ok;
}

bool draft_from_template(pool *p, const char *template, const lab_naming *name, draft *files,
                         fault *f)
{
    return add_folder(&(drafter){p, template, name, files, f}, "");
}

static bool cannot_make(const char *path, fault *f)
{
    bool is_machine = errno == ENOSPC || errno == EIO;
    return (is_machine ? fault_machine : fault_input)(f, "cannot make %s: %s", path,
                                                      strerror(errno));
}

// Each of these two adds what it makes to `made`.
static bool make_folders(pool *p, const char *path, text_list *made, fault *f)
{
    if (path_is_folder(path))
        return true;
    if (!make_folders(p, path_parent(p, path), made, f))
        return false;
    if (mkdir(path, 0777) != 0)
        return cannot_make(path, f);
    text_list_add(p, made, path);
    return true;
}

static bool make_file(pool *p, const char *path, const draft_file *file, text_list *made, fault *f)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->is_program ? 0777 : 0666);
    if (fd < 0)
        return cannot_make(path, f);
    text_list_add(p, made, path);
    bool written = dprintf(fd, "%s", file->text) >= 0;
    return (close(fd) == 0 && written) || cannot_make(path, f);
}

bool draft_write(pool *p, draft files, const char *root, fault *f)
{
    text_list made = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *path = path_join(p, root, files.items[i].path);
        ok = make_folders(p, path_parent(p, path), &made, f) &&
             make_file(p, path, &files.items[i], &made, f);
    }
    for (size_t i = made.count; !ok && i > 0; i--)
        remove(made.items[i - 1]);
    return ok;
}
