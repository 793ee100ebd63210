// Takes an open project from an upload: all that lies in the folder of its Makefile.
#include "course/project.h"

#include <string.h>

#include "class/download/upload.h"

// The path from that folder, or NULL if it lies elsewhere.
static const char *path_within(pool *p, const char *folder, const char *path)
{
    const char *prefix = text_equal(folder, ".") ? "" : path_join(p, folder, "");
    return text_starts(path, prefix) ? path + strlen(prefix) : NULL;
}

// A Makefile in the lab's folder beats the course's, and one in a folder above it beats a part's.
static bool is_outranked(const upload *u, const candidate *c)
{
    const char *folder = path_parent(u->pool, c->path);
    LIST_EACH(const candidate, other, u->candidates) {
        const char *above = path_parent(u->pool, other->path);
        const bool is_part = !text_equal(above, folder) && path_within(u->pool, above, c->path);
        const bool is_courses = u->courses.count > 0 && other->location < c->location;
        const bool is_nearer = u->courses.count > 0 && other->location > c->location;
        if (is_nearer || (is_part && !is_courses))
            return true;
    }
    return false;
}

static bool is_mentioned(const submission *files, const char *name)
{
    LIST_EACH(const submission_file, file, *files)
        if (file->text && strstr(file->text, name))
            return true;
    return false;
}

static bool add_within(upload *u, const candidate *c, const char *home, submission *files)
{
    const char *name = path_within(u->pool, home, c->path);
    const char *problem = text_format(u->pool, "%s is not a text file of at most %zu KiB.",
                                      name ? name : "", SUBMISSION_FILE_LIMIT / KIB);
    return !name ||
           project_add(u->pool, files, (submission_file){name, c->text, c->text ? NULL : problem});
}

submission upload_choose_project(upload *u)
{
    pool *p = u->pool;
    shortlist tops = {0};
    LIST_EACH(const candidate, c, u->candidates)
        if (!is_outranked(u, c))
            LIST_APPEND(p, tops, *c);
    submission files = project_begin(p, upload_choose_among(u, tops, PROJECT_MAKEFILE));
    if (u->answer_folders.count == 0) {
        if (u->files > 0)
            upload_review(u, "the project has no Makefile that can be used");
        return files;
    }
    const char *home = u->answer_folders.items[0];
    bool fits = true;
    LIST_EACH(const candidate, c, u->candidates)
        if (!text_equal(path_parent(p, c->path), home))
            fits = fits && add_within(u, c, home, &files);
    LIST_EACH(const candidate, c, u->others)
        fits = fits && add_within(u, c, home, &files);
    LIST_EACH(const submission_file, file, files)
        if (fits && !file->text)
            upload_note(
                u, text_format(p, "%s was left out, as it is not a text file of at most %zu KiB",
                               file->name, SUBMISSION_FILE_LIMIT / KIB));
    if (!fits)
        upload_review(u, files.items[0].problem);
    if (u->others_unlisted > 0 || u->held > UPLOAD_OTHER_TEXT_LIMIT)
        upload_review(u, "the upload is too large to be read whole");
    LIST_EACH(const candidate, c, u->others)
        if (text_equal(home, ".") && c->order.repeat > 0 && !strchr(c->path, '/') && c->text &&
            !is_mentioned(&files, c->path))
            upload_review(u, text_format(p, "Canvas may have renamed %s", c->path));
    return files;
}
