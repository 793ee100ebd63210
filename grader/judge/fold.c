// One mistake shows in many ways: a missing barrier as a race, an unset value, and wrong outputs in
// the kernel's checks and again in the program's. Folding keeps the student's eye on the cause.
#include "course/catalogue.h"
#include "judge/verdict.h"

static const catalogue_entry *entry_of(const open_diagnosis *d)
{
    const catalogue_entry *entry = catalogue_find(d->told.id);
    return entry ? entry : &catalogue_lab_diagnosis;
}

// Whether the catalogue says that `effect` can follow from `cause`.
static bool can_follow(pool *p, const open_diagnosis *cause, const open_diagnosis *effect)
{
    text_list words = text_split(p, entry_of(effect)->follows, " ");
    for (size_t i = 0; i < words.count; i++)
        if (catalogue_word_names(words.items[i], cause->told.id))
            return true;
    return false;
}

// Whether `cause` is about a kernel that the task of `effect` launches.
static bool is_upstream(const evidence *e, const open_diagnosis *cause,
                        const open_diagnosis *effect)
{
    return cause->about.kind == ABOUT_KERNEL && effect->about.kind == ABOUT_TASK &&
           !task_replaces(e, effect->about.name, cause->about.name) &&
           task_launches(e, effect->about.name, cause->about.name);
}

static bool explains(pool *p, const evidence *e, const open_diagnosis *cause,
                     const open_diagnosis *effect)
{
    if (cause == effect || cause->about.kind == ABOUT_A_FILE || effect->about.kind == ABOUT_A_FILE)
        return false;
    // Only the first of two repeats is kept, so it must not be folded under the second.
    if (effect->told.line > 0 && draft_is_repeat(cause, effect))
        return false;
    const bool upstream = is_upstream(e, cause, effect);
    if (!upstream && !subject_equal(cause->about, effect->about))
        return false;
    if (can_follow(p, cause, effect))
        return true;
    const diagnosis_role role = entry_of(cause)->role;
    if (role == ROLE_HARMLESS)
        return false;
    const bool is_symptom = entry_of(effect)->role == ROLE_SYMPTOM;
    // A crash in host code has a line of its own, which no kernel explains.
    if (upstream)
        return effect->told.samples.count > 0 || text_equal(cause->told.id, effect->told.id) ||
               (is_symptom && effect->told.line == 0);
    return is_symptom && role == ROLE_CAUSE;
}

static const open_diagnosis *find_cause(pool *p, const evidence *e, verdict_list verdicts,
                                        const open_diagnosis *effect)
{
    for (size_t n = 0; n < verdicts.count; n++)
        for (size_t i = 0; i < verdicts.items[n].drafts.count; i++)
            if (explains(p, e, &verdicts.items[n].drafts.items[i], effect))
                return &verdicts.items[n].drafts.items[i];
    return NULL;
}

// The id at the end of the chain of causes, or NULL. `longest` ends a chain that goes round.
static const char *root_cause(pool *p, const evidence *e, verdict_list verdicts,
                              const open_diagnosis *d, size_t longest)
{
    const char *root = NULL;
    for (size_t depth = 0; d && depth < longest; depth++) {
        if (d->known_cause)
            return d->known_cause;
        d = find_cause(p, e, verdicts, d);
        root = d ? d->told.id : root;
    }
    return root;
}

static const verdict *reported_before(verdict_list verdicts, size_t index, const open_diagnosis *d)
{
    for (size_t n = 0; d->told.line > 0 && n < index; n++)
        for (size_t i = 0; i < verdicts.items[n].drafts.count; i++)
            if (draft_is_repeat(&verdicts.items[n].drafts.items[i], d))
                return &verdicts.items[n];
    return NULL;
}

static void drop_repeats(pool *p, verdict_list verdicts, size_t index)
{
    verdict *v = &verdicts.items[index];
    size_t kept = 0;
    const verdict *source = NULL;
    for (size_t i = 0; i < v->drafts.count; i++) {
        const verdict *earlier = reported_before(verdicts, index, &v->drafts.items[i]);
        if (earlier)
            source = earlier;
        else
            v->drafts.items[kept++] = v->drafts.items[i];
    }
    v->drafts.count = kept;
    if (source && kept == 0)
        v->result.reason = text_format(p, "The same cause as in %s.", source->result.name);
}

void fold_diagnoses(pool *p, const evidence *e, verdict_list verdicts)
{
    size_t total = 0;
    for (size_t n = 0; n < verdicts.count; n++)
        total += verdicts.items[n].drafts.count;
    for (size_t n = 0; n < verdicts.count; n++) {
        for (size_t i = 0; i < verdicts.items[n].drafts.count; i++) {
            open_diagnosis *d = &verdicts.items[n].drafts.items[i];
            d->told.follows_from = root_cause(p, e, verdicts, d, total);
        }
    }
    for (size_t n = 0; n < verdicts.count; n++)
        drop_repeats(p, verdicts, n);
}
