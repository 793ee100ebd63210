#include "class/folder/gradebook.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>

#include "base/digest.h"
#include "base/file.h"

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
    static const char *const own_names[] = {"grades.csv", "index.html", "similarity", "students"};
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        // Another run may have begun the folder since the marker was looked for.
        if (path_exists(path_join(p, folder, own_names[i])) && !path_exists(marker))
            return fault_input(f, "%s holds '%s', which clkit did not write; choose another folder",
                               folder, own_names[i]);
    return gradebook_make_private(folder, f) &&
           file_store(marker, bytes_of(text_format(p, "{\"format\": %d}\n", GRADEBOOK_FORMAT)), f);
}

bool gradebook_open(const char *folder, fault *f)
{
    pool *p = pool_new();
    const char *marker = path_join(p, folder, "clkit.json");
    bool ok = path_exists(marker) ? check_format(marker, f) && gradebook_make_private(folder, f)
                                  : start_gradebook(p, folder, marker, f);
    ok = ok && folder_make(path_join(p, folder, "students"), f);
    pool_free(p);
    return ok;
}

bool gradebook_open_existing(const char *folder, fault *f)
{
    pool *p = pool_new();
    const char *marker = path_join(p, folder, "clkit.json");
    bool ok = path_exists(marker)
                  ? check_format(marker, f)
                  : fault_input(f, "%s is not a folder that 'clkit grade' wrote", folder);
    pool_free(p);
    return ok;
}

int gradebook_lock(const char *folder, void (*waiting)(void), fault *f)
{
    pool *p = pool_new();
    int fd = open(path_join(p, folder, ".lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    pool_free(p);
    if (fd < 0) {
        fault_machine(f, "cannot write in %s: %s", folder, strerror(errno));
        return -1;
    }
    // Some cluster file systems have no locks. Whole files and renames still keep records sound.
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        waiting();
        while (flock(fd, LOCK_EX) != 0 && errno == EINTR)
            continue;
    }
    return fd;
}

bool gradebook_load_seed(const char *folder, const char *lab, bool *found, uint64_t *seed, fault *f)
{
    pool *p = pool_new();
    const char *path = text_format(p, "%s/seeds/%s", folder, lab);
    *found = path_exists(path);
    const char *text = *found ? file_read_text(p, path, KIB, f) : NULL;
    bool ok = !*found ||
              (text && text_to_number(text_trim(p, text), seed) && *seed <= RESULT_LARGEST_SEED) ||
              fault_input(f, "%s should hold a seed; give it again with --seed", path);
    pool_free(p);
    return ok;
}

bool gradebook_store_seed(const char *folder, const char *lab, uint64_t seed, fault *f)
{
    pool *p = pool_new();
    const char *path = text_format(p, "%s/seeds/%s", folder, lab);
    bool ok = folder_make(path_parent(p, path), f) &&
              file_update(path, bytes_of(text_format(p, "%" PRIu64 "\n", seed)), true, f);
    pool_free(p);
    return ok;
}

static const char *folder_name(pool *p, const char *student)
{
    text_list pieces = {0};
    for (const unsigned char *c = (const unsigned char *)student; *c; c++) {
        bool unsafe = *c < ' ' || *c == '/' || *c == '%' || (*c == '.' && pieces.count == 0);
        text_list_add(p, &pieces, unsafe ? text_format(p, "%%%02X", *c) : text_format(p, "%c", *c));
    }
    const char *name = text_join(p, pieces, "");
    return strlen(name) <= NAME_MAX ? name : digest_hex(p, bytes_of(student));
}

const char *gradebook_place(pool *p, const char *folder, const char *student, const char *lab)
{
    return text_format(p, "%s/%s/%s", path_join(p, folder, "students"), folder_name(p, student),
                       lab);
}

const char *gradebook_record_path(pool *p, const char *place)
{
    return text_format(p, "%s.json", place);
}

const char *gradebook_handin_path(pool *p, const char *place)
{
    return path_join(p, place, "handin.json");
}

const char *gradebook_attempts_path(pool *p, const char *place)
{
    return text_format(p, "%s.attempts", place);
}

bool gradebook_places(pool *p, const char *folder, const char *lab, text_list *places, fault *f)
{
    const char *students = path_join(p, folder, "students");
    text_list names = {0};
    bool ok = folder_list(p, students, &names, f);
    for (size_t i = 0; i < names.count; i++) {
        const char *place = text_format(p, "%s/%s/%s", students, names.items[i], lab);
        if (path_exists(gradebook_handin_path(p, place)))
            text_list_add(p, places, place);
    }
    return ok;
}

// The record that an entry of a student's folder stands for, or NULL.
static const char *record_of(pool *p, const char *path, const char **place)
{
    if (text_ends(path, ".json") && path_base(path)[0] != '.') {
        *place = text_copy(p, path, strlen(path) - strlen(".json"));
        return path;
    }
    *place = path;
    const char *handin = gradebook_handin_path(p, path);
    return path_exists(handin) && !path_exists(gradebook_record_path(p, path)) ? handin : NULL;
}

static bool visit_student(const char *folder, const char *lab, gradebook_visitor *visit,
                          void *context, fault *f)
{
    pool *p = pool_new();
    text_list names = {0};
    bool ok = !path_is_folder(folder) || folder_list(p, folder, &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *place = NULL;
        const char *path = record_of(p, path_join(p, folder, names.items[i]), &place);
        path = !lab || text_equal(path_base(place), lab) ? path : NULL;
        const result *r = path ? result_load(p, path, f) : NULL;
        ok = !path || (r && visit(r, place, context, f));
    }
    pool_free(p);
    return ok;
}

bool gradebook_visit_lab(const char *folder, const char *lab, gradebook_visitor *visit,
                         void *context, fault *f)
{
    pool *p = pool_new();
    const char *students = path_join(p, folder, "students");
    text_list names = {0};
    bool ok = folder_list(p, students, &names, f);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = visit_student(path_join(p, students, names.items[i]), lab, visit, context, f);
    pool_free(p);
    return ok;
}

bool gradebook_visit(const char *folder, gradebook_visitor *visit, void *context, fault *f)
{
    return gradebook_visit_lab(folder, NULL, visit, context, f);
}
