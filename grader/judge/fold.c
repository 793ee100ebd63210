// One mistake shows in many ways: a missing barrier as a race, an unset value, and wrong outputs in
// the kernel's checks and again in the program's. Folding keeps the student's eye on the cause.
#include "judge/catalogue.h"
#include "judge/checks.h"
#include "judge/verdict.h"

// A lab's own diagnoses are guesses from values, so a fault that was seen to happen comes first.
static const catalogue_entry own_diagnosis = {.role = ROLE_CAUSE,
                                              .follows = "race- divergent-barrier image-misuse"};

static const catalogue_entry *entry_of(const diagnosis *d)
{
    const catalogue_entry *entry = catalogue_find(d->id);
    return entry ? entry : &own_diagnosis;
}

static bool task_launches(const evidence *e, const char *task, const char *kernel)
{
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (!r->data->suite->is_kernel && text_equal(r->data->suite->name, task) &&
            run_first_launch(r, kernel))
            return true;
    }
    return false;
}

// Whether `cause` is about a kernel that the task of `effect` launches.
static bool is_upstream(const evidence *e, const diagnosis *cause, const diagnosis *effect)
{
    return text_starts(cause->subject, "kernel ") && text_starts(effect->subject, "task ") &&
           task_launches(e, text_after(effect->subject, " "), text_after(cause->subject, " "));
}

bool diagnosis_follows(pool *p, const diagnosis *cause, const diagnosis *effect)
{
    text_list ids = text_split(p, entry_of(effect)->follows, " ");
    for (size_t i = 0; i < ids.count; i++)
        if (text_ends(ids.items[i], "-") ? text_starts(cause->id, ids.items[i])
                                         : text_equal(cause->id, ids.items[i]))
            return true;
    return false;
}

static bool explains(pool *p, const evidence *e, const diagnosis *cause, const diagnosis *effect)
{
    if (cause == effect || !cause->subject || !effect->subject)
        return false;
    // Only the first of two repeats is kept, so it must not be folded under the second.
    if (effect->line > 0 && diagnosis_is_repeat(cause, effect))
        return false;
    bool upstream = is_upstream(e, cause, effect);
    if (!upstream && !text_equal(cause->subject, effect->subject))
        return false;
    if (diagnosis_follows(p, cause, effect))
        return true;
    diagnosis_role role = entry_of(cause)->role;
    if (role == ROLE_HARMLESS)
        return false;
    // A crash in host code has a line of its own, which no kernel explains.
    if (upstream)
        return effect->samples.count > 0 || text_equal(cause->id, effect->id) ||
               (entry_of(effect)->role == ROLE_SYMPTOM && effect->line == 0);
    return entry_of(effect)->role == ROLE_SYMPTOM && role == ROLE_CAUSE;
}

typedef struct {
    check_result *check;
    diagnosis *diagnosis;
} entry;

typedef LIST_OF(entry) entry_list;

static entry_list all_diagnoses(pool *p, const result *r)
{
    entry_list all = {0};
    for (size_t n = 0; n < r->checks.count; n++) {
        for (size_t i = 0; i < r->checks.items[n].diagnoses.count; i++) {
            entry item = {&r->checks.items[n], &r->checks.items[n].diagnoses.items[i]};
            LIST_APPEND(p, all, item);
        }
    }
    return all;
}

static const diagnosis *find_cause(pool *p, const evidence *e, entry_list all,
                                   const diagnosis *effect)
{
    for (size_t i = 0; i < all.count; i++)
        if (explains(p, e, all.items[i].diagnosis, effect))
            return all.items[i].diagnosis;
    return NULL;
}

static void mark_consequences(pool *p, const evidence *e, entry_list all)
{
    for (size_t i = 0; i < all.count; i++) {
        const diagnosis *root = all.items[i].diagnosis;
        for (size_t depth = 0; depth < all.count; depth++) {
            const diagnosis *cause = find_cause(p, e, all, root);
            if (!cause)
                break;
            root = cause;
            all.items[i].diagnosis->follows_from = root->id;
        }
    }
}

static const check_result *reported_before(const result *r, size_t check, const diagnosis *d)
{
    for (size_t n = 0; d->line > 0 && n < check; n++) {
        const diagnosis_list *list = &r->checks.items[n].diagnoses;
        for (size_t i = 0; i < list->count; i++)
            if (diagnosis_is_repeat(&list->items[i], d))
                return &r->checks.items[n];
    }
    return NULL;
}

static void drop_repeats(pool *p, result *r, size_t index)
{
    check_result *check = &r->checks.items[index];
    size_t kept = 0;
    const check_result *source = NULL;
    for (size_t i = 0; i < check->diagnoses.count; i++) {
        const check_result *earlier = reported_before(r, index, &check->diagnoses.items[i]);
        if (earlier)
            source = earlier;
        else
            check->diagnoses.items[kept++] = check->diagnoses.items[i];
    }
    check->diagnoses.count = kept;
    if (source && kept == 0)
        check->reason = text_format(p, "The same cause as in %s.", source->name);
}

void checks_fold(pool *p, const evidence *e, result *r)
{
    mark_consequences(p, e, all_diagnoses(p, r));
    for (size_t i = 0; i < r->checks.count; i++)
        drop_repeats(p, r, i);
}
