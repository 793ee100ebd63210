// Chooses the launches, the groups and the questions of a quiz.
#include <stdlib.h>
#include <string.h>

#include "audit/audit.h"
#include "quiz/scene.h"

enum {
    QUESTIONS = 4,
    MOST_PARTS = 2,
    CASES_A_KERNEL = 5,
    LARGEST_CASE = 4096, // elements, or work-items
    MOST_ACCESSES = 4000,
    MUTANTS_TRIED = 3,
    MOST_SOURCE_KIB = 48
};

static const char *const kind_names[ASK_KINDS] = {"race",   "guard", "local",   "who",
                                                  "output", "cost",  "variable"};

// SplitMix64.
size_t quiz_draw(uint64_t *state, size_t limit)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return (z ^ z >> 31) % limit;
}

// ---- Cases ----

static size_t items_in(const size_t sizes[3], unsigned dimensions)
{
    size_t items = 1;
    for (unsigned i = 0; i < dimensions; i++)
        items *= sizes[i];
    return items;
}

// The best case has groups of about 8 and a few dozen elements.
static size_t awkwardness(const case_data *c)
{
    const case_launch *l = &c->launch;
    const size_t group = items_in(l->has_local ? l->local : l->global, l->dimensions);
    return (group < 4 ? 400 : 2 * group) + (c->size < 3 ? 400 : c->size);
}

static size_t input_count(const case_data *c)
{
    size_t count = 0;
    LIST_EACH(const case_input, input, c->inputs)
        count += input->values.count;
    return count;
}

static int handier_first(const void *a, const void *b)
{
    const case_data *x = a, *y = b;
    if (awkwardness(x) != awkwardness(y))
        return awkwardness(x) < awkwardness(y) ? -1 : 1;
    return strcmp(x->spec->name, y->spec->name);
}

// The lab's handiest cases, with small numbers.
static const case_set *small_cases(pool *p, const machine *m, const lab *l, uint64_t seed, fault *f)
{
    const case_set wanted = {
        .machine = m, .lab = l, .seed = seed, .has_small_numbers = true, .host = sanitized_host};
    const case_set *whole = case_set_make(p, wanted, f);
    if (!whole)
        return NULL;
    case_set *set = pool_alloc(p, sizeof *set);
    *set = *whole;
    set->cases = (case_list){0};
    LIST_EACH(const lab_suite, suite, l->suites) {
        case_list own = {0};
        LIST_EACH(const case_data, c, whole->cases)
            if (suite->is_kernel && c->suite == suite && c->size <= LARGEST_CASE &&
                items_in(c->launch.global, c->launch.dimensions) <= LARGEST_CASE)
                LIST_APPEND(p, own, *c);
        LIST_SORT(own, handier_first);
        for (size_t i = 0; i < own.count && i < CASES_A_KERNEL; i++)
            LIST_APPEND(p, set->cases, own.items[i]);
        // In case those all read too much.
        const case_data *lightest = NULL;
        LIST_EACH(const case_data, c, own)
            if (!lightest || input_count(c) < input_count(lightest))
                lightest = c;
        if (lightest && lightest - own.items >= CASES_A_KERNEL)
            LIST_APPEND(p, set->cases, *lightest);
    }
    if (set->cases.count > 0)
        return set;
    fault_input(f, "%s has no case of a kernel with at most %d elements and work-items", l->name,
                LARGEST_CASE);
    return NULL;
}

// ---- Scenes ----

typedef struct {
    scene scene;
    question_list questions[ASK_KINDS];
    size_t merit;
} candidate;

typedef struct {
    pool *pool;
    const case_set *set;
    const submission *files;
    const evidence *evidence;
    uint64_t random;
    json_t *recordings; // owns all that scenes point into
    LIST_OF(candidate) candidates;
    fault *fault;
} examiner;

static const json_t *keep_recording(const examiner *x, const case_run *r)
{
    json_t *recording = scene_recording(r);
    if (recording)
        json_array_append_new(x->recordings, recording);
    return recording;
}

static void consider(examiner *x, const case_run *r, const json_t *recording, long group)
{
    candidate c = {0};
    if (!scene_open(x->pool, x->evidence, r, recording, group, &c.scene) ||
        c.scene.accesses.count > MOST_ACCESSES)
        return;
    bool stores = false;
    LIST_EACH(const scene_access, a, c.scene.accesses)
        stores = stores || a->kind != SCENE_READ;
    const size_t inputs = scene_inputs_read(&c.scene);
    if (!stores || inputs > MOST_INPUTS)
        return;
    for (question_kind kind = 0; kind < ASK_KINDS; kind++) {
        c.questions[kind] = questions_on(&c.scene, kind);
        c.merit += c.questions[kind].count > 0 ? 3 : 0;
    }
    // Guards matter in the last group, and a few inputs are better than one or dozens.
    c.merit += (c.scene.is_last_group ? 3U : 0) + (inputs >= 3 ? 9U : 0) + (inputs <= 24 ? 3U : 0) +
               (inputs <= 12 ? 4U : 0) + (c.scene.barriers.count > 0 ? 3U : 0) +
               (c.scene.items <= 8 ? 2U : 0) + (c.scene.items > 1 ? 8U : 0) +
               quiz_draw(&x->random, 6);
    LIST_APPEND(x->pool, x->candidates, c);
}

// A run with any finding gives no scene, so no question is about a raced or unset value.
static bool find_candidates(examiner *x)
{
    x->evidence = gather_recordings(x->pool, x->set, x->files, x->fault);
    if (!x->evidence)
        return false;
    const build *b = &x->evidence->kernel;
    if (b->refused)
        return fault_input(x->fault, LAB_KERNEL_FILE " does not compile: %s",
                           b->problem ? b->problem : "see 'clkit check'");
    LIST_EACH(const case_run, r, x->evidence->runs) {
        const json_t *recording = r->findings.count == 0 ? keep_recording(x, r) : NULL;
        const long groups = (long)json_array_size(json_object_get(recording, "groups"));
        for (long group = 0; group < groups; group++)
            if (group < 2 || group == groups - 1)
                consider(x, r, recording, group);
    }
    return true;
}

// ---- Mutants ----

static bool run_mutant(examiner *x, const scene *s, const mutant *m, scene *mutated)
{
    pool *p = x->pool;
    submission files = {0};
    LIST_EACH(const submission_file, file, *x->files)
        LIST_APPEND(p, files,
                    text_equal(file->name, m->file) ? ((submission_file){m->file, m->text, NULL})
                                                    : *file);
    case_set set = *x->set;
    set.cases = (case_list){0};
    LIST_APPEND(p, set.cases, *s->run->data);
    const evidence *e = gather_recordings(p, &set, &files, x->fault);
    const json_t *recording = e && e->runs.count > 0 ? keep_recording(x, e->runs.items) : NULL;
    return recording && scene_open(p, e, e->runs.items, recording, s->group, mutated) &&
           mutated->accesses.count <= MOST_ACCESSES;
}

static question_list ask_of_mutants(examiner *x, const scene *s, question_kind kind, scene *mutated)
{
    pool *p = x->pool;
    const char *source = x->evidence->kernel_file.text;
    const text_list lines = text_lines(p, source);
    mutant_list left = mutants_by_rule(p, LAB_KERNEL_FILE, source,
                                       kind == ASK_RACE ? "drop-barrier" : "drop-guard");
    for (unsigned tried = 0; left.count > 0 && tried < MUTANTS_TRIED && !x->fault->kind;) {
        mutant *drawn = &left.items[quiz_draw(&x->random, left.count)];
        const mutant m = *drawn;
        *drawn = left.items[--left.count];
        const text_list changed = text_lines(p, m.text);
        const char *barrier = text_after(lines.items[m.line - 1], "barrier");
        if (changed.count != lines.count || !scene_runs_line(s, m.line) ||
            (kind == ASK_RACE && !barrier))
            continue;
        tried++;
        if (!run_mutant(x, s, &m, mutated))
            continue;
        const question_list found = kind == ASK_RACE ? questions_on_race(s, mutated, m.line)
                                                     : questions_on_guard(mutated, m.line);
        LIST_EACH(question, q, found)
            if (kind == ASK_GUARD || strstr(barrier, "barrier"))
                q->changed_line = text_trim(p, changed.items[m.line - 1]);
        if (found.count > 0)
            return found;
    }
    return (question_list){0};
}

// ---- Parts ----

// At most `most` questions, one of each kind that is wanted.
static quiz_part make_part(examiner *x, const candidate *c, text_list wanted, size_t most)
{
    const scene *s = &c->scene;
    quiz_part part = {.kernel = s->run->data->suite->name};
    scene mutated[ASK_GUARD + 1];
    const scene *unguarded = NULL;
    // A recording does not name the members of a struct, so such cells would get wrong names.
    const char *source = source_listing(x->pool, &x->evidence->kernel_file);
    const bool has_structs = strstr(source, "struct ") || strstr(source, "struct{") ||
                             strstr(source, "struct\n") || strstr(source, "union");
    for (question_kind kind = 0; kind < ASK_KINDS && part.questions.count < most; kind++) {
        if (wanted.count > 0 && !text_list_has(wanted, kind_names[kind]))
            continue;
        // Who passes a guard is mostly the same question as who needs it.
        if ((has_structs && (kind == ASK_RACE || kind == ASK_LOCAL)) ||
            (kind == ASK_WHO && unguarded && wanted.count == 0))
            continue;
        const question_list found =
            kind <= ASK_GUARD ? ask_of_mutants(x, s, kind, &mutated[kind]) : c->questions[kind];
        if (found.count == 0)
            continue;
        LIST_APPEND(x->pool, part.questions, found.items[quiz_draw(&x->random, found.count)]);
        unguarded = kind == ASK_GUARD ? &mutated[kind] : unguarded;
    }
    part.listing = scene_listing(s, source);
    part.launch = scene_launch_text(s);
    part.arguments = scene_arguments(s, unguarded);
    return part;
}

// The best that has not been taken, or NULL.
static const candidate *take_best(const examiner *x, const quiz *q)
{
    candidate *best = NULL;
    LIST_EACH(candidate, c, x->candidates) {
        bool is_new = c->merit > 0;
        LIST_EACH(const quiz_part, part, q->parts)
            is_new = is_new && !text_equal(part->kernel, c->scene.run->data->suite->name);
        if (is_new && (!best || c->merit > best->merit))
            best = c;
    }
    if (best)
        best->merit = 0;
    return best;
}

static bool explain_silence(const examiner *x)
{
    LIST_EACH(const case_run, r, x->evidence->runs)
        if (r->findings.count > 0)
            return fault_input(x->fault, "%s has a fault (%s), so what it does is not defined: %s",
                               r->data->suite->name, r->findings.items[0].id,
                               r->findings.items[0].message);
    return fault_input(x->fault, "no kernel stores anything in a launch that is short enough to "
                                 "work by hand");
}

static bool check_source(pool *p, const lab *l, const submission *files, fault *f)
{
    const submission_file *file = submission_find(files, LAB_KERNEL_FILE);
    if (!file || !file->text)
        return fault_input(f, "%s", file ? file->problem : LAB_KERNEL_FILE " is missing");
    if (strlen(file->text) > MOST_SOURCE_KIB * KIB)
        return fault_input(f, LAB_KERNEL_FILE " is too long for a quiz: the limit is %d KiB",
                           MOST_SOURCE_KIB);
    LIST_EACH(const submission_file, one, *files) {
        const char *starter = text_format(p, "%s/" STARTER_FOLDER "/%s", l->folder, one->name);
        if (text_ends(one->name, ".cl") &&
            !text_equal(one->text, file_read_text(p, starter, SUBMISSION_FILE_LIMIT, NULL)))
            return true;
    }
    return fault_input(f, LAB_KERNEL_FILE " is the starter, unchanged");
}

bool quiz_on_work(pool *p, const machine *m, const lab *l, const submission *files, uint64_t seed,
                  quiz *q, fault *f)
{
    const case_set *set = check_source(p, l, files, f) ? small_cases(p, m, l, seed, f) : NULL;
    if (!set)
        return false;
    examiner x = {p, set, files, .random = seed, .recordings = json_array(), .fault = f};
    const bool ok = find_candidates(&x);
    size_t asked = 0;
    for (unsigned tries = 0; ok && !f->kind && tries < 2 * MOST_PARTS; tries++) {
        const candidate *c = take_best(&x, q);
        // One more question is not worth reading another kernel for.
        if (!c || asked + 1 >= QUESTIONS || q->parts.count == MOST_PARTS)
            break;
        const quiz_part part = make_part(&x, c, (text_list){0}, QUESTIONS - asked);
        if (part.questions.count > 0)
            LIST_APPEND(p, q->parts, part);
        asked += part.questions.count;
    }
    json_decref(x.recordings);
    folder_remove(set->folder);
    return ok && !f->kind && (asked > 0 || explain_silence(&x));
}

bool quiz_on_launch(pool *p, const case_set *set, const submission *files, text_list kinds,
                    uint64_t seed, quiz *q, fault *f)
{
    text_list known = {0};
    for (size_t i = 0; i < ASK_KINDS; i++)
        text_list_add(p, &known, kind_names[i]);
    for (size_t i = 0; i < kinds.count; i++)
        if (!text_list_has(known, kinds.items[i]))
            return fault_input(f, "'%s' is no kind of question. The kinds are: %s", kinds.items[i],
                               text_join(p, known, ", "));
    examiner x = {p, set, files, .random = seed, .recordings = json_array(), .fault = f};
    const bool ok = find_candidates(&x) && (x.candidates.count > 0 || explain_silence(&x));
    quiz_part part = {0};
    while (ok && !f->kind && part.questions.count < kinds.count) {
        const candidate *c = take_best(&x, &(quiz){0});
        if (c)
            part = make_part(&x, c, kinds, kinds.count);
        else
            fault_input(f, "no group of this launch allows a question of each kind: %s",
                        text_join(p, kinds, ", "));
    }
    json_decref(x.recordings);
    LIST_APPEND(p, q->parts, part);
    return ok && !f->kind;
}
