#include "result/gradebook.h"

#include <jansson.h>
#include <string.h>

#include "base/folder.h"

static bool check_format(const char *marker, fault *f)
{
    json_t *object = json_load_file(marker, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    json_decref(object);
    if (format > GRADEBOOK_FORMAT)
        return fault_input(f, "%s has format %lld, which needs a newer clkit", marker, format);
    return format >= 1 || fault_input(f, "%s is damaged: it gives no format", marker);
}

static bool start_gradebook(pool *p, const char *folder, const char *marker, fault *f)
{
    static const char *const own_names[] = {"grades.csv", "students"};
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        if (path_exists(path_join(p, folder, own_names[i])))
            return fault_input(f, "%s holds '%s', which clkit did not write; choose another folder",
                               folder, own_names[i]);
    return folder_make(folder, f) &&
           file_store(marker, bytes_of(text_format(p, "{\"format\": %d}\n", GRADEBOOK_FORMAT)), f);
}

bool gradebook_open(const char *folder, fault *f)
{
    pool *p = pool_new();
    const char *marker = path_join(p, folder, "clkit.json");
    bool ok = path_exists(marker) ? check_format(marker, f) : start_gradebook(p, folder, marker, f);
    ok = ok && folder_make(path_join(p, folder, "students"), f);
    pool_free(p);
    return ok;
}

bool gradebook_store(const char *folder, const char *student, const result *r, fault *f)
{
    pool *p = pool_new();
    const char *path = text_format(p, "%s/students/%s/%s.json", folder, student, r->lab);
    fault absent = {0};
    const result *old = result_load(p, path, &absent);
    bool keep_old = old && text_equal(result_standing(old), "graded") &&
                    !text_equal(result_standing(r), "graded");
    bool ok = keep_old || (folder_make(path_parent(p, path), f) && result_store(r, path, f));
    pool_free(p);
    return ok;
}

static bool visit_student(const char *folder, gradebook_visitor *visit, void *context, fault *f)
{
    pool *p = pool_new();
    text_list names = {0};
    bool ok = !path_is_folder(folder) || folder_list(p, folder, &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *path = path_join(p, folder, names.items[i]);
        if (!text_ends(path, ".json") || names.items[i][0] == '.')
            continue;
        const result *r = result_load(p, path, f);
        ok = r && visit(r, text_copy(p, path, strlen(path) - strlen(".json")), context, f);
    }
    pool_free(p);
    return ok;
}

bool gradebook_visit(const char *folder, gradebook_visitor *visit, void *context, fault *f)
{
    pool *p = pool_new();
    const char *students = path_join(p, folder, "students");
    text_list names = {0};
    bool ok = folder_list(p, students, &names, f);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = visit_student(path_join(p, students, names.items[i]), visit, context, f);
    pool_free(p);
    return ok;
}
