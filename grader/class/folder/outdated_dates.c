#include "class/folder/outdated_dates.h"

#include <sys/stat.h>

#include "class/folder/fingerprint.h"
#include "class/folder/gradebook.h"

// A copy or a checkout gives the files of one folder new dates, in any order but this close.
#define COPY_SECONDS 2.0

// 0 for a file that is not there.
static double written_at(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return 0;
    return (double)about.st_mtim.tv_sec + (double)about.st_mtim.tv_nsec / 1e9;
}

bool outdated_date_lab(pool *p, const course *c, const lab *l, lab_dates *dates, fault *f)
{
    text_list sources = {0};
    if (!fingerprint_lab_sources(p, l, &sources, f))
        return false;
    const char *hidden = path_join(p, course_solution_folder(p, c, l), "hidden.ini");
    if (path_exists(hidden))
        text_list_add(p, &sources, hidden);
    dates->oldest = dates->newest = written_at(l->manifest);
    for (size_t i = 0; i < sources.count; i++) {
        double date = written_at(sources.items[i]);
        dates->oldest = date < dates->oldest ? date : dates->oldest;
        dates->newest = date > dates->newest ? date : dates->newest;
    }
    return true;
}

static bool has_same_checks(const lab *l, const result *r)
{
    for (size_t i = 0; i < r->checks.count; i++) {
        const lab_check *check = lab_find_check(l, r->checks.items[i].name);
        if (!check || check->points != r->checks.items[i].max_score)
            return false;
    }
    return r->checks.count == l->checks.count;
}

bool outdated_lab_changed(pool *p, const lab *l, lab_dates dates, const result *r,
                          const char *place)
{
    double graded = written_at(gradebook_record_path(p, place));
    bool copied_since = dates.oldest >= graded && dates.newest - dates.oldest <= COPY_SECONDS;
    return !has_same_checks(l, r) || (dates.newest > graded && !copied_since);
}

// The tree for finding plagiarism holds each file as it was when a run last came to its end.
static bool was_reported(pool *p, const char *folder, const lab *l, const submission_file *file,
                         const char *place)
{
    const char *tree = text_format(p, "%s/similarity/%s/students", folder, l->name);
    const char *copy = text_format(p, "%s/%s/%s%s", tree, path_base(path_parent(p, place)),
                                   file->name, text_ends(file->name, ".c") ? "" : ".c");
    fault absent = {0};
    return !path_exists(tree) ||
           text_equal(file_read_text(p, copy, 3 * SUBMISSION_FILE_LIMIT, &absent), file->text);
}

bool outdated_files_changed(pool *p, const char *folder, const lab *l, const submission *files,
                            const char *place)
{
    double graded = written_at(gradebook_record_path(p, place));
    for (size_t i = 0; i < files->count; i++) {
        const submission_file *file = &files->items[i];
        double written =
            written_at(text_format(p, "%s/%s%s", place, file->name, file->text ? "" : ".problem"));
        bool may_be_newer = written == 0 || written > graded - COPY_SECONDS;
        if (written > graded + COPY_SECONDS ||
            (may_be_newer && !was_reported(p, folder, l, file, place)))
            return true;
    }
    return false;
}
