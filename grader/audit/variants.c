// The answers that an audit grades: a lab's solution, its starter, its patches and its mutants.
#include <inttypes.h>
#include <string.h>

#include "audit/audit.h"
#include "base/digest.h"
#include "course/fields.h"
#include "judge/judge.h"
#include "run/plans.h"

// ---- equivalent.ini: the mutants that are right answers ----

static void read_header(fields *s)
{
    uint64_t format = fields_number(s, "format", NULL, 1, UINT32_MAX);
    if (format != EQUIVALENTS_FORMAT)
        fields_fail(s, fields_line(s, "format"), "this clkit reads only format %d",
                    EQUIVALENTS_FORMAT);
    fields_allow(s, "format");
}

static void read_mutant(fields *s, text_list *names)
{
    fields_allow(s, "name reason");
    const char *name = fields_text(s, "name", NULL);
    fields_text(s, "reason", NULL);
    if (text_list_has(*names, name))
        fields_fail(s, fields_line(s, "name"), "%s is already listed", name);
    text_list_add(s->pool, names, name);
}

bool equivalents_read(pool *p, const char *solution_folder, text_list *names, fault *f)
{
    const char *path = path_join(p, solution_folder, EQUIVALENTS_FILE);
    ini_file ini = {0};
    if (path_exists(path) && !ini_file_read(p, path, &ini, f))
        return false;
    for (size_t i = 0; i < ini.sections.count; i++) {
        fields s = {p, path, &ini.sections.items[i], f, false};
        const char *wanted = i == 0 ? "equivalent" : "mutant";
        if (!text_equal(s.section->kind, wanted))
            fields_fail(&s, s.section->line, "expected the section [%s]", wanted);
        else if (i == 0)
            read_header(&s);
        else
            read_mutant(&s, names);
        if (s.failed)
            return false;
    }
    return true;
}

// ---- Variants ----

static bool is_included(pool *p, const submission *files, const char *name)
{
    LIST_EACH(const submission_file, file, *files)
        if (strstr(file->text, text_format(p, "\"%s\"", name)) && !text_ends(file->name, ".c"))
            return true;
    return false;
}

// A project takes all of its folder, and the solution's also holds the patches.
static bool keep_named_files(pool *p, const lab *l, const char *folder, submission *files, fault *f)
{
    submission named = {0};
    for (size_t i = 0; i < files->count; i++)
        if (text_list_has(l->files, files->items[i].name))
            LIST_APPEND(p, named, files->items[i]);
    *files = named;
    for (size_t i = 0; i < l->files.count; i++)
        if (!submission_find(files, l->files.items[i]))
            return fault_input(f, "%s has no %s", folder, l->files.items[i]);
    return true;
}

static bool read_solution(pool *p, const course *c, const lab *l, submission *files, fault *f)
{
    const char *folder = course_solution_folder(p, c, l);
    if (!submission_read(p, folder, l->files, LINKS_FOLLOWED, files, f) ||
        (lab_is_project(l) && !keep_named_files(p, l, folder, files, f)))
        return false;
    for (size_t i = 0; i < files->count; i++)
        if (!files->items[i].text)
            return fault_input(f, "%s: %s", folder, files->items[i].problem);
    for (size_t i = 0; !lab_is_project(l) && i < l->files.count; i++) {
        const char *name = l->files.items[i];
        if (text_ends(name, ".cl") && !text_equal(name, LAB_KERNEL_FILE) &&
            !is_included(p, files, name))
            return fault_input(f,
                               "%s: a lab's kernels are one program, so kernel.cl needs the line "
                               "#include \"%s\"",
                               folder, name);
    }
    return true;
}

bool variants_starter(pool *p, const course *c, const lab *l, submission *files, fault *f)
{
    bool ok = read_solution(p, c, l, files, f);
    for (size_t i = 0; ok && i < files->count; i++) {
        submission_file *file = &files->items[i];
        const char *path = path_join(p, course_solution_folder(p, c, l), file->name);
        file->text = starter_from_solution(p, path, file->text, f);
        ok = file->text != NULL;
    }
    return ok;
}

static text_list named_diagnoses(pool *p, const char *patch)
{
    text_list ids = {0};
    text_list lines = text_lines(p, patch);
    for (size_t i = 0; i < lines.count && !text_starts(lines.items[i], "--- "); i++) {
        text_list words = text_split(p, text_lower(p, lines.items[i]), " \t,");
        for (size_t m = 1; m < words.count && text_equal(words.items[0], "diagnosis:"); m++)
            text_list_add(p, &ids, words.items[m]);
    }
    return ids;
}

static bool list_patches(pool *p, const char *solution, const char *part, variant_kind kind,
                         variant_list *list, fault *f)
{
    const char *folder = path_join(p, solution, part);
    text_list names = {0};
    if (path_exists(folder) && !folder_list(p, folder, &names, f))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!text_ends(name, ".patch"))
            continue;
        const char *path = path_join(p, folder, name);
        variant v = {.kind = kind,
                     .name = text_format(p, "%s/%.*s", part, (int)(strlen(name) - 6), name),
                     .patch = file_read_text(p, path, SUBMISSION_FILE_LIMIT, f)};
        if (!v.patch)
            return false;
        v.diagnoses = named_diagnoses(p, v.patch);
        if (kind == VARIANT_MISTAKE && v.diagnoses.count == 0)
            return fault_input(f, "%s has no line 'Diagnosis: ID' before its diff", path);
        LIST_APPEND(p, *list, v);
    }
    return true;
}

bool variants_list(pool *p, const course *c, const lab *l, variant_list *list, fault *f)
{
    const char *folder = course_solution_folder(p, c, l);
    if (!path_is_folder(folder))
        return fault_input(f, "there is no %s; an audit needs the instructor's copy", folder);
    variant solution = {.kind = VARIANT_SOLUTION, .name = "solution"};
    variant starter = {.kind = VARIANT_STARTER, .name = "starter"};
    LIST_APPEND(p, *list, solution);
    LIST_APPEND(p, *list, starter);
    LIST_APPEND(p, *list, ((variant){.kind = VARIANT_STAND_INS, .name = "stand-ins"}));
    return list_patches(p, folder, "alternatives", VARIANT_ALTERNATIVE, list, f) &&
           list_patches(p, folder, "mistakes", VARIANT_MISTAKE, list, f) &&
           known_counts_have_variants(l, *list, f);
}

bool variants_add_mutants(pool *p, const course *c, const lab *l, variant_list *list,
                          text_list *strays, fault *f)
{
    submission files = {0};
    text_list equivalent = {0};
    text_list made = {0};
    if (!read_solution(p, c, l, &files, f) ||
        !equivalents_read(p, course_solution_folder(p, c, l), &equivalent, f))
        return false;
    for (size_t n = 0; n < files.count; n++) {
        mutant_list mutants = mutants_make(p, files.items[n].name, files.items[n].text);
        LIST_EACH(const mutant, m, mutants) {
            variant v = {.kind = VARIANT_MUTANT,
                         .name = path_join(p, "mutants", m->name),
                         .mutant = m,
                         .equivalent = text_list_has(equivalent, m->name)};
            LIST_APPEND(p, *list, v);
            text_list_add(p, &made, m->name);
        }
    }
    for (size_t i = 0; i < equivalent.count; i++)
        if (!text_list_has(made, equivalent.items[i]))
            text_list_add(p, strays, equivalent.items[i]);
    return true;
}

// Each mutant draws a ticket, and the lowest tickets win.
variant_list variants_sample(pool *p, variant_list all, size_t size, uint64_t seed)
{
    uint64_t *tickets = pool_alloc(p, all.count * sizeof *tickets);
    for (size_t i = 0; i < all.count; i++)
        tickets[i] =
            digest_number(bytes_of(text_format(p, "%" PRIu64 " %s", seed, all.items[i].name)));
    variant_list kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        size_t ahead = 0;
        for (size_t other = 0; other < all.count; other++)
            ahead += all.items[other].mutant && tickets[other] < tickets[i];
        if (!all.items[i].mutant || ahead < size)
            LIST_APPEND(p, kept, all.items[i]);
    }
    return kept;
}

// The part of a patch that is about one file, or NULL.
static const char *diff_of(pool *p, const char *patch, const char *file)
{
    const char *heading = text_format(p, "\n--- a/%s", file);
    const char *start = strstr(text_format(p, "\n%s", patch), heading);
    // step.c is not step.cl.
    while (start && !strchr(" \t\n", start[strlen(heading)]))
        start = strstr(start + 1, heading);
    const char *next = start ? strstr(start + 1, "\n--- a/") : NULL;
    return next ? text_copy(p, start, (size_t)(next + 1 - start)) : start;
}

// patch prints the result, since the sandbox would refuse it the chmod of an edit in place.
static const char *patched(pool *p, const machine *m, const char *text, const char *diff, fault *f)
{
    job_command patch = {.argv =
                             words_of(p, "patch", "--batch", "--forward", "--silent", "--fuzz=1",
                                      "--reject-file=-", "--output=-", "old", "diff", NULL),
                         .folder = scratch_new_folder(p, &m->scratch, f)};
    if (!patch.folder)
        return NULL;
    bool ok = file_write(path_join(p, patch.folder, "old"), bytes_of(text), f) &&
              file_write(path_join(p, patch.folder, "diff"), bytes_of(diff), f);
    const char *changed = ok ? command_must_run(p, m, &patch, "patch", f) : NULL;
    if (!changed && f->kind == FAULT_INPUT)
        fault_input(f, "the patch no longer fits the solution");
    folder_remove(patch.folder);
    return changed;
}

static bool apply_patch(pool *p, const machine *m, const variant *v, submission *files, fault *f)
{
    bool changed = false;
    for (size_t i = 0; i < files->count; i++) {
        submission_file *file = &files->items[i];
        const char *diff = diff_of(p, v->patch, file->name);
        if (diff)
            file->text = patched(p, m, file->text, diff, f);
        if (!file->text)
            return false;
        changed = changed || diff;
    }
    return changed ||
           fault_input(f, "the patch has no line '--- a/FILE' for a file of the solution");
}

bool variants_files(pool *p, const machine *m, const lab *l, const variant *v, submission *files,
                    fault *f)
{
    if (v->kind == VARIANT_STARTER)
        return variants_starter(p, m->course, l, files, f);
    if (!read_solution(p, m->course, l, files, f))
        return false;
    for (size_t i = 0; v->mutant && i < files->count; i++)
        if (text_equal(files->items[i].name, v->mutant->file))
            files->items[i].text = v->mutant->text;
    for (size_t i = 0; v->kind == VARIANT_STAND_INS && i < files->count; i++)
        if (text_equal(files->items[i].name, LAB_KERNEL_FILE))
            files->items[i].text = "#error every kernel is left to its stand-in\n";
    return !v->patch || apply_patch(p, m, v, files, f);
}

typedef struct {
    const case_set *set;
    const variant *variant;
} grading;

static bool has_lost_as_it_should(pool *p, const evidence *so_far, void *context)
{
    const grading *g = context;
    const text_list *wanted = &g->variant->diagnoses;
    const result *r = judge_evidence(p, so_far, &(replay_options){0});
    for (size_t i = 0; i < wanted->count; i++)
        if (!result_find_diagnosis(r, wanted->items[i]))
            return false;
    // Stand-ins may yet move the blame to where it belongs.
    return result_has_status(r, STATUS_FAIL) &&
           !variants_blame_complaint(p, g->set, g->variant, r, true);
}

const result *variants_grade(pool *p, const case_set *set, const variant *v,
                             const submission *files, bool may_stop)
{
    grading g = {set, v};
    const check_plan plan = {.is_enough = may_stop ? has_lost_as_it_should : NULL, .context = &g};
    return judge_evidence(p, gather_check(p, set, files, &plan), &(replay_options){0});
}

bool variants_compiled(const result *r)
{
    return !result_find_diagnosis(r, ID_HOST_COMPILE_ERROR) &&
           !result_find_diagnosis(r, ID_KERNEL_COMPILE_ERROR);
}

bool variants_caught(const result *r)
{
    return result_lost_points(r) && !result_has_status(r, STATUS_ERROR);
}

static const char *mistake_complaint(pool *p, const variant *v, const result *r)
{
    if (!result_lost_points(r))
        return "lost no points";
    for (size_t i = 0; i < v->diagnoses.count; i++)
        if (!result_find_diagnosis(r, v->diagnoses.items[i]))
            return text_format(p, "was not given %s", v->diagnoses.items[i]);
    return NULL;
}

const char *variants_complaint(pool *p, const variant *v, const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return "a check ended in an error";
    if (v->kind == VARIANT_MISTAKE)
        return mistake_complaint(p, v, r);
    if (v->kind == VARIANT_STAND_INS)
        return r->stand_ins ? NULL : "no stand-in was launched";
    if (v->equivalent)
        return variants_caught(r) ? "is caught, but " EQUIVALENTS_FILE " lists it" : NULL;
    if (v->kind == VARIANT_MUTANT)
        return variants_caught(r) ? NULL : "survived";
    if (!variants_compiled(r))
        return "does not compile";
    if (v->kind != VARIANT_ALTERNATIVE && r->warnings.count > 0)
        return "has warnings";
    unsigned wanted =
        v->kind == VARIANT_STARTER ? 0 : result_max_score(r) - result_waiting_points(r);
    return result_score(r) == wanted ? NULL : text_format(p, "should score %u", wanted);
}

// ---- The host and the kernels are judged apart ----

// Whether it changes only files with this ending. A header may serve both sides.
static bool is_mistake_in(pool *p, const lab *l, const variant *v, const char *ending)
{
    size_t inside = 0, outside = 0;
    for (size_t i = 0; v->kind == VARIANT_MISTAKE && i < l->files.count; i++)
        if (diff_of(p, v->patch, l->files.items[i]))
            ++*(text_ends(l->files.items[i], ending) ? &inside : &outside);
    return inside > 0 && outside == 0;
}

const char *variants_blame_complaint(pool *p, const case_set *set, const variant *v,
                                     const result *r, bool was_cut_short)
{
    if (set->stand_ins.count == 0)
        return NULL;
    const lab *l = set->lab;
    const bool in_host = is_mistake_in(p, l, v, ".c");
    if (!in_host && !is_mistake_in(p, l, v, ".cl") && v->kind != VARIANT_STAND_INS)
        return NULL;
    // Both files decide how much local memory a launch needs, and the task pays if it is too much.
    if (!in_host && text_list_has(v->diagnoses, ID_LOCAL_MEMORY_TOO_LARGE))
        return NULL;
    const char *right_file = in_host ? LAB_KERNEL_FILE : LAB_HOST_FILE;
    for (size_t i = 0; i < r->checks.count; i++) {
        const check_result *check = &r->checks.items[i];
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (!d->follows_from && d->file && text_ends(d->file, in_host ? ".cl" : ".c"))
                return text_format(p, "%s is blamed on %s, which is right", d->id, d->file);
        const bool is_of_right_file = kind_forms[l->checks.items[i].kind].on_kernels == in_host;
        if (is_of_right_file && !was_cut_short && !check->rubric && check->score < check->max_score)
            return text_format(p, "%s is right, but loses points in %s", right_file, check->name);
    }
    return NULL;
}
