#include "ship/delivery.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "ship/handout.h"
#include "ship/marker.h"
#include "ship/originals.h"

#define LARGEST_FILE (16 * MIB)
#define COPIES_FOLDER ".clkit/copies"

typedef struct {
    pool *pool;
    const char *folder;
    contents files;
    text_list refreshed_labs;
    marker before;
    marker after;
    const char *copies; // where this run keeps the edits that it replaces, once there is one
    delivery *done;
} courier;

// What is at a path of the handout now.
typedef struct {
    bool exists;
    bytes data;
    const char *digest; // NULL for anything but a readable, regular file
} occupant;

static occupant occupant_at(const courier *c, const char *path)
{
    struct stat status;
    occupant found = {.exists = lstat(path_join(c->pool, c->folder, path), &status) == 0};
    fault unreadable = {0};
    if (file_read_beneath(c->pool, c->folder, path, LARGEST_FILE, &found.data, &unreadable))
        found.digest = marker_digest_of(c->pool, found.data);
    return found;
}

static void note(const courier *c, const char *sentence)
{
    text_list_add(c->pool, &c->done->notes, sentence);
}

static void mark(courier *c, const char *path, const char *digest)
{
    marked_file file = {path, digest};
    if (digest)
        LIST_APPEND(c->pool, c->after.files, file);
}

// Through a link to a folder, a write would land outside the handout.
static bool is_reachable(const courier *c, const char *path, fault *f)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *step = text_copy(c->pool, path, (size_t)(slash - path));
        step = path_join(c->pool, c->folder, step);
        struct stat status;
        if (lstat(step, &status) == 0 && !S_ISDIR(status.st_mode))
            return fault_input(f, "%s must be a folder, and not a file or a link to one", step);
    }
    return true;
}

static bool put(const courier *c, const char *path, bytes data, fault *f)
{
    const char *target = path_join(c->pool, c->folder, path);
    return is_reachable(c, path, f) && folder_make(path_parent(c->pool, target), f) &&
           file_write(target, data, f);
}

// Whoever may read it may run it.
static bool make_runnable(const courier *c, const char *path, fault *f)
{
    const char *target = path_join(c->pool, c->folder, path);
    struct stat status;
    bool ok = stat(target, &status) == 0 &&
              ((status.st_mode & S_IXUSR) ||
               chmod(target, status.st_mode | (status.st_mode & 0444) >> 2) == 0);
    return ok || fault_machine(f, "cannot make %s runnable: %s", target, strerror(errno));
}

// The lab that a path of the handout lies in, or NULL.
static const char *lab_of(const courier *c, const char *path)
{
    text_list steps = text_split(c->pool, path, "/");
    return steps.count > 2 && text_equal(steps.items[0], "labs") ? steps.items[1] : NULL;
}

static void note_change(const courier *c, const char *path)
{
    const char *lab_name = lab_of(c, path);
    if (lab_name && text_list_has(c->before.labs, lab_name) &&
        !text_list_has(c->done->changed_labs, lab_name))
        text_list_add(c->pool, &c->done->changed_labs, lab_name);
}

static bool write_file(courier *c, const shipped_file *file, occupant old, fault *f)
{
    mark(c, file->path, marker_digest_of(c->pool, file->data));
    if (!old.digest || old.data.size != file->data.size ||
        memcmp(old.data.data, file->data.data, old.data.size) != 0) {
        if (!put(c, file->path, file->data, f))
            return false;
        c->done->written++;
        note_change(c, file->path);
    }
    return !file->is_program || make_runnable(c, file->path, f);
}

static bool set_aside(courier *c, const char *path, bytes data, fault *f)
{
    pool *p = c->pool;
    for (unsigned number = 1; !c->copies; number++) {
        const char *folder = text_format(p, COPIES_FOLDER "/handout.%u", number);
        c->copies = path_exists(path_join(p, c->folder, folder)) ? NULL : folder;
    }
    note(c, text_format(p, "%s belongs to the course and was edited. The edited copy is now in %s.",
                        path, c->copies));
    return put(c, path_join(p, c->copies, path), data, f);
}

// A hosting service starts a repository with a README that holds only its name.
static bool is_bare_title(pool *p, const char *path, occupant old)
{
    return text_equal(path, "README.md") && old.digest && text_starts(old.data.data, "# ") &&
           text_split(p, old.data.data, "\r\n").count == 1;
}

static void keep(courier *c, const shipped_file *file, const char *marked, const char *fresh)
{
    mark(c, file->path, file->is_editable ? fresh : marked);
    if (file->is_editable)
        note(c,
             text_format(c->pool, "Kept the work in %s.%s", file->path,
                         marked && !text_equal(marked, fresh) ? " Its starter has changed." : ""));
    else
        note(c, text_format(c->pool, "Kept %s, which %s. Delete it to get the course's next time.",
                            file->path, marked ? "was edited" : "was there before"));
}

static bool deliver_file(courier *c, const shipped_file *file, fault *f)
{
    occupant old = occupant_at(c, file->path);
    const char *marked = marker_digest_at(&c->before, file->path);
    const char *fresh = marker_digest_of(c->pool, file->data);
    if (file->is_editable && text_equal(old.digest, fresh)) {
        mark(c, file->path, fresh);
        return true;
    }
    bool holds_no_work = !old.exists || text_equal(old.digest, fresh) ||
                         (marked && text_equal(old.digest, marked)) ||
                         (!marked && is_bare_title(c->pool, file->path, old));
    if (holds_no_work)
        return write_file(c, file, old, f);
    if (file->is_editable || file->is_adaptable || !marked || !old.digest) {
        keep(c, file, marked, fresh);
        return true;
    }
    return set_aside(c, file->path, old.data, f) && write_file(c, file, old, f);
}

static bool is_in_retired_lab(const courier *c, const char *path)
{
    const char *copied = text_starts(path, ORIGINALS_FOLDER "/") ? strchr(path, '/') + 1 : path;
    const char *lab_name = lab_of(c, copied);
    return lab_name && !text_list_has(c->refreshed_labs, lab_name);
}

// A source that the grader has dropped would still be compiled into it.
static bool withdraw_file(courier *c, marked_file file, fault *f)
{
    if (is_in_retired_lab(c, file.path)) {
        mark(c, file.path, file.digest);
        return true;
    }
    occupant old = occupant_at(c, file.path);
    if (!text_equal(old.digest, file.digest)) {
        if (old.exists)
            note(c, text_format(c->pool, "Kept %s, which was edited. The course no longer has it.",
                                file.path));
        return true;
    }
    const char *target = path_join(c->pool, c->folder, file.path);
    c->done->removed++;
    note_change(c, file.path);
    return unlink(target) == 0 || fault_machine(f, "cannot remove %s: %s", target, strerror(errno));
}

static void settle_labs(courier *c, const course *source, text_list chosen)
{
    pool *p = c->pool;
    for (size_t i = 0; i < source->labs.count; i++) {
        const char *name = source->labs.items[i];
        bool was_there = text_list_has(c->before.labs, name);
        if (!was_there && !text_list_has(chosen, name))
            continue;
        text_list_add(p, &c->refreshed_labs, name);
        text_list_add(p, &c->after.labs, name);
        if (!was_there)
            text_list_add(p, &c->done->added_labs, name);
    }
    for (size_t i = 0; i < c->before.labs.count; i++) {
        const char *name = c->before.labs.items[i];
        if (text_list_has(source->labs, name) ||
            !path_is_folder(text_format(p, "%s/labs/%s", c->folder, name)))
            continue;
        text_list_add(p, &c->after.labs, name);
        note(c, text_format(p, "Kept the lab %s as it is. The course no longer has it.", name));
    }
    text_list_sort(c->after.labs);
    c->done->labs = c->after.labs;
}

// Everything that can be refused is refused before anything is written.
static bool prepare(courier *c, const course *source, text_list labs, fault *f)
{
    if (text_equal(path_real(c->pool, c->folder), source->root))
        return fault_input(f, "%s is the course itself. Name another folder", c->folder);
    if (!marker_load(c->pool, c->folder, &c->before, f))
        return false;
    settle_labs(c, source, labs);
    if (c->after.labs.count == 0)
        return fault_input(f, "the course %s has no labs", source->root);
    bool ok = handout_contents(c->pool, source, c->refreshed_labs, &c->files, f);
    for (size_t i = 0; ok && i < c->files.count; i++)
        ok = is_reachable(c, c->files.items[i].path, f);
    for (size_t i = 0; ok && i < c->refreshed_labs.count; i++)
        contents_note_headers_left(c->pool, source, c->refreshed_labs.items[i], "", c->files,
                                   &c->done->notes);
    return ok;
}

bool delivery_make(pool *p, const course *source, text_list labs, const char *folder,
                   delivery *done, fault *f)
{
    *done = (delivery){.is_first = !path_exists(path_join(p, folder, MARKER_FILE))};
    courier c = {.pool = p, .folder = folder, .done = done};
    // With a marker from the start, a first run that is cut short can be run again.
    bool ok = prepare(&c, source, labs, f) && folder_make(folder, f) &&
              (!done->is_first || marker_store(p, folder, &c.before, f));
    for (size_t i = 0; ok && i < c.files.count; i++)
        ok = deliver_file(&c, &c.files.items[i], f);
    for (size_t i = 0; ok && i < c.before.files.count; i++)
        if (!contents_find(c.files, c.before.files.items[i].path))
            ok = withdraw_file(&c, c.before.files.items[i], f);
    return ok && marker_store(p, folder, &c.after, f);
}
