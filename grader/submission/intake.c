#include "submission/intake.h"

#include "base/folder.h"

static bool take_folder(const intake_request *request, const char *name, fault *f)
{
    pool *p = pool_new();
    intake_student student = {.id = name, .name = name};
    fault unreadable = {0};
    if (!submission_read(p, path_join(p, request->source, name), request->wanted, LINKS_REFUSED,
                         &student.files, &unreadable))
        student.review = unreadable.message;
    bool ok = request->take(&student, request->context, f);
    pool_free(p);
    return ok;
}

bool intake_read(const intake_request *request, const char **kind, fault *f)
{
    pool *p = pool_new();
    text_list names = {0};
    size_t students = 0;
    bool ok = folder_list(p, request->source, &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = path_join(p, request->source, name);
        if (name[0] == '.' || text_equal(name, "__MACOSX") ||
            text_equal(path_real(p, path), path_real(p, request->output_folder)))
            continue;
        if (!path_is_folder(path) || path_is_link(path)) {
            request->remark(text_format(p, "%s is a file or a link, so it is not graded", name),
                            request->context);
            continue;
        }
        students++;
        ok = take_folder(request, name, f);
    }
    pool_free(p);
    *kind = "a folder of student folders";
    return ok && (students > 0 || fault_input(f,
                                              "%s has no subfolders; it should hold one for "
                                              "each student",
                                              request->source));
}
