#include "ship/contents.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "base/file.h"
#include "course/starter.h"
#include "ship/links.h"

#define LARGEST_FILE (16 * MIB)

static const char *const needed_files[] = {"scripts/make/build.mk", "scripts/install-packages.sh",
                                           "harness/lab.mk", "harness/run-lab.sh"};

// As in the shell, a star matches neither a slash nor a leading dot.
static const char *const source_patterns[] = {
    "VERSION",
    "LICENSE",
    "common/*.[ch]",
    "harness/*.[ch]",
    "harness/run-picture.sh",
    "grader/*/*.[ch]",
    "grader/base/*.def",
    "grader/class/*/*.[ch]",
    "grader/report/*/*.css",
    "grader/report/*/*.html",
    "grader/report/*/*.js",
    "grader/simulator/*/*.[ch]",
    "grader/simulator/build.mk",
    "grader/probes/*/*.[ch]",
    "grader/probes/*/*/*.[ch]",
    "grader/probes/*/*.map",
    "grader/probes/*/build.mk",
};

static const char *const needed_lab_files[] = {"lab.ini", "main.c", "reference.c"};
static const char *const optional_lab_files[] = {"host.h", "Makefile", "README.md"};
// Programs that a lab's own Makefile builds, beside the one that is graded.
static const char *const lab_program_patterns[] = {"*.cu", "tools/*.c"};
static const char *const picture_endings[] = {".png", ".svg", ".jpg", ".jpeg", ".gif"};

const shipped_file *contents_find(contents files, const char *path)
{
    for (size_t i = 0; i < files.count; i++)
        if (text_equal(files.items[i].path, path))
            return &files.items[i];
    return NULL;
}

course contents_source_of(pool *p, const course *c, const char *part)
{
    bool borrows = c->own && !path_exists(path_join(p, c->root, part));
    return (course){.root = borrows ? c->own : c->root};
}

bool contents_add_file(pool *p, const course *c, const char *source, const char *path,
                       contents *files, fault *f)
{
    if (contents_find(*files, path))
        return true;
    shipped_file file = {.path = path, .is_program = text_ends(path, ".sh")};
    fault why = {0};
    if (!file_read_beneath(p, c->root, source, LARGEST_FILE, &file.data, &why))
        return fault_input(f, "in the course %s: %s", c->root, why.message);
    LIST_APPEND(p, *files, file);
    return true;
}

// What kind of thing is at `path` itself, or 0 for nothing.
static mode_t kind_of(pool *p, const course *c, const char *path)
{
    struct stat status;
    return lstat(path_join(p, c->root, path), &status) == 0 ? status.st_mode : 0;
}

// `folder` is "" or ends in a slash.
static bool add_matches(pool *p, const course *c, const char *folder, const char *pattern,
                        contents *files, fault *f)
{
    const char *step = text_copy(p, pattern, strcspn(pattern, "/"));
    const char *rest = text_after(pattern, "/");
    text_list names = {0};
    bool ok = folder_list(p, path_join(p, c->root, folder), &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        if (fnmatch(step, names.items[i], FNM_PERIOD) != 0)
            continue;
        const char *path = text_format(p, "%s%s", folder, names.items[i]);
        mode_t kind = kind_of(p, c, path);
        if (rest && S_ISDIR(kind))
            ok = add_matches(p, c, path_join(p, path, ""), rest, files, f);
        else if (!rest && S_ISREG(kind))
            ok = contents_add_file(p, c, path, path, files, f);
    }
    return ok;
}

bool contents_add_grader(pool *p, const course *c, contents *files, fault *f)
{
    for (size_t i = 0; i < COUNT_OF(needed_files); i++)
        if (!contents_add_file(p, c, needed_files[i], needed_files[i], files, f))
            return false;
    for (size_t i = 0; i < COUNT_OF(source_patterns); i++)
        if (!add_matches(p, c, "", source_patterns[i], files, f))
            return false;
    return contents_find(*files, "grader/cli/main.c") ||
           fault_input(f, "the course %s lacks the grader's sources, grader/", c->root);
}

static bool add_starter(pool *p, const course *c, const char *folder, const char *name,
                        contents *files, fault *f)
{
    const char *starter = text_format(p, "%s/" STARTER_FOLDER "/%s", folder, name);
    if (!contents_add_file(p, c, starter, starter, files, f))
        return false;
    shipped_file editable = *contents_find(*files, starter);
    const char *text = encoding_clean(p, editable.data);
    if (text && strstr(text, STARTER_FENCE_BEGIN))
        return fault_input(f, "%s holds an answer, after '" STARTER_FENCE_BEGIN "'", starter);
    editable.path = path_join(p, folder, name);
    editable.is_editable = true;
    LIST_APPEND(p, *files, editable);
    return true;
}

static void find_headers(pool *p, const char *folder, const char *text, text_list *paths)
{
    text_list lines = text_lines(p, text);
    for (size_t i = 0; i < lines.count; i++) {
        text_list words = text_split(p, lines.items[i], " \t#\"");
        if (words.count >= 2 && text_equal(words.items[0], "include") &&
            text_ends(words.items[1], ".h") && !strchr(words.items[1], '/'))
            text_list_add(p, paths, path_join(p, folder, words.items[1]));
    }
}

static void find_pictures(pool *p, const char *page, const char *text, text_list *paths)
{
    const char *folder = path_join(p, path_parent(p, page), "");
    page_links links = links_find(p, page, text);
    for (size_t i = 0; i < links.count; i++) {
        const char *path = links.items[i].path;
        for (size_t j = 0; path && j < COUNT_OF(picture_endings); j++)
            if (text_starts(path, folder) && text_ends(text_lower(p, path), picture_endings[j]))
                text_list_add(p, paths, path);
    }
}

// The list grows as it is walked, which brings in the headers that headers include.
static bool add_mentioned(pool *p, const course *c, const char *folder, size_t first,
                          contents *files, fault *f)
{
    for (size_t i = first; i < files->count; i++) {
        const char *text = encoding_clean(p, files->items[i].data);
        text_list paths = {0};
        if (text && text_ends(files->items[i].path, ".md"))
            find_pictures(p, files->items[i].path, text, &paths);
        else if (text)
            find_headers(p, folder, text, &paths);
        for (size_t j = 0; j < paths.count; j++)
            if (kind_of(p, c, paths.items[j]) &&
                !contents_add_file(p, c, paths.items[j], paths.items[j], files, f))
                return false;
    }
    return true;
}

bool contents_add_lab(pool *p, const course *c, const lab *l, contents *files, fault *f)
{
    const char *folder = path_join(p, "labs", l->name);
    size_t first = files->count;
    bool ok = true;
    for (size_t i = 0; ok && i < l->files.count; i++)
        ok = add_starter(p, c, folder, l->files.items[i], files, f);
    for (size_t i = 0; ok && i < COUNT_OF(needed_lab_files); i++) {
        const char *path = path_join(p, folder, needed_lab_files[i]);
        ok = contents_add_file(p, c, path, path, files, f);
    }
    for (size_t i = 0; ok && i < COUNT_OF(optional_lab_files); i++) {
        const char *path = path_join(p, folder, optional_lab_files[i]);
        ok = !kind_of(p, c, path) || contents_add_file(p, c, path, path, files, f);
    }
    for (size_t i = 0; ok && i < COUNT_OF(lab_program_patterns); i++)
        ok = add_matches(p, c, path_join(p, folder, ""), lab_program_patterns[i], files, f);
    return ok && add_mentioned(p, c, folder, first, files, f);
}

void contents_note_headers_left(pool *p, const course *c, const char *lab_name, const char *prefix,
                                contents files, text_list *notes)
{
    const char *folder = path_join(p, "labs", lab_name);
    text_list names = {0};
    fault read_before = {0};
    folder_list(p, path_join(p, c->root, folder), &names, &read_before);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(p, folder, names.items[i]);
        if (text_ends(path, ".h") && !contents_find(files, text_format(p, "%s%s", prefix, path)))
            text_list_add(
                p, notes,
                text_format(p, "Left out %s. If answers need it, include it in host.h.", path));
    }
}
