// Takes a student's files from a folder, with the headers that they include.
#include "course/submission.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "course/course.h"
#include "course/project.h"

// ---- The student's own headers ----
//
// The text only says which files travel: an #include that the compiler would skip costs nothing, and
// one that is missed fails everywhere alike.

enum { LONGEST_PATH = 200, MOST_STEPS = 8, MOST_LOOKUPS = 1000 };

static const char *const header_endings[] = {".h",   ".hh",  ".hpp", ".cl", ".clh",
                                             ".inc", ".inl", ".def", ".c"};

// The lab's files, clkit's headers, and the folders of the grader's own scratch work.
static const char *const taken_names[] = {
    "host.c",      "kernel.cl",    "host.h",       "main.c",       "reference.c",
    "lab.h",       "reference.h",  "ocl.h",        "ocl_api.h",    "ocl_array.h",
    "ocl_error.h", "ocl_device.h", "ocl_memory.h", "ocl_timing.h", "ocl_program.h",
    "cl/cl*.h",    "cl/opencl.h",  "cache/*",      "program/*",    "run-[0-9]*/*"};

bool submission_is_header_name(pool *p, const char *path)
{
    text_list steps = text_split(p, path, "/");
    if (strlen(path) > LONGEST_PATH || steps.count > MOST_STEPS ||
        !text_equal(text_join(p, steps, "/"), path))
        return false;
    for (const char *c = path; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\\' || *c == '"' ||
            (*c == '.' && (c == path || c[-1] == '/')))
            return false;
    const char *lower = text_lower(p, path);
    for (size_t i = 0; i < COUNT_OF(taken_names); i++)
        if (fnmatch(taken_names[i], lower, 0) == 0)
            return false;
    for (size_t i = 0; i < COUNT_OF(header_endings); i++)
        if (text_ends(lower, header_endings[i]))
            return true;
    return false;
}

// Past blanks, comments and continued lines.
static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\f\v");
        if (text_starts(at, "\\\n")) {
            at += 2;
        } else if (text_starts(at, "/*")) {
            at += 2;
            while (*at && !(at[0] == '*' && at[1] == '/'))
                at++;
            at += *at ? 2 : 0;
        } else {
            return at;
        }
    }
}

// What the line includes, or NULL. `at` moves on to the next line.
static const char *read_line(pool *p, const char **at)
{
    const char *name = NULL;
    const char *c = skip_space(*at);
    if (*c == '#' && text_starts(c = skip_space(c + 1), "include")) {
        c = skip_space(c + strlen("include"));
        size_t length = *c == '"' || *c == '<' ? strcspn(c + 1, "\">\n") : 0;
        if (length > 0 && length <= LONGEST_PATH && c[1] != '/')
            name = text_copy(p, c + 1, length);
    }
    c += strcspn(c, "\n");
    *at = *c ? c + 1 : c;
    return name;
}

const char *submission_resolve(pool *p, const char *folder, const char *name)
{
    text_list steps = text_split(p, path_join(p, folder, name), "/");
    text_list kept = {steps.items, 0};
    for (size_t i = 0; i < steps.count; i++) {
        bool goes_up = text_equal(steps.items[i], "..");
        if (goes_up && kept.count == 0)
            return NULL;
        if (goes_up)
            kept.count--;
        else if (!text_equal(steps.items[i], "."))
            kept.items[kept.count++] = steps.items[i];
    }
    return text_join(p, kept, "/");
}

typedef struct {
    pool *pool;
    submission *files;
    submission_reader *read;
    void *context;
    size_t headers;
    size_t lookups;
} header_search;

static bool is_over(const header_search *s)
{
    return s->headers > SUBMISSION_MOST_HEADERS || s->lookups >= MOST_LOOKUPS;
}

// Returns whether the submission now has a file at that path.
static bool take(header_search *s, const char *path)
{
    s->lookups++;
    if (path && submission_find(s->files, path))
        return true;
    submission_file file = {.name = path};
    if (!path || !submission_is_header_name(s->pool, path) || !s->read(s->pool, &file, s->context))
        return false;
    if (++s->headers > SUBMISSION_MOST_HEADERS)
        file = (submission_file){
            path, NULL,
            text_format(s->pool, "%s is one too many: the limit is %d headers of your own.", path,
                        SUBMISSION_MOST_HEADERS)};
    LIST_APPEND(s->pool, *s->files, file);
    return true;
}

// The list grows as it is walked. As a compiler does, it looks beside the including file first.
void submission_add_headers(pool *p, submission *files, submission_reader *read, void *context)
{
    header_search s = {.pool = p, .files = files, .read = read, .context = context};
    for (size_t i = 0; i < files->count; i++) {
        if (text_equal(files->items[i].name, LAB_ANSWERS_FILE))
            continue;
        const char *beside = path_parent(p, files->items[i].name);
        for (const char *at = files->items[i].text; at && *at && !is_over(&s);) {
            const char *name = read_line(p, &at);
            if (name && !take(&s, submission_resolve(p, beside, name)) && !text_equal(beside, "."))
                take(&s, submission_resolve(p, ".", name));
        }
    }
}

// ---- Reading and writing a folder ----

// The exact name if it is there, and otherwise every spelling in another letter case.
static text_list candidates(pool *p, text_list present, const char *name)
{
    text_list found = {0};
    bool exact = text_list_has(present, name);
    for (size_t i = 0; i < present.count; i++)
        if (exact ? text_equal(present.items[i], name) : strcasecmp(present.items[i], name) == 0)
            text_list_add(p, &found, present.items[i]);
    return found;
}

static const char *read_source(pool *p, const char *folder, const char *name, link_policy links,
                               fault *f)
{
    const char *real = links == LINKS_FOLLOWED ? path_real(p, path_join(p, folder, name)) : NULL;
    bytes saved = {0};
    if (!file_read_beneath(p, real ? path_parent(p, real) : folder, real ? path_base(real) : name,
                           SUBMISSION_FILE_LIMIT, &saved, f))
        return NULL;
    const char *text = encoding_clean(p, saved);
    if (!text)
        fault_input(f, "%s is not a text file", name);
    return text;
}

static submission_file read_file(pool *p, const char *folder, text_list present, const char *name,
                                 link_policy links)
{
    submission_file file = {.name = name};
    text_list found = candidates(p, present, name);
    fault f = {0};
    if (found.count == 0)
        fault_input(&f, "The submission has no %s", name);
    else if (found.count > 1)
        fault_input(&f, "%s could each be %s", text_join(p, found, " and "), name);
    else
        file.text = read_source(p, folder, found.items[0], links, &f);
    if (!file.text)
        file.problem = text_format(p, "%s.", f.message);
    return file;
}

typedef struct {
    const char *folder;
    link_policy links;
} header_source;

// The path as the folder spells it, or NULL. Windows and macOS ignore letter case in an #include.
static const char *spelling_in(pool *p, const char *folder, const char *path)
{
    text_list steps = text_split(p, path, "/");
    for (size_t i = 0; i < steps.count; i++) {
        text_list present = {0};
        folder_list(p, folder, &present, NULL);
        text_list found = candidates(p, present, steps.items[i]);
        if (found.count != 1)
            return NULL;
        steps.items[i] = found.items[0];
        folder = path_join(p, folder, steps.items[i]);
    }
    return text_join(p, steps, "/");
}

static bool read_header(pool *p, submission_file *file, void *context)
{
    const header_source *source = context;
    pool *listings = pool_new();
    const char *spelling = spelling_in(listings, source->folder, file->name);
    fault f = {0};
    if (spelling)
        file->text = read_source(p, source->folder, spelling, source->links, &f);
    if (spelling && !file->text)
        file->problem = text_format(p, "%s.", f.message);
    pool_free(listings);
    return file->text || file->problem;
}

bool submission_read(pool *p, const char *folder, text_list names, link_policy links,
                     submission *files, fault *f)
{
    *files = (submission){0};
    text_list present = {0};
    if (!folder_list(p, folder, &present, f))
        return false;
    if (project_is_named(names)) {
        *files = project_begin(p, read_file(p, folder, present, PROJECT_MAKEFILE, links));
        project_add_folder(p, files, folder, read_header, &(header_source){folder, links});
        return true;
    }
    for (size_t i = 0; i < names.count; i++)
        LIST_APPEND(p, *files, read_file(p, folder, present, names.items[i], links));
    submission_add_headers(p, files, read_header, &(header_source){folder, links});
    return true;
}

const submission_file *submission_find(const submission *files, const char *name)
{
    for (size_t i = 0; i < files->count; i++)
        if (text_equal(files->items[i].name, name))
            return &files->items[i];
    return NULL;
}

bool submission_write(const submission *files, const char *folder, fault *f)
{
    pool *p = pool_new();
    bool ok = folder_make(folder, f);
    for (size_t i = 0; ok && i < files->count; i++) {
        const submission_file *file = &files->items[i];
        const char *path = path_join(p, folder, file->name);
        ok = !file->text ||
             (folder_make(path_parent(p, path), f) && file_write(path, bytes_of(file->text), f));
    }
    pool_free(p);
    return ok;
}

text_list headers_given(pool *p, text_list editable, submission_reader *read, void *context)
{
    if (project_is_named(editable))
        return (text_list){0};
    text_list roots = words_of(p, "host.h", "main.c", "reference.c", NULL);
    for (size_t i = 0; i < editable.count; i++)
        text_list_add(p, &roots, path_join(p, STARTER_FOLDER, editable.items[i]));
    submission files = {0};
    for (size_t i = 0; i < roots.count; i++) {
        submission_file root = {.name = roots.items[i]};
        read(p, &root, context);
        root.name = path_base(root.name);
        LIST_APPEND(p, files, root);
    }
    submission_add_headers(p, &files, read, context);
    text_list names = {0};
    LIST_EACH(const submission_file, file, files)
        if (text_ends(file->name, ".h") && !strchr(file->name, '/') &&
            !text_list_has(editable, file->name))
            text_list_add(p, &names, file->name);
    return names;
}
