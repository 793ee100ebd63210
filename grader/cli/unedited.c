// A student's commands grade by the course's files as they were handed out, as the instructor will.
#include "base/encoding.h"
#include "base/file.h"
#include "cli/cli.h"
#include "course/course.h"

#define LARGEST_FILE (16 * MIB)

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
    bytes data = {0};
    fault absent = {0};
    file_read(p, path_join(p, copy->folder, name), LARGEST_FILE, &data, &absent);
    return data;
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

bool unedited_find_edits(pool *p, const course *c, const char *lab_name, edited_files *edits,
                         fault *f)
{
    lab_copy copy = {.folder = text_format(p, "%s/labs/%s", c->root, lab_name)};
    if (!originals_find_edits(p, c, lab_name, &copy.edits, f))
        return false;
    *edits = (edited_files){0};
    text_list headers = headers_given(p, read_original_text, &copy);
    for (size_t i = 0; i < copy.edits.count; i++) {
        const edited_file *edit = &copy.edits.items[i];
        if (is_handout(p, c) || !is_in_lab(edit) || !text_ends(edit->path, ".h") ||
            text_list_has(headers, path_base(edit->path)))
            LIST_APPEND(p, *edits, *edit);
    }
    return true;
}

static const char *describe(pool *p, const course *c, const lab *l, edited_files edits,
                            const char *effect)
{
    text_list paths = {0};
    for (size_t i = 0; i < edits.count; i++)
        text_list_add(p, &paths, encoding_one_line(p, edits.items[i].path, KIB));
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
    text_list names = {0};
    fault absent = {0};
    if (text_equal(c->root, c->own) && is_handout(p, c))
        folder_list(p, c->probes, &names, &absent);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = path_join(p, text_starts(name, "ocl") ? "common" : "harness", name);
        if (text_ends(name, ".h") &&
            !text_equal(file_read_text(p, path_join(p, c->probes, name), LARGEST_FILE, &absent),
                        file_read_text(p, path_join(p, c->root, path), LARGEST_FILE, &absent)))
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

bool unedited_check(pool *p, const course *c, const lab *l, const char **warning, fault *f)
{
    edited_files edits = {0};
    return unedited_find_edits(p, c, l->name, &edits, f) && warn(p, c, l, edits, warning, f);
}

// The host's build is offered every header in the lab's folder.
static bool has_other_headers(pool *p, const char *folder, text_list known)
{
    text_list names = {0};
    fault unreadable = {0};
    folder_list(p, folder, &names, &unreadable);
    for (size_t i = 0; i < names.count; i++)
        if (text_ends(names.items[i], ".h") && !text_list_has(known, names.items[i]))
            return true;
    return false;
}

static const lab *copy_lab(pool *p, const lab *l, const lab_copy *copy, text_list names, fault *f)
{
    static const char *const parts[] = {"lab.ini", "main.c", "reference.c",
                                        STARTER_FOLDER "/" LAB_HOST_FILE,
                                        STARTER_FOLDER "/" LAB_KERNEL_FILE};
    const char *parent = folder_temporary(p, f);
    const char *folder = parent ? path_join(p, parent, l->name) : NULL;
    bool ok = folder && folder_make(path_join(p, folder, STARTER_FOLDER), f);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_list_add(p, &names, parts[i]);
    for (size_t i = 0; ok && i < names.count; i++) {
        bytes data = read_original(p, copy, names.items[i]);
        ok = !data.data || file_write(path_join(p, folder, names.items[i]), data, f);
    }
    return ok ? lab_load(p, folder, f) : NULL;
}

const lab *unedited_lab(pool *p, const course *c, const lab *l, const char *from,
                        const char **warning, fault *f)
{
    *warning = NULL;
    // Outside a handout, whoever grades another folder is trying the lab as it stands.
    if (from && !is_handout(p, c) && !text_equal(path_real(p, from), path_real(p, l->folder)))
        return l;
    lab_copy copy = {.folder = l->folder};
    if (!unedited_find_edits(p, c, l->name, &copy.edits, f) ||
        !warn(p, c, l, copy.edits, warning, f))
        return NULL;
    text_list headers = headers_given(p, read_original_text, &copy);
    return *warning || has_other_headers(p, l->folder, headers) ? copy_lab(p, l, &copy, headers, f)
                                                                : l;
}

bool read_own_files(pool *p, const lab *l, const char *folder, submission *files, fault *f)
{
    submission all = {0};
    *files = (submission){0};
    if (!submission_read(p, folder, l->files, LINKS_FOLLOWED, &all, f))
        return false;
    text_list headers = {0};
    if (all.count > l->files.count)
        headers = headers_given(p, read_original_text, &(lab_copy){.folder = l->folder});
    for (size_t i = 0; i < all.count; i++)
        if (!text_list_has(headers, all.items[i].name))
            LIST_APPEND(p, *files, all.items[i]);
    return true;
}
