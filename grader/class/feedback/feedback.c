// Packs the pages into archives. All are made and their places checked before any is written.
#include "class/feedback/feedback.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/zip.h"
#include "class/folder/folder.h"

#define ENDING ".zip"

// Canvas gives the file the name of the student's own attachment.
#define CANVAS_PREFACE                                                                             \
    "This is your feedback, as a web page. If you see it as text, rename the file to "             \
    "feedback.html and open it again."

typedef struct {
    const char *path;
    bytes packed; // without data, an archive of an earlier export is to be removed
    const char *remark;
} archive_file;

typedef struct {
    pool *pool;
    const feedback_request *request;
    LIST_OF(archive_file) files;
    fault *fault;
} packing;

static bool is_feedback_archive(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct archive *zip = archive_read_new();
    struct archive_entry *first = NULL;
    archive_read_support_format_zip(zip);
    // A name that the locale cannot spell is only a warning, and is then not given.
    bool ours = archive_read_open_filename(zip, path, 64 * KIB) == ARCHIVE_OK &&
                archive_read_next_header(zip, &first) >= ARCHIVE_WARN &&
                archive_entry_mtime(first) == ZIP_FILE_TIME && archive_entry_perm(first) == 0600;
    archive_read_free(zip);
    return ours;
}

// The download is a zip too, and is easily named by mistake.
static bool check_place(pool *p, const char *path, fault *f)
{
    return file_check_place(p, path, f) &&
           (!path_exists(path) || is_feedback_archive(path) ||
            fault_input(f,
                        "%s is not feedback that clkit wrote, so it stays; give --feedback "
                        "another name",
                        path));
}

bool feedback_check_request(pool *p, const feedback_request *request, fault *f)
{
    if (request->comment_column &&
        (!request->archive || strcasecmp(request->system, "moodle") != 0))
        return fault_input(f, "--comment-column needs --to moodle and --feedback");
    if (!request->archive)
        return true;
    if (!text_ends(text_lower(p, request->archive), ENDING))
        return fault_input(f, "--feedback needs a name that ends in " ENDING ", not '%s'",
                           request->archive);
    return check_place(p, request->archive, f);
}

static bool pack(packing *job, const exported_lab *exported, planned_pages pages, bool is_upload,
                 const char *path)
{
    pool *p = job->pool;
    archive_file file = {.path = path};
    if (pages.count == 0) {
        if (is_feedback_archive(path))
            LIST_APPEND(p, job->files, file);
        return true;
    }
    const lab *l = outdated_lab(p, job->request->folder, exported->name);
    bool to_canvas = is_upload && strcasecmp(job->request->system, "canvas") == 0;
    bool ok = check_place(p, path, job->fault);
    zip_writer *zip = zip_begin(p);
    for (size_t i = 0; ok && i < pages.count; i++) {
        LOCAL_POOL(scratch);
        bytes html = {0};
        ok = feedback_page(scratch, exported, l, &pages.items[i], to_canvas ? CANVAS_PREFACE : NULL,
                           &html, job->fault);
        if (ok)
            zip_add(zip, pages.items[i].name, html, 0600);
    }
    file.remark = text_format(
        p, "wrote %zu page%s of feedback to %s; %s", pages.count, text_plural(pages.count), path,
        !is_upload  ? "hand each to its student"
        : to_canvas ? "upload it with 'Re-Upload Submissions'"
                    : "upload it with 'Upload multiple feedback files in a zip'");
    ok = zip_finish(zip, path, &file.packed, job->fault) && ok;
    LIST_APPEND(p, job->files, file);
    return ok;
}

static bool pack_lab(packing *job, const exported_lab *exported, bool among_several,
                     text_list *remarks)
{
    pool *p = job->pool;
    const char *asked = job->request->archive;
    const char *stem = text_copy(p, asked, strlen(asked) - strlen(ENDING));
    const char *ending = asked + strlen(stem);
    if (among_several)
        stem = text_format(p, "%s-%s", stem, path_base(exported->name));
    const char *first = text_format(p, "%s%s", stem, ending);
    const char *second = text_format(p, "%s-by-hand%s", stem, ending);
    delivery plan = delivery_plan(p, job->request, exported);
    text_list_add_all(p, remarks, plan.remarks);
    bool has_upload = plan.upload.count > 0;
    return pack(job, exported, has_upload ? plan.upload : plan.by_hand, has_upload, first) &&
           pack(job, exported, has_upload ? plan.by_hand : plan.upload, false, second);
}

static bool store(const archive_file *file, fault *f)
{
    if (!file->packed.data)
        return remove(file->path) == 0 ||
               fault_machine(f, "cannot remove %s, which is out of date: %s", file->path,
                             strerror(errno));
    mode_t usual = umask(S_IRWXG | S_IRWXO);
    bool ok = file_store(file->path, file->packed, f);
    umask(usual);
    return ok;
}

bool feedback_return(pool *p, const feedback_request *request, const export_outcome *outcome,
                     text_list *remarks, fault *f)
{
    packing job = {.pool = p, .request = request, .fault = f};
    bool moodle = strcasecmp(request->system, "moodle") == 0;
    LIST_EACH(const exported_lab, exported, outcome->labs)
        if ((moodle && !feedback_fill_comments(p, request->comment_column, outcome->sheet, exported,
                                               remarks, f)) ||
            !pack_lab(&job, exported, outcome->labs.count > 1, remarks))
            return false;
    LIST_EACH(const archive_file, file, job.files) {
        if (!store(file, f))
            return false;
        if (file->remark)
            text_list_add(p, remarks, file->remark);
    }
    return true;
}
