#include "course/submission.h"

#include <strings.h>

#include "base/encoding.h"
#include "base/file.h"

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
        fault absent = {0};
        folder_list(p, folder, &present, &absent);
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
    for (size_t i = 0; i < names.count; i++) {
        submission_file file = read_file(p, folder, present, names.items[i], links);
        LIST_APPEND(p, *files, file);
    }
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
