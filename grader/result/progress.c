#include "result/progress.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"

#define LARGEST_FILE (16 * MIB)

static const char *file_of(pool *p, const char *root, const char *lab)
{
    return text_format(p, "%s/" PROGRESS_FOLDER "/progress/%s.json", root, lab);
}

size_t *progress_hints(pool *p, progress *saved, const char *check)
{
    for (size_t i = 0; i < saved->hints.count; i++)
        if (text_equal(saved->hints.items[i].check, check))
            return &saved->hints.items[i].given;
    hint_count none = {text_format(p, "%s", check), 0};
    LIST_APPEND(p, saved->hints, none);
    return &saved->hints.items[saved->hints.count - 1].given;
}

static bool read_hints(pool *p, json_t *hints, progress *saved)
{
    for (void *at = json_object_iter(hints); at; at = json_object_iter_next(hints, at)) {
        const json_t *given = json_object_iter_value(at);
        if (!json_is_integer(given) || json_integer_value(given) < 0)
            return false;
        *progress_hints(p, saved, json_object_iter_key(at)) = (size_t)json_integer_value(given);
    }
    return json_is_object(hints);
}

static bool read_result(pool *p, const json_t *object, progress *saved)
{
    const json_t *record = json_object_get(object, "result");
    const char *digest = json_string_value(json_object_get(object, "digest"));
    if (!record)
        return true;
    if (!digest || !json_is_object(record))
        return false;
    fault unused = {0};
    saved->digest = text_format(p, "%s", digest);
    saved->result = result_from_value(p, "result", record, &unused);
    return saved->result != NULL;
}

static json_int_t format_of(const json_t *object)
{
    return json_integer_value(json_object_get(object, "format"));
}

bool progress_load(pool *p, const char *root, const char *lab, progress *saved, fault *f)
{
    *saved = (progress){0};
    const char *path = file_of(p, root, lab);
    if (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return true;
    bytes contents = {0};
    if (!file_read(p, path, LARGEST_FILE, &contents, f))
        return false;
    const char *text = encoding_clean(p, contents);
    json_t *object = text ? json_loads(text, 0, NULL) : NULL;
    bool is_newer = format_of(object) > PROGRESS_FORMAT ||
                    format_of(json_object_get(object, "result")) > RESULT_FORMAT;
    progress found = {0};
    bool ok = format_of(object) >= 1 && read_result(p, object, &found) &&
              read_hints(p, json_object_get(object, "hints"), &found);
    json_decref(object);
    if (is_newer)
        return fault_input(f, "%s needs a newer clkit, and is left as it is", path);
    if (!ok)
        return fault_input(
            f, "%s is damaged, and is left as it is. Move it away and check the lab again", path);
    *saved = found;
    return true;
}

static const char *to_json(pool *p, const progress *saved)
{
    json_t *hints = json_object();
    for (size_t i = 0; i < saved->hints.count; i++)
        json_object_set_new(hints, saved->hints.items[i].check,
                            json_integer((json_int_t)saved->hints.items[i].given));
    json_t *record = saved->result ? result_to_value(saved->result) : NULL;
    json_t *object = json_pack("{s:i, s:s*, s:o, s:o*}", "format", PROGRESS_FORMAT, "digest",
                               saved->digest, "hints", hints, "result", record);
    return result_value_text(p, object);
}

bool progress_store(const progress *saved, const char *root, const char *lab, fault *f)
{
    pool *p = pool_new();
    const char *path = file_of(p, root, lab);
    bool ok =
        folder_make(path_parent(p, path), f) && file_store(path, bytes_of(to_json(p, saved)), f);
    pool_free(p);
    return ok;
}

bool progress_record(pool *p, const char *root, const result *r, const char *digest, fault *f)
{
    progress saved = {0};
    if (!progress_load(p, root, r->lab, &saved, f))
        return false;
    saved.result = r;
    saved.digest = digest;
    return progress_store(&saved, root, r->lab, f);
}

size_t progress_count_hint(pool *p, const char *root, const char *lab, const char *check,
                           size_t most, fault *f)
{
    progress saved = {0};
    if (!progress_load(p, root, lab, &saved, f))
        return 0;
    size_t *given = progress_hints(p, &saved, check);
    *given = *given < most ? *given + 1 : most;
    return progress_store(&saved, root, lab, f) ? *given : 0;
}
