#include "ship/contents.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "course/submission.h"
#include "ship/points.h"

#define LARGEST_FILE (16 * MIB)

typedef enum {
    GRADER_NEEDS,
    GRADER,
    LAB_NEEDS,
    CASE_NEEDS,
    HOST_NEEDS,
    LAB,
    PICTURE,
    PAGE,
    INSTALLED,
    INSTRUCTORS
} file_group;

static text_list patterns_of(pool *p, file_group wanted)
{
    static const struct {
        file_group group;
        const char *pattern;
    } entries[] = {
#define SHIP(group, pattern) {group, pattern},
#include "ship/files.def"
#undef SHIP
    };
    text_list patterns = {0};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (entries[i].group == wanted)
            text_list_add(p, &patterns, entries[i].pattern);
    return patterns;
}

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

const char *contents_template_in(pool *p, const char *root, const char *name)
{
    static const char *const folders[] = {"templates", "grader/ship/templates"};
    for (size_t i = 0; root && i < COUNT_OF(folders); i++) {
        const char *path = path_join(p, folders[i], name);
        if (path_exists(path_join(p, root, path)))
            return path;
    }
    return NULL;
}

template_place contents_find_template(pool *p, const course *c, const char *name)
{
    const char *root = c->own && !contents_template_in(p, c->root, name) ? c->own : c->root;
    const char *path = contents_template_in(p, root, name);
    return (template_place){{.root = root}, path ? path : path_join(p, "templates", name)};
}

bytes contents_mend_template(pool *p, bytes data)
{
    if (!strstr(data.data, " make/build.mk"))
        return data;
    return bytes_of(text_replace(p, data.data, " make/build.mk", " scripts/make/build.mk"));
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

// In these two, `folder` is "" or ends in a slash.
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

static bool add_needed(pool *p, const course *c, const char *folder, file_group group,
                       contents *files, fault *f)
{
    text_list names = patterns_of(p, group);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = text_format(p, "%s%s", folder, names.items[i]);
        if (!contents_add_file(p, c, path, path, files, f))
            return false;
    }
    return true;
}

bool contents_add_grader(pool *p, const course *c, contents *files, fault *f)
{
    if (!add_needed(p, c, "", GRADER_NEEDS, files, f))
        return false;
    text_list patterns = patterns_of(p, GRADER);
    for (size_t i = 0; i < patterns.count; i++)
        if (!add_matches(p, c, "", patterns.items[i], files, f))
            return false;
    return contents_find(*files, "grader/cli/main.c") ||
           fault_input(f, "the course %s lacks the grader's sources, grader/", c->root);
}

// "[label](target#part)", or the same after "!" for a picture.
typedef struct {
    size_t start; // of the whole link in the page's text
    size_t end;
    const char *label;
    const char *path; // of the target, relative to the root; NULL if it lies outside
    bool is_picture;
} page_link;

typedef LIST_OF(page_link) page_links;

// Code opens with a run of backticks and closes with one as long, in a line or as a block.
static const char *after_code(const char *opening)
{
    size_t length = strspn(opening, "`");
    for (const char *next = strchr(opening + length, '`'); next; next = strchr(next, '`')) {
        size_t run = strspn(next, "`");
        next += run;
        if (run == length)
            return next;
    }
    return opening + length;
}

static bool read_link(pool *p, const char *page, const char *text, const char *open,
                      page_link *link)
{
    const char *close = open + 1 + strcspn(open + 1, "[]");
    const char *end = text_starts(close, "](") ? strchr(close, ')') : NULL;
    if (!end)
        return false;
    const char *target = text_copy(p, close + 2, strcspn(close + 2, ")# \n"));
    if (!*target || strchr(target, ':'))
        return false;
    link->is_picture = open > text && open[-1] == '!';
    link->start = (size_t)(open - text) - (link->is_picture ? 1 : 0);
    link->end = (size_t)(end - text) + 1;
    link->label = text_copy(p, open + 1, (size_t)(close - open) - 1);
    link->path = submission_resolve(p, *target == '/' ? "." : path_parent(p, page), target);
    return true;
}

// `page` is the text's own path, relative to the root. Code, and links to the web or within the
// page, are passed over.
static page_links find_links(pool *p, const char *page, const char *text)
{
    page_links links = {0};
    for (const char *at = text; *at;) {
        page_link link = {0};
        if (*at == '`') {
            at = after_code(at);
        } else if (text_starts(at, "\n\n    ")) {
            for (at++; text_starts(at, "\n    ");)
                at = strchrnul(at + 1, '\n');
        } else if (*at == '[' && read_link(p, page, text, at, &link)) {
            LIST_APPEND(p, links, link);
            at = text + link.end;
        } else {
            at++;
        }
    }
    return links;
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
    text_list pictures = patterns_of(p, PICTURE);
    page_links links = find_links(p, page, text);
    for (size_t i = 0; i < links.count; i++) {
        const char *path = links.items[i].path;
        for (size_t j = 0; path && j < pictures.count; j++)
            if (text_starts(path, folder) && fnmatch(pictures.items[j], path, FNM_CASEFOLD) == 0)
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

static void mend_points(pool *p, const lab *l, const char *readme, contents *files)
{
    const char *mended = points_mended_readme(p, l);
    LIST_EACH(shipped_file, file, *files)
        if (mended && text_equal(file->path, readme))
            file->data = bytes_of(mended);
}

bool contents_add_lab(pool *p, const course *c, const lab *l, contents *files, fault *f)
{
    const char *folder = path_join(p, "labs", l->name);
    size_t first = files->count;
    bool ok = true;
    for (size_t i = 0; ok && i < l->files.count; i++)
        ok = add_starter(p, c, folder, l->files.items[i], files, f);
    ok = ok && add_needed(p, c, path_join(p, folder, ""), LAB_NEEDS, files, f) &&
         (lab_is_project(l) || add_needed(p, c, path_join(p, folder, ""), CASE_NEEDS, files, f)) &&
         (!lab_has_host(l) || add_needed(p, c, path_join(p, folder, ""), HOST_NEEDS, files, f));
    text_list patterns = patterns_of(p, LAB);
    for (size_t i = 0; ok && i < patterns.count; i++) {
        // A pattern passes over a symbolic link, but one in a named file's place is refused.
        const char *path = path_join(p, folder, patterns.items[i]);
        ok = kind_of(p, c, path)
                 ? contents_add_file(p, c, path, path, files, f)
                 : add_matches(p, c, path_join(p, folder, ""), patterns.items[i], files, f);
    }
    mend_points(p, l, path_join(p, folder, "README.md"), files);
    return ok && add_mentioned(p, c, folder, first, files, f);
}

void contents_note_headers_left(pool *p, const course *c, const char *lab_name, const char *prefix,
                                contents files, text_list *notes)
{
    const char *folder = path_join(p, "labs", lab_name);
    text_list names = folder_names(p, path_join(p, c->root, folder));
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(p, folder, names.items[i]);
        if (text_ends(path, ".h") && !contents_find(files, text_format(p, "%s%s", prefix, path)))
            text_list_format(p, notes, "Left out %s. If answers need it, include it in host.h.",
                             path);
    }
}

static bool add_page(pool *p, const course *c, const char *page, contents *files, fault *f)
{
    if (!contents_add_file(p, c, page, page, files, f))
        return false;
    page_links links = find_links(p, page, contents_find(*files, page)->data.data);
    for (size_t i = 0; i < links.count; i++) {
        const char *path = links.items[i].path;
        if (links.items[i].is_picture && path && text_starts(path, "docs/") &&
            !contents_add_file(p, c, path, path, files, f))
            return false;
    }
    return true;
}

bool contents_add_pages(pool *p, const course *c, contents *files, fault *f)
{
    text_list pages = patterns_of(p, PAGE);
    for (size_t i = 0; i < pages.count; i++)
        if (path_exists(path_join(p, c->root, pages.items[i])) &&
            !add_page(p, c, pages.items[i], files, f))
            return false;
    return true;
}

static bool leads_somewhere(pool *p, contents files, const char *path)
{
    if (!path)
        return false;
    const char *folder = path_join(p, path, "");
    for (size_t i = 0; i < files.count; i++)
        if (text_equal(files.items[i].path, path) || text_starts(files.items[i].path, folder))
            return true;
    return !*path;
}

static bytes without_dead_links(pool *p, contents files, const shipped_file *page)
{
    const char *text = encoding_clean(p, page->data);
    if (!text)
        return page->data;
    page_links links = find_links(p, page->path, text);
    memory_file mended;
    FILE *out = memory_file_open(&mended);
    size_t done = 0;
    LIST_EACH(const page_link, link, links) {
        if (leads_somewhere(p, files, link->path))
            continue;
        fprintf(out, "%.*s%s", (int)(link->start - done), text + done, link->label);
        done = link->end;
    }
    fputs(text + done, out);
    return memory_file_close(p, &mended);
}

void contents_drop_dead_links(pool *p, contents *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (text_ends(files->items[i].path, ".md"))
            files->items[i].data = without_dead_links(p, *files, &files->items[i]);
}
