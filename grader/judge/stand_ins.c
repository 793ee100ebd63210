// Puts a fault that shows in a task where stand-ins have found it to lie: in a kernel, or in the host.
#include <ctype.h>
#include <string.h>

#include "course/catalogue.h"
#include "judge/verdict.h"

// ---- A kernel that passes its own cases, and fails in a task ----

static void fail_kernel(verdict *v, const kernel_fault *found, diagnosis d)
{
    d.message = text_format(v->pool,
                            "%s The kernel's own cases do not show this. The fault is not in "
                            "host.c, which is right with a stand-in for %s.",
                            d.message, found->kernel);
    verdict_fail(v, &found->run, d);
}

// Its findings that break one of these rules.
static finding_list findings_in(pool *p, const kernel_fault *found, unsigned rules)
{
    finding_list own = {0};
    LIST_EACH(const finding, f, found->run.findings)
        if (text_equal(f->kernel, found->kernel) && (catalogue_rule(f->id) & rules))
            LIST_APPEND(p, own, *f);
    return own;
}

static diagnosis wrong_in_task(pool *p, const kernel_fault *found)
{
    const case_run *r = &found->run;
    const finding *hang = run_find(r, ID_KERNEL_HANG);
    hang = hang ? hang : run_find(r, ID_LOCK_HANGS_WARP);
    if (hang)
        return diagnosis_of_finding(hang);
    const launch *l = run_first_launch(r, found->kernel);
    return (diagnosis){.id = ID_WRONG_VALUES,
                       .file = LAB_KERNEL_FILE,
                       .message = text_format(p, "The task goes wrong with your %s%s%s.",
                                              found->kernel, l ? ", whose first launch has " : "",
                                              l ? launch_text(p, l) : "")};
}

void judge_kernel_faults(verdict *v)
{
    LIST_EACH(const kernel_fault, found, v->evidence->kernel_faults) {
        const lab_suite *suite = lab_find_suite(v->lab, true, found->kernel);
        if (!lab_check_covers(v->check, suite))
            continue;
        // Undefined behaviour costs the points of its own check, whatever came of it.
        if (v->check->kind == CHECK_KERNEL_OUTPUT &&
            findings_in(v->pool, found, KERNEL_RULES).count == 0)
            fail_kernel(v, found, wrong_in_task(v->pool, found));
        if (v->check->kind != CHECK_KERNEL_SAFETY)
            continue;
        const finding_list own =
            findings_in(v->pool, found, lab_check_rules(v->lab, v->check, suite));
        LIST_EACH(const finding, f, own)
            fail_kernel(v, found, diagnosis_of_finding(f));
    }
}

// ---- A host that makes a sound kernel go wrong ----

diagnosis diagnosis_of_launch(const verdict *v, const finding *found)
{
    pool *p = v->pool;
    diagnosis d = diagnosis_of_finding(found);
    if (v->evidence->has_stand_ins && found->launch.file &&
        lab_find_suite(v->lab, true, found->kernel)) {
        const char *what = text_replace(p, d.message, " on line ", " at " LAB_KERNEL_FILE ":");
        const char *line = d.line > 0 ? text_format(p, ", at " LAB_KERNEL_FILE ":%u", d.line) : "";
        const char *again = d.line > 0 ? text_after(what, line + strlen(",")) : NULL;
        if (again && !isdigit((unsigned char)*again))
            line = "";
        d = diagnosis_at(d.id, text_format(p, "In %s%s: %s", found->kernel, line, what),
                         &found->launch);
    }
    d.message = text_format(
        p, "%s This happens only with the buffers and sizes that host.c gives the kernel.",
        d.message);
    return d;
}

static bool passes_own_cases(const evidence *e, const char *kernel)
{
    LIST_EACH(const kernel_fault, found, e->kernel_faults)
        if (text_equal(found->kernel, kernel))
            return false;
    size_t passed = 0;
    LIST_EACH(const case_run, r, e->runs) {
        if (!r->data->suite->is_kernel || !text_equal(r->data->suite->name, kernel) ||
            r->void_result || (r->over_budget && !run_has_unsafe_kernel(r)))
            continue;
        if (!run_is_sound(r))
            return false;
        passed++;
    }
    return passed > 0 && !e->only_case;
}

void blame_host(const verdict *v, const case_run *r, bool says_why, diagnosis *d)
{
    pool *p = v->pool;
    if (r->data->suite->is_kernel || (r->data->suite->launches && r->launches.count == 0))
        return;
    text_list sound = {0};
    LIST_EACH(const launch, l, r->launches)
        if (!text_list_has(r->stand_ins, l->kernel))
            text_list_add_once(p, &sound, l->kernel);
    // A kernel that the student has added has no cases, and so stays a suspect.
    for (size_t i = 0; i < sound.count; i++)
        if (!passes_own_cases(v->evidence, sound.items[i]))
            return;
    d->file = LAB_HOST_FILE;
    if (says_why && sound.count > 0)
        d->message = text_format(
            p, "%s Your %s %s own cases, so look for the fault in what host.c does.", d->message,
            text_format(p, "kernel%s %s", text_plural(sound.count), text_join(p, sound, ", ")),
            sound.count == 1 ? "passes its" : "pass their");
}

// ---- Saying that they were used ----

const char *stand_ins_note(pool *p, const evidence *e)
{
    text_list used = {0};
    LIST_EACH(const case_run, r, e->runs)
        for (size_t i = 0; task_is_apart(e, r->data->suite) && i < r->stand_ins.count; i++)
            if (run_first_launch(r, r->stand_ins.items[i]))
                text_list_add_once(p, &used, r->stand_ins.items[i]);
    if (used.count == 0)
        return NULL;
    text_list_sort(used);
    return text_format(p, "host.c was judged with %s in place of your %s.",
                       used.count == 1 ? "a stand-in" : "stand-ins", text_join(p, used, ", "));
}
