#include "class/class_falls.h"

#include <stdio.h>

#include "class/folder/gradebook.h"

static const char *note_path(pool *p, const char *place)
{
    return path_join(p, gradebook_attempts_path(p, place), "before.json");
}

static const result *load_grade(pool *p, const char *path)
{
    fault none = {0};
    const result *r = result_load(p, path, &none);
    return r && text_equal(result_standing(r), "graded") ? r : NULL;
}

// By shares, since the lab's points may have changed.
static bool is_lower(const result *a, const result *b)
{
    return (uint64_t)result_score(a) * result_max_score(b) <
           (uint64_t)result_score(b) * result_max_score(a);
}

bool class_falls_remember(const char *place, fault *f)
{
    pool *p = pool_new();
    const result *r = load_grade(p, gradebook_record_path(p, place));
    const result *noted = load_grade(p, note_path(p, place));
    bool ok = !r || (noted && !is_lower(noted, r)) || result_store(r, note_path(p, place), f);
    pool_free(p);
    return ok;
}

const char *class_falls_describe(pool *p, const char *place, const result *r)
{
    const result *before = load_grade(p, note_path(p, place));
    if (!before)
        return NULL;
    const char *was = text_format(p, "%u/%u", result_score(before), result_max_score(before));
    if (!text_equal(result_standing(r), "graded"))
        return text_format(p, "had %s, and now has no score (%s)", was, result_standing(r));
    return is_lower(r, before)
               ? text_format(p, "fell from %s to %u/%u", was, result_score(r), result_max_score(r))
               : NULL;
}

void class_falls_forget(const char *place)
{
    pool *p = pool_new();
    remove(note_path(p, place));
    pool_free(p);
}
