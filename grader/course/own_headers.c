// Finds the headers that a student's files include. The text only says which files travel: an
// #include that the compiler would skip costs nothing, and one that is missed fails everywhere alike.
#include <fnmatch.h>
#include <string.h>

#include "course/submission.h"

enum { LONGEST_PATH = 200, MOST_STEPS = 8, MOST_LOOKUPS = 1000 };

static const char *const header_endings[] = {".h",   ".hh",  ".hpp", ".cl", ".clh",
                                             ".inc", ".inl", ".def", ".c"};

// The lab's files, the kit's headers, and the folders of the grader's own scratch work.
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
} search;

static bool is_over(const search *s)
{
    return s->headers > SUBMISSION_MOST_HEADERS || s->lookups >= MOST_LOOKUPS;
}

// Returns whether the submission now has a file at that path.
static bool take(search *s, const char *path)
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
    search s = {.pool = p, .files = files, .read = read, .context = context};
    for (size_t i = 0; i < files->count; i++) {
        const char *beside = path_parent(p, files->items[i].name);
        for (const char *at = files->items[i].text; at && *at && !is_over(&s);) {
            const char *name = read_line(p, &at);
            if (name && !take(&s, submission_resolve(p, beside, name)) && !text_equal(beside, "."))
                take(&s, submission_resolve(p, ".", name));
        }
    }
}
