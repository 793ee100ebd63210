// One mistake shows in many ways: a missing barrier as a race, an unset value, and wrong outputs in
// the kernel's checks and again in the program's. Folding keeps the student's eye on the cause.
//
// Each diagnosis is linked to at most one other that explains it, by the first rule that finds
// one. A link that would close a circle is never made, so every chain ends at a root.
#include <string.h>

#include "course/catalogue.h"
#include "judge/compare.h"
#include "judge/verdict.h"

typedef struct node {
    open_diagnosis *d;
    verdict *check;
    const struct node *cause; // NULL for a root
    bool is_repeat;           // of its cause
} node;

typedef LIST_OF(node) node_list;

// A lab's diagnosis that comes from a count is about cost, and makes no output wrong.
static const catalogue_entry *entry_of(const node *n)
{
    static const catalogue_entry from_a_count = {.role = ROLE_HARMLESS, .follows = ""};
    const catalogue_entry *entry = catalogue_find(n->d->told.id);
    return entry ? entry : n->d->shows_values ? &catalogue_lab_diagnosis : &from_a_count;
}

static bool has_id(const node *n, const char *id)
{
    return text_equal(n->d->told.id, id);
}

// Whether the catalogue says that `effect` can follow from `cause`.
static bool can_follow(const node *cause, const node *effect)
{
    text_list words = text_split(effect->check->pool, entry_of(effect)->follows, " ");
    for (size_t i = 0; i < words.count; i++)
        if (catalogue_word_names(words.items[i], cause->d->told.id))
            return true;
    return false;
}

static bool both_are(subject_kind kind, const node *a, const node *b)
{
    return a->d->about.kind == kind && b->d->about.kind == kind;
}

// What a kernel was seen to do, as opposed to what the host did.
static bool is_inside_kernel(const node *n)
{
    return (entry_of(n)->rule & KERNEL_RULES) != 0 && n->d->told.line > 0;
}

// An output that nothing touched is work not yet begun, and no sign of a shared mistake.
static bool shows_wrong_work(const node *n)
{
    return n->d->shows_values && !has_id(n, ID_OUTPUT_NEVER_WRITTEN) &&
           !has_id(n, ID_OUTPUT_UNCHANGED) && !has_id(n, ID_OUTPUT_NOT_READ_BACK);
}

// ---- The rules: whether `cause` explains `effect` ----

static bool is_same_place(const node *cause, const node *effect)
{
    return cause->check < effect->check && effect->d->told.line > 0 &&
           draft_is_repeat(cause->d, effect->d);
}

// One fault of the host shows in every task that reaches it. A line is better than none.
static bool is_same_in_tasks(const node *cause, const node *effect)
{
    return both_are(ABOUT_TASK, cause, effect) && has_id(cause, effect->d->told.id) &&
           entry_of(effect)->role == ROLE_CAUSE && !effect->check->tells_all &&
           effect->d->told.line == 0 && (cause < effect || cause->d->told.line > 0);
}

static bool is_known_cause(const node *cause, const node *effect)
{
    return effect->d->known_cause && has_id(cause, effect->d->known_cause);
}

// An access out of range leaves values unset, but an unset index or condition also leads out of
// range. The order in which the simulator saw the two tells which it is.
static bool is_unset_index(const node *cause, const node *effect)
{
    const case_run *r = effect->d->run;
    if (!r || !has_id(cause, ID_UNSET_VALUE) || !subject_equal(cause->d->about, effect->d->about) ||
        !(has_id(effect, ID_OUT_OF_RANGE_READ) || has_id(effect, ID_OUT_OF_RANGE_WRITE)))
        return false;
    LIST_EACH(const finding, found, r->findings) {
        if (text_equal(found->id, effect->d->told.id))
            return false;
        if (text_equal(found->id, ID_UNSET_VALUE) &&
            (found->place.line == effect->d->told.line || found->other_line > 0))
            return true;
    }
    return false;
}

// Whether `cause` is about a kernel that the task of `effect` launches.
static bool is_upstream(const node *cause, const node *effect)
{
    return cause->d->about.kind == ABOUT_KERNEL && effect->d->about.kind == ABOUT_TASK &&
           !task_replaces(effect->check->evidence, effect->d->about.name, cause->d->about.name) &&
           task_launches(effect->check->evidence, effect->d->about.name, cause->d->about.name);
}

static bool spoils_task(const node *cause, const node *effect)
{
    if (!is_upstream(cause, effect))
        return false;
    if (can_follow(cause, effect))
        return true;
    if (entry_of(cause)->role == ROLE_HARMLESS)
        return false;
    // A crash in host code has a line of its own, which no kernel explains.
    return effect->d->shows_values || has_id(cause, effect->d->told.id) ||
           (entry_of(effect)->role == ROLE_SYMPTOM && effect->d->told.line == 0) ||
           (shows_wrong_work(cause) && is_inside_kernel(effect));
}

// The lab has recognised the values in one case, and the general patterns have read them in another.
static bool is_labs_reading(const node *cause, const node *effect)
{
    return entry_of(cause) == &catalogue_lab_diagnosis && effect->d->shows_values &&
           entry_of(effect) != &catalogue_lab_diagnosis;
}

static bool explains_in_subject(const node *cause, const node *effect)
{
    return cause->d->about.kind != ABOUT_A_FILE &&
           subject_equal(cause->d->about, effect->d->about) &&
           (can_follow(cause, effect) || is_labs_reading(cause, effect) ||
            (entry_of(effect)->role == ROLE_SYMPTOM && entry_of(cause)->role == ROLE_CAUSE));
}

static bool explains_directly(const node *cause, const node *effect)
{
    return spoils_task(cause, effect) || explains_in_subject(cause, effect);
}

// A user's own program has no known task, and so all that happens in it is told.
static bool in_one_graded_subject(const node *a, const node *b)
{
    return !b->check->tells_all && subject_equal(a->d->about, b->d->about);
}

static bool in_one_array(const node *a, const node *b)
{
    return a->d->array && text_equal(a->d->array, b->d->array);
}

static bool on_one_line(const node *a, const node *b)
{
    return a->d->told.line > 0 && a->d->told.line == b->d->told.line &&
           text_equal(a->d->told.file, b->d->told.file);
}

// A store that leaves its array has a wrong index or too small an array. That also sends the reads
// of the array astray, and makes the store's work-items collide.
static bool has_wrong_index(const node *cause, const node *effect)
{
    const case_run *r = effect->d->run;
    if (!r || !has_id(cause, ID_OUT_OF_RANGE_WRITE) || !in_one_graded_subject(cause, effect))
        return false;
    const bool in_one_run = run_find(r, ID_OUT_OF_RANGE_WRITE) != NULL;
    if (has_id(effect, ID_OUT_OF_RANGE_READ))
        return in_one_run && in_one_array(cause, effect);
    if (!(has_id(effect, ID_RACE_IN_GROUP) || has_id(effect, ID_RACE_BETWEEN_GROUPS)) ||
        !on_one_line(cause, effect) || strstr(effect->d->told.message, " reads "))
        return false;
    // The line is that of a launch which has given a sound kernel the wrong sizes.
    const bool is_at_launch =
        in_one_run && text_equal(effect->d->told.file, LAB_HOST_FILE) && r->stand_ins.count == 0;
    return is_at_launch || in_one_array(cause, effect);
}

// The simulator's message opens with the work-item, which the verb follows.
static const char *work_item_of(pool *p, const finding *found)
{
    static const char *const verbs[] = {" calls ", " reads ", " writes "};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        const char *verb = strstr(found->message, verbs[i]);
        if (verb)
            return text_copy(p, found->message, (size_t)(verb - found->message));
    }
    return NULL;
}

static bool is_finding_of(const node *n, const finding *found)
{
    const bool is_at_launch = text_equal(n->d->told.file, LAB_HOST_FILE);
    return has_id(n, found->id) && (found->place.line == n->d->told.line ||
                                    (is_at_launch && found->launch.line == n->d->told.line));
}

static bool is_out_of_range(const node *n)
{
    return has_id(n, ID_OUT_OF_RANGE_WRITE) || has_id(n, ID_OUT_OF_RANGE_READ);
}

// A work-item that a guard lets through is the first to leave each array that it touches. A write
// leads, and else the earlier of the two.
static bool is_same_stray_item(const node *cause, const node *effect)
{
    const case_run *r = effect->d->run;
    pool *p = effect->check->pool;
    if (!r || !is_out_of_range(cause) || !is_out_of_range(effect) ||
        !in_one_graded_subject(cause, effect) ||
        !(has_id(cause, effect->d->told.id) ? cause < effect
                                            : has_id(cause, ID_OUT_OF_RANGE_WRITE)))
        return false;
    LIST_EACH(const finding, follower, r->findings) {
        const char *item = is_finding_of(effect, follower) ? work_item_of(p, follower) : NULL;
        LIST_EACH(const finding, leader, r->findings)
            if (item && is_finding_of(cause, leader) &&
                text_equal(leader->kernel, follower->kernel) &&
                text_equal(item, work_item_of(p, leader)))
                return true;
    }
    return false;
}

static bool is_leak(const node *n)
{
    return has_id(n, ID_LEAKED_OBJECT) || has_id(n, ID_LEAKED_MEMORY);
}

static bool other_case_leaks_nothing(const evidence *e, const case_run *leaky)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == leaky->data->suite && r->simulated == leaky->simulated &&
            run_succeeded(r) && !run_find(r, ID_LEAKED_OBJECT) && !run_find(r, ID_LEAKED_MEMORY))
            return true;
    return false;
}

// One early return skips many releases. Memory goes with objects only if one path loses both.
static bool leaks_on_same_path(const node *cause, const node *effect)
{
    const case_run *r = effect->d->run;
    return r && cause->d->run == r && cause < effect && is_leak(cause) && is_leak(effect) &&
           in_one_graded_subject(cause, effect) &&
           (has_id(cause, effect->d->told.id) ||
            other_case_leaks_nothing(effect->check->evidence, r));
}

static bool only_leaves_cells_out(const node *n)
{
    const case_run *r = n->d->run;
    size_t unwritten = 0;
    for (size_t i = 0; r && i < r->data->answers.count; i++) {
        if (!output_is_comparable(&r->data->answers.items[i], &r->outputs[i]))
            return false;
        const cell_comparison c = compare_output(n->check->pool, n->check->evidence, r, i);
        if (c.wrong > 0)
            return false;
        unwritten += c.unwritten;
    }
    return unwritten > 0;
}

// The lab has a name for the cells that were left out, and the host's sizes show why they were.
static bool falls_short(const node *cause, const node *effect)
{
    return (has_id(cause, ID_GRID_ROUNDED_DOWN) || has_id(cause, ID_GROUPS_FOR_WORK_ITEMS) ||
            has_id(cause, ID_BYTES_FOR_ELEMENTS)) &&
           entry_of(effect) == &catalogue_lab_diagnosis && in_one_graded_subject(cause, effect) &&
           only_leaves_cells_out(effect);
}

// Work-items that miss one barrier miss the next, and one barrier orders many pairs of accesses.
static bool is_same_barrier(const node *cause, const node *effect)
{
    if (cause >= effect || !has_id(cause, effect->d->told.id) ||
        !in_one_graded_subject(cause, effect))
        return false;
    const unsigned other_line = effect->d->told.other_line;
    return has_id(effect, ID_DIVERGENT_BARRIER) ||
           (entry_of(effect)->rule == RULE_RACES &&
            (in_one_array(cause, effect) ||
             (other_line > 0 && other_line == cause->d->told.other_line)));
}

// The sanitizer cannot name an access of which only a part is in memory that a read has yet to fill.
static bool is_unnamed_early_use(const node *cause, const node *effect)
{
    return has_id(cause, ID_READ_NOT_WAITED) && has_id(effect, ID_HOST_MEMORY_ERROR) &&
           effect->d->told.line == 0 && in_one_graded_subject(cause, effect);
}

// An earlier kernel gives wrong values for no reason that is seen in its own lines, and this one is
// built on all of the same functions.
static bool shares_functions(const node *cause, const node *effect)
{
    const student_file *file = &effect->check->evidence->kernel_file;
    pool *p = effect->check->pool;
    return both_are(ABOUT_KERNEL, cause, effect) && cause < effect && file->text &&
           !subject_equal(cause->d->about, effect->d->about) && shows_wrong_work(cause) &&
           shows_wrong_work(effect) && (!cause->cause || cause->cause->d->shows_values) &&
           calls_include(p, source_listing(p, file), effect->d->about.name, cause->d->about.name);
}

static bool launches_from(const case_run *r, const code_location *place)
{
    LIST_EACH(const launch, l, r->launches)
        if (place->line > 0 && l->place.line == place->line)
            return true;
    return false;
}

// An earlier task gives the values of a known mistake, and this one makes all the same launches.
static bool shares_launches(const node *cause, const node *effect)
{
    const bool is_vague = shows_wrong_work(effect) && entry_of(effect)->role == ROLE_SYMPTOM;
    if (!both_are(ABOUT_TASK, cause, effect) || cause >= effect || !shows_wrong_work(cause) ||
        entry_of(cause)->role != ROLE_CAUSE || subject_equal(cause->d->about, effect->d->about) ||
        !effect->d->run || !(is_vague || is_inside_kernel(effect)))
        return false;
    const case_run *model = cause->d->run;
    LIST_EACH(const launch, l, model->launches) {
        if (!launches_from(effect->d->run, &l->place))
            return false;
        // A fault inside a kernel is explained only by wrong values that this task feeds it.
        if (!is_vague && !run_first_launch(effect->d->run, l->kernel))
            return false;
    }
    return model->launches.count > 0;
}

static bool gives_local_size(const case_run *r)
{
    const text_list parameters = r->data->spec->parameters;
    for (size_t i = 0; i < parameters.count; i++)
        if (text_starts(parameters.items[i], "local="))
            return true;
    return false;
}

// An earlier task goes wrong where its launch drops the local size that it was given, and this one
// launches from that line, with none as well.
static bool shares_dropped_local_size(const node *cause, const node *effect)
{
    if (!both_are(ABOUT_TASK, cause, effect) || cause >= effect || !shows_wrong_work(cause) ||
        !shows_wrong_work(effect) || entry_of(cause)->role != ROLE_CAUSE)
        return false;
    const launch *model = run_first_launch(cause->d->run, NULL);
    const launch *own = run_first_launch(effect->d->run, NULL);
    return model && own && !model->has_local && !own->has_local && model->place.line > 0 &&
           model->place.line == own->place.line && gives_local_size(cause->d->run);
}

// From the surest to the least sure.
static const struct {
    bool (*explains)(const node *cause, const node *effect);
    bool finds_repeats;
} rules[] = {
    {is_same_place, true},       {is_same_in_tasks, true},           {is_known_cause, false},
    {is_unset_index, false},     {explains_directly, false},         {has_wrong_index, false},
    {is_same_stray_item, false}, {leaks_on_same_path, false},        {falls_short, false},
    {is_same_barrier, false},    {is_unnamed_early_use, false},      {shares_functions, false},
    {shares_launches, false},    {shares_dropped_local_size, false},
};

// ---- Linking ----

static const node *root_of(const node *n)
{
    while (n->cause)
        n = n->cause;
    return n;
}

static void link_causes(node_list all)
{
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++) {
        LIST_EACH(node, effect, all) {
            for (size_t i = 0; i < all.count && !effect->cause; i++) {
                const node *cause = &all.items[i];
                if (root_of(cause) == effect || !rules[rule].explains(cause, effect))
                    continue;
                effect->cause = cause;
                effect->is_repeat = rules[rule].finds_repeats;
            }
        }
    }
}

// Why a check failed whose diagnoses were all told elsewhere.
static const char *told_elsewhere(pool *p, const node *dropped)
{
    const node *told = dropped->cause ? dropped->cause : dropped;
    while (told->is_repeat && told->cause)
        told = told->cause;
    if (!dropped->is_repeat)
        told = root_of(told);
    if (dropped->d->told.line > 0 && draft_is_repeat(told->d, dropped->d))
        return text_format(p, "The same cause as in %s.", told->check->result.name);
    return text_format(p, "This shows %s too, as %s does.", dropped->d->told.id,
                       told->check->result.name);
}

// Each leak needs a release of its own, so the one that leads tells those that are dropped for it.
static const char *with_further_leaks(pool *p, node_list all, const node *lead)
{
    const char *message = lead->d->told.message;
    LIST_EACH(const node, n, all)
        if (n != lead && !n->is_repeat && root_of(n) == lead && has_id(n, lead->d->told.id))
            message = n->d->told.line > 0 ? text_format(p, "%s Also, on line %u: %s", message,
                                                        n->d->told.line, n->d->told.message)
                                          : text_format(p, "%s %s", message, n->d->told.message);
    return message;
}

// A repeat says nothing new, and nor does a diagnosis that would follow from its own id.
static draft_list drafts_to_keep(pool *p, node_list all, verdict *v)
{
    draft_list kept = {0};
    const node *dropped = NULL;
    LIST_EACH(const node, n, all) {
        if (n->check != v)
            continue;
        open_diagnosis d = *n->d;
        d.told.follows_from = n->cause ? root_of(n)->d->told.id : NULL;
        if (is_leak(n))
            d.told.message = with_further_leaks(p, all, n);
        if (n->is_repeat || text_equal(d.told.follows_from, d.told.id))
            dropped = n;
        else
            LIST_APPEND(p, kept, d);
    }
    if (dropped && kept.count == 0 && !v->result.reason)
        v->result.reason = told_elsewhere(p, dropped);
    return kept;
}

void fold_diagnoses(pool *p, verdict_list verdicts)
{
    node_list all = {0};
    LIST_EACH(verdict, v, verdicts)
        LIST_EACH(open_diagnosis, d, v->drafts)
            LIST_APPEND(p, all, ((node){.d = d, .check = v}));
    link_causes(all);
    LIST_EACH(verdict, v, verdicts)
        v->drafts = drafts_to_keep(p, all, v);
}
