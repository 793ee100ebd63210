#include "class/folder/attempt_log.h"

#include <jansson.h>

#include "class/folder/gradebook.h"

static const char *log_path(pool *p, const char *place)
{
    return path_join(p, gradebook_attempts_path(p, place), "list.json");
}

attempt *attempt_at(const attempt_log *log, unsigned number)
{
    return &log->all.items[number - 1];
}

unsigned attempt_origin(const attempt_log *log, unsigned number)
{
    unsigned mended = attempt_at(log, number)->mend_of;
    return mended ? mended : number;
}

const char *attempt_place(pool *p, const char *place, unsigned number)
{
    return text_format(p, "%s/%u", gradebook_attempts_path(p, place), number);
}

static const char *get_text(pool *p, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text_format(p, "%s", text) : NULL;
}

static bool get_number(const json_t *object, const char *key, size_t highest, unsigned *number)
{
    const json_t *value = json_object_get(object, key);
    *number = (unsigned)json_integer_value(value);
    return json_is_integer(value) && (size_t)json_integer_value(value) <= highest;
}

static bool get_log(pool *p, const json_t *object, attempt_log *log)
{
    const json_t *all = json_object_get(object, "attempts");
    size_t count = json_array_size(all);
    bool ok = get_number(object, "latest", count, &log->latest) && log->latest > 0 &&
              get_number(object, "counts", count, &log->counts) && log->counts > 0 &&
              get_number(object, "shown", count, &log->shown);
    for (size_t i = 0; ok && i < count; i++) {
        const json_t *item = json_array_get(all, i);
        attempt a = {.id = get_text(p, item, "id"),
                     .order = get_text(p, item, "order"),
                     .digest = get_text(p, item, "digest"),
                     .doubt = get_text(p, item, "doubt"),
                     .inherited = json_is_true(json_object_get(item, "inherited")),
                     .reviewed = json_is_true(json_object_get(item, "reviewed"))};
        ok = a.digest && get_number(item, "mend_of", count, &a.mend_of);
        LIST_APPEND(p, log->all, a);
    }
    return ok;
}

bool attempt_log_load(pool *p, const char *place, attempt_log *log, fault *f)
{
    *log = (attempt_log){0};
    const char *path = log_path(p, place);
    // A first attempt is written before its list. A new list must not bury any other.
    if (!path_exists(path))
        return !path_exists(attempt_place(p, place, 2)) ||
               fault_input(f, "%s is missing; restore it, or move its folder away", path);
    const char *text = file_read_text(p, path, 16 * MIB, f);
    if (!text)
        return false;
    json_t *object = json_loads(text, 0, NULL);
    bool ok = get_log(p, object, log);
    json_decref(object);
    return ok || fault_input(f, "%s is damaged; restore it, or move its folder away", path);
}

bool attempt_log_store(const char *place, const attempt_log *log, fault *f)
{
    json_t *all = json_array();
    for (size_t i = 0; i < log->all.count; i++) {
        const attempt *a = &log->all.items[i];
        json_array_append_new(all, json_pack("{s:s*, s:s*, s:s, s:s*, s:i, s:b, s:b}", "id", a->id,
                                             "order", a->order, "digest", a->digest, "doubt",
                                             a->doubt, "mend_of", (int)a->mend_of, "inherited",
                                             a->inherited, "reviewed", a->reviewed));
    }
    json_t *object = json_pack("{s:i, s:i, s:i, s:o}", "latest", (int)log->latest, "counts",
                               (int)log->counts, "shown", (int)log->shown, "attempts", all);
    pool *p = pool_new();
    const char *text = pool_adopt(p, json_dumps(object, JSON_INDENT(2)));
    json_decref(object);
    bool ok = file_update(log_path(p, place), bytes_of(text_format(p, "%s\n", text)), true, f);
    pool_free(p);
    return ok;
}
