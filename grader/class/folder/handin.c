#include "class/folder/handin.h"

#include "class/folder/gradebook.h"

#define NOT_GRADED_YET "It has not been graded yet."

result handin_blank_result(pool *p, const lab *l, check_status status, const char *reason)
{
    result r = {.lab = l->name, .title = l->title};
    for (size_t i = 0; i < l->checks.count; i++) {
        check_result check = {.name = l->checks.items[i].name,
                              .status = status,
                              .max_score = l->checks.items[i].points,
                              .reason = reason};
        LIST_APPEND(p, r.checks, check);
    }
    return r;
}

bool handin_store_facts(const char *place, const lab *l, const handin_facts *facts, fault *f)
{
    pool *p = pool_new();
    result r = handin_blank_result(p, l, STATUS_SKIP, NULL);
    r.incomplete = NOT_GRADED_YET;
    r.handin = *facts;
    bool ok = result_store(&r, gradebook_handin_path(p, place), f);
    pool_free(p);
    return ok;
}

bool handin_load_facts(pool *p, const char *place, handin_facts *facts, fault *f)
{
    const result *r = result_load(p, gradebook_handin_path(p, place), f);
    if (r)
        *facts = r->handin;
    return r != NULL;
}

static bool load_file(pool *p, submission_file *file, void *context)
{
    const char *path = path_join(p, *(const char **)context, file->name);
    fault unusable = {0};
    // Cleaning can lengthen a file: one byte of Windows-1252 may become three of UTF-8.
    file->text = file_read_text(p, path, 3 * SUBMISSION_FILE_LIMIT, &unusable);
    if (!file->text)
        file->problem =
            file_read_text(p, text_format(p, "%s" HANDIN_PROBLEM, path), MIB, &unusable);
    return file->text || file->problem;
}

submission handin_load_files(pool *p, const char *place, const lab *l)
{
    submission files = {0};
    for (size_t i = 0; i < l->files.count; i++) {
        submission_file file = {.name = l->files.items[i]};
        if (!load_file(p, &file, (void *)&place))
            file.problem = text_format(p, "The submission has no %s.", file.name);
        LIST_APPEND(p, files, file);
    }
    submission_add_headers(p, &files, load_file, (void *)&place);
    return files;
}

bool handin_load(pool *p, const char *place, const lab *l, handin *h, fault *f)
{
    h->files = handin_load_files(p, place, l);
    return handin_load_facts(p, place, &h->facts, f);
}
