#include "ship/marker.h"

#include <fnmatch.h>
#include <jansson.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "base/file.h"

#define LARGEST_MARKER (16 * MIB)

// What a new repository on a hosting service, or a file manager, puts in a folder.
static const char *const fresh_patterns[] = {
    ".git", ".gitignore", ".gitattributes", ".DS_Store", "README*", "LICEN[CS]E*", "COPYING*"};

static bool is_fresh(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(fresh_patterns); i++)
        if (fnmatch(fresh_patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool may_start_in(pool *p, const char *folder, fault *f)
{
    text_list names = {0};
    if (path_exists(folder) && !folder_list(p, folder, &names, f))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!is_fresh(names.items[i]))
            return fault_input(f, "%s holds %s and is not a handout. Name a new or empty folder",
                               folder, names.items[i]);
    return true;
}

// A listed file may get removed, so it must lie in the handout and not in git's own folder.
static bool is_inside(pool *p, const char *path)
{
    text_list steps = text_split(p, path, "/");
    return steps.count > 0 && *path != '/' && !text_list_has(steps, "..") &&
           !text_list_has(steps, ".git");
}

static bool read_files(pool *p, json_t *files, marker *m)
{
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *digest = json_string_value(json_object_iter_value(at));
        if (!digest || !is_inside(p, json_object_iter_key(at)))
            return false;
        marked_file file = {text_format(p, "%s", json_object_iter_key(at)),
                            text_format(p, "%s", digest)};
        LIST_APPEND(p, m->files, file);
    }
    return json_is_object(files);
}

static bool read_labs(pool *p, const json_t *labs, marker *m)
{
    for (size_t i = 0; i < json_array_size(labs); i++) {
        const char *name = json_string_value(json_array_get(labs, i));
        if (!name)
            return false;
        text_list_add(p, &m->labs, text_format(p, "%s", name));
    }
    return json_is_array(labs);
}

bool marker_load(pool *p, const char *folder, marker *m, fault *f)
{
    *m = (marker){0};
    const char *path = path_join(p, folder, MARKER_FILE);
    if (!path_exists(path))
        return may_start_in(p, folder, f);
    const char *text = file_read_text(p, path, LARGEST_MARKER, f);
    if (!text)
        return false;
    json_t *object = json_loads(text, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    bool ok = format == MARKER_FORMAT && read_labs(p, json_object_get(object, "labs"), m) &&
              read_files(p, json_object_get(object, "files"), m);
    json_decref(object);
    if (format > MARKER_FORMAT)
        return fault_input(f, "%s needs a newer clkit", path);
    return ok || fault_input(f, "%s is damaged. Restore it from git, or name a new folder", path);
}

bool marker_store(pool *p, const char *folder, const marker *m, fault *f)
{
    json_t *labs = json_array();
    for (size_t i = 0; i < m->labs.count; i++)
        json_array_append_new(labs, json_string(m->labs.items[i]));
    json_t *files = json_object();
    for (size_t i = 0; i < m->files.count; i++)
        json_object_set_new(files, m->files.items[i].path, json_string(m->files.items[i].digest));
    json_t *object =
        json_pack("{s:i, s:o, s:o}", "format", MARKER_FORMAT, "labs", labs, "files", files);
    const char *text = pool_adopt(p, json_dumps(object, JSON_INDENT(2)));
    json_decref(object);
    return file_update(path_join(p, folder, MARKER_FILE), bytes_of(text_format(p, "%s\n", text)),
                       true, f);
}

const char *marker_digest_at(const marker *m, const char *path)
{
    for (size_t i = 0; i < m->files.count; i++)
        if (text_equal(m->files.items[i].path, path))
            return m->files.items[i].digest;
    return NULL;
}

const char *marker_digest_of(pool *p, bytes data)
{
    const char *text = encoding_clean(p, data);
    return digest_hex(p, text ? bytes_of(text) : data);
}
