// Writes a handout's files into its folder. The marker tells which of those already there were
// edited, and an edit is kept, or else copied aside before it is replaced.
#include "ship/handout.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ship/lineage.h"
#include "ship/moves.h"
#include "ship/sources.h"

#define LARGEST_FILE (16 * MIB)
#define COPIES_FOLDER ".clkit/copies"

typedef struct {
    pool *pool;
    const char *folder;
    contents files;
    lab_moves moves;
    marker before;
    marker after;
    const char *copies; // where this run keeps the edits that it replaces, once there is one
    delivery *done;
} update;

// What is at a path of the handout now.
typedef struct {
    bool exists;
    bytes data;
    const char *digest; // NULL for anything but a readable, regular file
} old_file;

static old_file old_file_at(const update *u, const char *path)
{
    struct stat status;
    old_file found = {.exists = lstat(path_join(u->pool, u->folder, path), &status) == 0};
    if (file_read_beneath(u->pool, u->folder, path, LARGEST_FILE, &found.data, NULL))
        found.digest = marker_digest_of(u->pool, found.data);
    return found;
}

static void note(const update *u, const char *sentence)
{
    text_list_add(u->pool, &u->done->notes, sentence);
}

static void mark(update *u, const char *path, const char *digest)
{
    marked_file file = {path, digest};
    if (digest)
        LIST_APPEND(u->pool, u->after.files, file);
}

// Through a link to a folder, a write would land outside the handout.
static bool is_reachable(const update *u, const char *path, fault *f)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *step = text_copy(u->pool, path, (size_t)(slash - path));
        step = path_join(u->pool, u->folder, step);
        struct stat status;
        if (lstat(step, &status) == 0 && !S_ISDIR(status.st_mode))
            return fault_input(f, "%s must be a folder, and not a file or a link to one", step);
    }
    return true;
}

static bool put(const update *u, const char *path, bytes data, fault *f)
{
    const char *target = path_join(u->pool, u->folder, path);
    return is_reachable(u, path, f) && folder_make(path_parent(u->pool, target), f) &&
           file_write(target, data, f);
}

// Whoever may read it may run it.
static bool make_runnable(const update *u, const char *path, fault *f)
{
    const char *target = path_join(u->pool, u->folder, path);
    struct stat status;
    bool ok = stat(target, &status) == 0 &&
              ((status.st_mode & S_IXUSR) ||
               chmod(target, status.st_mode | (status.st_mode & 0444) >> 2) == 0);
    return ok || fault_machine(f, "cannot make %s runnable: %s", target, strerror(errno));
}

// The lab that a path of the handout lies in, or NULL.
static const char *lab_of(const update *u, const char *path)
{
    text_list steps = text_split(u->pool, path, "/");
    return steps.count > 2 && text_equal(steps.items[0], "labs") ? steps.items[1] : NULL;
}

static void note_change(const update *u, const char *path)
{
    const char *lab_name = lab_of(u, path);
    if (lab_name && text_list_has(u->before.labs, lab_name))
        text_list_add_once(u->pool, &u->done->changed_labs, lab_name);
}

static bool write_file(update *u, const shipped_file *file, old_file old, fault *f)
{
    mark(u, file->path, marker_digest_of(u->pool, file->data));
    if (!bytes_equal(old.data, file->data)) {
        if (!put(u, file->path, file->data, f))
            return false;
        u->done->written++;
        note_change(u, file->path);
    }
    return !file->is_program || make_runnable(u, file->path, f);
}

static bool set_aside(update *u, const char *path, bytes data, fault *f)
{
    pool *p = u->pool;
    for (unsigned number = 1; !u->copies; number++) {
        const char *folder = text_format(p, COPIES_FOLDER "/handout.%u", number);
        u->copies = path_exists(path_join(p, u->folder, folder)) ? NULL : folder;
    }
    note(u, text_format(p, "%s belongs to the course and was edited. The edited copy is now in %s.",
                        path, u->copies));
    return put(u, path_join(p, u->copies, path), data, f);
}

// A hosting service starts a repository with a README that holds only its name.
static bool is_bare_title(pool *p, const char *path, old_file old)
{
    return text_equal(path, "README.md") && old.digest && text_starts(old.data.data, "# ") &&
           text_split(p, old.data.data, "\r\n").count == 1;
}

static void keep(update *u, const shipped_file *file, const char *marked, const char *fresh)
{
    mark(u, file->path, file->is_editable ? fresh : marked);
    if (file->is_editable)
        note(u,
             text_format(u->pool, "Kept the work in %s.%s", file->path,
                         marked && !text_equal(marked, fresh) ? " Its starter has changed." : ""));
    else
        note(u, text_format(u->pool, "Kept %s, which %s. Delete it to get the course's next time.",
                            file->path, marked ? "was edited" : "was there before"));
}

static bool deliver_file(update *u, const shipped_file *file, fault *f)
{
    old_file old = old_file_at(u, file->path);
    const char *marked = marker_digest_at(&u->before, file->path);
    const char *fresh = marker_digest_of(u->pool, file->data);
    if (file->is_editable && text_equal(old.digest, fresh)) {
        mark(u, file->path, fresh);
        return true;
    }
    bool holds_no_work = !old.exists || text_equal(old.digest, fresh) ||
                         (marked && text_equal(old.digest, marked)) ||
                         (!marked && is_bare_title(u->pool, file->path, old));
    if (holds_no_work)
        return write_file(u, file, old, f);
    if (file->is_editable || file->is_adaptable || !marked || !old.digest) {
        keep(u, file, marked, fresh);
        return true;
    }
    return set_aside(u, file->path, old.data, f) && write_file(u, file, old, f);
}

static void remove_empty_parents(const update *u, const char *path)
{
    while (strchr(path, '/')) {
        path = path_parent(u->pool, path);
        if (rmdir(path_join(u->pool, u->folder, path)) != 0)
            return;
    }
}

// A source that the grader has dropped would still be compiled into it.
static bool remove_dropped_file(update *u, marked_file file, fault *f)
{
    if (text_starts(file.path, WITHDRAWN_FOLDER "/")) {
        mark(u, file.path, file.digest);
        return true;
    }
    old_file old = old_file_at(u, file.path);
    if (!text_equal(old.digest, file.digest)) {
        if (old.exists)
            note(u, text_format(u->pool, "Kept %s, which was edited. The course no longer has it.",
                                file.path));
        return true;
    }
    const char *target = path_join(u->pool, u->folder, file.path);
    u->done->removed++;
    note_change(u, file.path);
    if (unlink(target) != 0)
        return fault_machine(f, "cannot remove %s: %s", target, strerror(errno));
    remove_empty_parents(u, file.path);
    return true;
}

// Everything that can be refused is refused before anything is written.
static bool prepare(update *u, const course *source, const delivery_request *request, fault *f)
{
    pool *p = u->pool;
    if (text_equal(path_real(p, u->folder), source->root))
        return fault_input(f, "%s is the course itself. Name another folder", u->folder);
    if (source->labs.count == 0)
        return fault_input(f, "the course %s has no labs", source->root);
    bool ok = marker_load(p, u->folder, &u->before, f) &&
              (request->adopts || lineage_check(p, source, &u->before, u->folder, f)) &&
              moves_plan(p, source, request, &u->before, &u->moves, &u->after.labs, f) &&
              handout_contents(p, source, u->after.labs, &u->files, f);
    for (size_t i = 0; ok && i < u->files.count; i++)
        ok = is_reachable(u, u->files.items[i].path, f);
    for (size_t i = 0; ok && i < u->after.labs.count; i++) {
        const lab *l = course_load_lab(p, source, u->after.labs.items[i], f);
        ok = l && sources_check(p, source, l, &u->done->notes, f);
        contents_note_headers_left(p, source, u->after.labs.items[i], "", u->files,
                                   &u->done->notes);
    }
    return ok;
}

static bool move_labs(update *u, fault *f)
{
    const char *recovered = moves_recover_work(u->pool, u->folder);
    if (recovered)
        note(u, recovered);
    LIST_EACH(const lab_move, move, u->moves) {
        if (path_exists(path_join(u->pool, u->folder, move->from)))
            note(u, text_format(u->pool, "Moved %s to %s, with any work in it.", move->from,
                                move->to));
        if (!moves_make(u->pool, u->folder, *move, &u->before, f))
            return false;
        u->done->moved++;
    }
    u->after.moved = u->before.moved;
    u->done->labs = u->after.labs;
    for (size_t i = 0; i < u->after.labs.count; i++)
        if (!text_list_has(u->before.labs, u->after.labs.items[i]))
            text_list_add(u->pool, &u->done->added_labs, u->after.labs.items[i]);
    return true;
}

// A run that changes nothing else leaves nothing to commit.
static void name_course(update *u, const course *source, bool adopts)
{
    u->after.course = adopts ? NULL : u->before.course;
    u->after.commit = adopts ? NULL : u->before.commit;
    if (!u->after.course || u->done->written + u->done->removed + u->done->moved > 0)
        lineage_record(u->pool, source, &u->after);
}

bool delivery_make(pool *p, const course *source, const delivery_request *request, delivery *done,
                   fault *f)
{
    const char *folder = request->folder;
    *done = (delivery){.is_first = !path_exists(path_join(p, folder, MARKER_FILE))};
    update u = {.pool = p, .folder = folder, .done = done};
    // With a marker from the start, a first run that is cut short can be run again.
    bool ok = prepare(&u, source, request, f) && folder_make(folder, f) &&
              (!done->is_first || marker_store(p, folder, &u.before, f)) && move_labs(&u, f);
    for (size_t i = 0; ok && i < u.files.count; i++)
        ok = deliver_file(&u, &u.files.items[i], f);
    for (size_t i = 0; ok && i < u.before.files.count; i++)
        if (!contents_find(u.files, u.before.files.items[i].path))
            ok = remove_dropped_file(&u, u.before.files.items[i], f);
    if (ok)
        name_course(&u, source, request->adopts);
    return ok && marker_store(p, folder, &u.after, f);
}
