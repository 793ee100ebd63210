// A file that could not be taken is kept as NAME.problem, which says why.
#include "engine/handin.h"

#include <stdio.h>

#include "base/encoding.h"
#include "base/folder.h"
#include "result/gradebook.h"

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

static const char *problem_path(pool *p, const char *place, const char *name)
{
    return text_format(p, "%s/%s.problem", place, name);
}

static bool store_file(pool *p, const char *place, const submission_file *file, fault *f)
{
    const char *text = path_join(p, place, file->name);
    const char *problem = problem_path(p, place, file->name);
    if (!file_update(file->text ? text : problem, bytes_of(file->text ? file->text : file->problem),
                     false, f))
        return false;
    remove(file->text ? problem : text);
    return true;
}

static const char *one_line(pool *p, const char *text)
{
    return text ? encoding_one_line(p, text, KIB) : NULL;
}

bool handin_store(const char *folder, const lab *l, const intake_student *student, fault *f)
{
    pool *p = pool_new();
    const char *place = gradebook_place(p, folder, student->id, l->name);
    bool ok = folder_make(place, f);
    for (size_t i = 0; ok && i < student->files.count; i++)
        ok = store_file(p, place, &student->files.items[i], f);
    result r = handin_blank_result(p, l, STATUS_SKIP, NULL);
    r.incomplete = NOT_GRADED_YET;
    r.handin = (handin_facts){.student = one_line(p, student->id),
                              .name = one_line(p, student->name),
                              .aliases = student->aliases,
                              .submitted = student->submitted,
                              .late = student->late,
                              .review = student->review,
                              .notes = student->notes};
    ok = ok &&
         file_update(gradebook_handin_path(p, place), bytes_of(result_to_json(p, &r)), false, f);
    pool_free(p);
    return ok;
}

static submission_file load_file(pool *p, const char *place, const char *name)
{
    submission_file file = {.name = name};
    fault absent = {0};
    // Cleaning can lengthen a file: one byte of Windows-1252 may become three of UTF-8.
    file.text = file_read_text(p, path_join(p, place, name), 3 * SUBMISSION_FILE_LIMIT, &absent);
    if (!file.text)
        file.problem = file_read_text(p, problem_path(p, place, name), MIB, &absent);
    if (!file.text && !file.problem)
        file.problem = text_format(p, "The submission has no %s.", name);
    return file;
}

bool handin_load(pool *p, const char *place, const lab *l, handin *h, fault *f)
{
    const result *r = result_load(p, gradebook_handin_path(p, place), f);
    if (!r)
        return false;
    *h = (handin){.facts = r->handin};
    for (size_t i = 0; i < l->files.count; i++) {
        submission_file file = load_file(p, place, l->files.items[i]);
        LIST_APPEND(p, h->files, file);
    }
    return true;
}
