#include "ship/moves.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ship/lineage.h"

typedef struct {
    pool *pool;
    const course *source;
    const delivery_request *request;
    const marker *marker;
    lab_moves moves;
    text_list staying;
    text_list withdrawn; // by their names in the course
} move_plan;

static mode_t kind_at(pool *p, const char *folder, const char *path)
{
    struct stat status;
    return lstat(path_join(p, folder, path), &status) == 0 ? status.st_mode : 0;
}

static bool add_move(move_plan *plan, const char *from, const char *to, fault *f)
{
    pool *p = plan->pool;
    const char *folder = plan->request->folder;
    const char *steps[] = {"labs", WITHDRAWN_FOLDER, from};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        mode_t kind = kind_at(p, folder, steps[i]);
        if (kind && !S_ISDIR(kind))
            return fault_input(f, "%s/%s must be a folder, and not a file or a link to one", folder,
                               steps[i]);
    }
    if (kind_at(p, folder, from) && kind_at(p, folder, to))
        return fault_input(f, "in %s, %s must move to %s, which is taken. Move that away first",
                           folder, from, to);
    LIST_APPEND(p, plan->moves, ((lab_move){from, to}));
    return true;
}

static bool is_named(pool *p, text_list words, const char *name)
{
    for (size_t i = 0; i < words.count; i++)
        if (lab_name_matches(p, name, words.items[i]))
            return true;
    return false;
}

static text_list withdrawn_before(pool *p, const marker *m)
{
    text_list names = {0};
    LIST_EACH(const marked_file, file, m->files) {
        text_list steps = text_split(p, file->path, "/");
        if (steps.count > 2 && text_equal(steps.items[0], WITHDRAWN_FOLDER))
            text_list_add_once(p, &names, steps.items[1]);
    }
    return names;
}

static bool check_withdrawals(const move_plan *plan, fault *f)
{
    pool *p = plan->pool;
    text_list known = withdrawn_before(p, plan->marker);
    text_list_add_all(p, &known, plan->marker->labs);
    for (size_t i = 0; i < plan->request->withdrawn.count; i++) {
        const char *word = plan->request->withdrawn.items[i];
        bool found = false;
        for (size_t j = 0; j < known.count; j++)
            found = found || lab_name_matches(p, known.items[j], word);
        if (!found)
            return fault_input(f, "the handout has no lab '%s' to withdraw. Its labs are: %s", word,
                               text_join(p, plan->marker->labs, ", "));
    }
    return true;
}

static bool place_lab(move_plan *plan, const char *name, fault *f)
{
    pool *p = plan->pool;
    const char *now = lineage_find_lab(plan->source, name);
    const char *from = path_join(p, "labs", name);
    bool is_second = !text_equal(now, name) && now &&
                     (text_list_has(plan->marker->labs, now) || text_list_has(plan->staying, now));
    bool is_asked = is_named(p, plan->request->withdrawn, name);
    if (is_asked && now && !is_second) {
        if (text_list_has(plan->request->labs, now))
            return fault_input(f, "%s cannot be both added and withdrawn", now);
        text_list_add(p, &plan->withdrawn, now);
    }
    if (!now || is_second || is_asked)
        return add_move(plan, from, path_join(p, WITHDRAWN_FOLDER, name), f);
    text_list_add(p, &plan->staying, now);
    return text_equal(now, name) || add_move(plan, from, path_join(p, "labs", now), f);
}

// A withdrawn lab comes back only when it is asked for by name.
static bool place_withdrawn_lab(move_plan *plan, const char *name, fault *f)
{
    pool *p = plan->pool;
    const char *now = lineage_find_lab(plan->source, name);
    if (!now || text_list_has(plan->staying, now))
        return true;
    if (!text_list_has(plan->request->labs, now)) {
        text_list_add(p, &plan->withdrawn, now);
        return true;
    }
    text_list_add(p, &plan->staying, now);
    return add_move(plan, path_join(p, WITHDRAWN_FOLDER, name), path_join(p, "labs", now), f);
}

bool moves_plan(pool *p, const course *source, const delivery_request *request, const marker *m,
                lab_moves *moves, text_list *labs, fault *f)
{
    move_plan plan = {.pool = p, .source = source, .request = request, .marker = m};
    text_list earlier = withdrawn_before(p, m);
    bool ok = check_withdrawals(&plan, f);
    for (size_t i = 0; ok && i < m->labs.count; i++)
        ok = place_lab(&plan, m->labs.items[i], f);
    for (size_t i = 0; ok && i < earlier.count; i++)
        ok = place_withdrawn_lab(&plan, earlier.items[i], f);
    bool wants_all = request->labs.count + request->withdrawn.count == 0;
    for (size_t i = 0; i < source->labs.count; i++) {
        const char *name = source->labs.items[i];
        if (text_list_has(plan.staying, name) || text_list_has(request->labs, name) ||
            (wants_all && !text_list_has(plan.withdrawn, name)))
            text_list_add(p, labs, name);
    }
    *moves = plan.moves;
    return ok;
}

bool moves_make(pool *p, const char *folder, lab_move move, marker *m, fault *f)
{
    const char *from = path_join(p, folder, move.from);
    const char *to = path_join(p, folder, move.to);
    // It is not there if somebody deleted it, or if a run was cut short just after moving it.
    if (path_exists(from)) {
        if (!folder_make(path_parent(p, to), f))
            return false;
        if (rename(from, to) != 0)
            return fault_machine(f, "cannot move %s to %s: %s", from, to, strerror(errno));
        rmdir(path_join(p, folder, WITHDRAWN_FOLDER));
    }
    LIST_EACH(marked_file, file, m->files)
        if (text_starts(file->path, path_join(p, move.from, "")))
            file->path = text_format(p, "%s%s", move.to, file->path + strlen(move.from));
    text_list labs = {0};
    for (size_t i = 0; i < m->labs.count; i++)
        if (!text_equal(path_join(p, "labs", m->labs.items[i]), move.from))
            text_list_add(p, &labs, m->labs.items[i]);
    if (text_starts(move.to, "labs/"))
        text_list_add(p, &labs, path_base(move.to));
    m->labs = labs;
    text_list_add_once(p, &m->moved, path_base(move.to));
    return marker_store(p, folder, m, f);
}

static bool exchange_if_swapped(pool *p, const char *folder, marked_file copy, const char *path)
{
    bytes work = {0};
    bytes starter = {0};
    fault ignored = {0};
    return file_read_beneath(p, folder, copy.path, MIB, &work, NULL) &&
           !text_equal(marker_digest_of(p, work), copy.digest) &&
           file_read_beneath(p, folder, path, MIB, &starter, NULL) &&
           text_equal(marker_digest_of(p, starter), copy.digest) &&
           file_store(path_join(p, folder, path), work, &ignored) &&
           file_store(path_join(p, folder, copy.path), starter, &ignored);
}

const char *moves_recover_work(pool *p, const char *folder)
{
    marker m = {0};
    if (!path_exists(path_join(p, folder, MARKER_FILE)) || !marker_load(p, folder, &m, &(fault){0}))
        return NULL;
    text_list recovered = {0};
    LIST_EACH(const marked_file, file, m.files) {
        text_list steps = text_split(p, file->path, "/");
        if (steps.count < 4 || !text_list_has(m.moved, steps.items[1]) ||
            !text_equal(steps.items[2], STARTER_FOLDER))
            continue;
        const char *path = text_replace(p, file->path, "/" STARTER_FOLDER "/", "/");
        if (exchange_if_swapped(p, folder, *file, path))
            text_list_add(p, &recovered, path);
    }
    if (recovered.count == 0)
        return NULL;
    return text_format(p,
                       "A lab has moved, and its work was in " STARTER_FOLDER
                       "/. It is back in %s. "
                       "Commit that.",
                       text_join(p, recovered, ", "));
}
