#include "result/progress.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

#include "base/encoding.h"

#define LARGEST_FILE (16 * MIB)

enum { PROGRESS_FORMAT = 1 };

static const char *file_of(pool *p, const char *root, const char *lab)
{
    return text_format(p, "%s/" PROGRESS_FOLDER "/progress/%s.json", root, lab);
}

static bool are_counts(json_t *hints)
{
    for (void *at = json_object_iter(hints); at; at = json_object_iter_next(hints, at)) {
        const json_t *given = json_object_iter_value(at);
        if (!json_is_integer(given) || json_integer_value(given) < 0)
            return false;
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
    saved->digest = text_keep(p, digest);
    saved->result = result_from_value(p, "result", record, NULL);
    return saved->result != NULL;
}

static bool read_costs(pool *p, json_t *costs, progress *saved)
{
    for (void *at = json_object_iter(costs); at; at = json_object_iter_next(costs, at)) {
        json_int_t lowest = 0;
        json_int_t solution = 0;
        if (json_unpack(json_object_iter_value(at), "{s:I, s:I}", "lowest", &lowest, "solution",
                        &solution) != 0 ||
            lowest < 0 || solution <= 0)
            return false;
        const lowest_cost cost = {text_keep(p, json_object_iter_key(at)), (uint64_t)lowest,
                                  (uint64_t)solution};
        LIST_APPEND(p, saved->costs, cost);
    }
    return !costs || json_is_object(costs);
}

static json_t *costs_to_json(lowest_costs costs)
{
    json_t *object = costs.count > 0 ? json_object() : NULL;
    LIST_EACH(const lowest_cost, cost, costs)
        json_object_set_new(object, cost->check,
                            json_pack("{s:I, s:I}", "lowest", (json_int_t)cost->lowest, "solution",
                                      (json_int_t)cost->solution));
    return object;
}

static void note_cost(pool *p, lowest_costs *costs, const check_result *check)
{
    const lowest_cost now = {check->name, check->count.value, check->count.solution};
    LIST_EACH(lowest_cost, cost, *costs) {
        if (!text_equal(cost->check, now.check))
            continue;
        if (now.lowest < cost->lowest || now.solution != cost->solution)
            *cost = now;
        return;
    }
    LIST_APPEND(p, *costs, now);
}

static json_int_t format_of(const json_t *object)
{
    return json_integer_value(json_object_get(object, "format"));
}

// Returns the counts of hints, for the caller to release, or NULL.
static json_t *load(pool *p, const char *path, progress *saved, fault *f)
{
    *saved = (progress){0};
    if (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return json_object();
    bytes contents = {0};
    if (!file_read(p, path, LARGEST_FILE, &contents, f))
        return NULL;
    const char *text = encoding_clean(p, contents);
    json_t *object = text ? json_loads(text, 0, NULL) : NULL;
    json_t *hints = NULL;
    if (format_of(object) > PROGRESS_FORMAT ||
        format_of(json_object_get(object, "result")) > RESULT_FORMAT)
        fault_input(f, "%s needs a newer clkit, and is left as it is", path);
    else if (format_of(object) >= 1 && are_counts(json_object_get(object, "hints")) &&
             read_result(p, object, saved) &&
             read_costs(p, json_object_get(object, "costs"), saved))
        hints = json_incref(json_object_get(object, "hints"));
    else
        fault_input(f, "%s is damaged, and is left as it is. Move it away and check the lab again",
                    path);
    json_decref(object);
    return hints;
}

// It takes the hints that load() gave, so a damaged or newer file is never written over.
static bool store(pool *p, const char *path, progress saved, json_t *hints, fault *f)
{
    json_t *record = saved.result ? result_to_value(saved.result) : NULL;
    json_t *object =
        json_pack("{s:i, s:s*, s:o, s:o*, s:o*}", "format", PROGRESS_FORMAT, "digest", saved.digest,
                  "hints", hints, "result", record, "costs", costs_to_json(saved.costs));
    const char *text = result_value_text(p, object);
    return folder_make(path_parent(p, path), f) && file_store(path, bytes_of(text), f);
}

bool progress_load(pool *p, const char *root, const char *lab, progress *saved, fault *f)
{
    json_t *hints = load(p, file_of(p, root, lab), saved, f);
    const bool ok = hints != NULL;
    json_decref(hints);
    return ok;
}

bool progress_record(pool *p, const char *root, const result *r, const char *digest, fault *f)
{
    const char *path = file_of(p, root, r->lab);
    progress saved = {0};
    json_t *hints = load(p, path, &saved, f);
    LIST_EACH(const check_result, check, r->checks)
        if (result_check_has_cost(check))
            note_cost(p, &saved.costs, check);
    return hints && store(p, path, (progress){r, digest, saved.costs}, hints, f);
}

size_t progress_count_hint(pool *p, const char *root, const char *lab, const char *topic,
                           size_t most, fault *f)
{
    const char *path = file_of(p, root, lab);
    progress saved = {0};
    json_t *hints = load(p, path, &saved, f);
    if (!hints)
        return 0;
    size_t given = (size_t)json_integer_value(json_object_get(hints, topic));
    given = given < most ? given + 1 : most;
    json_object_set_new(hints, topic, json_integer((json_int_t)given));
    return store(p, path, saved, hints, f) ? given : 0;
}
