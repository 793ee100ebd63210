// Keeps a kernel's faults from the host's points. A kernel that fails its own cases is replaced by
// the lab's stand-in for it, and the tasks that need it are then judged in the simulator alone.
//
// A kernel can also pass its own cases and fail in a task. Stand-ins then tell whose fault that is:
// if the program is right with them, and wrong again with just that kernel back, it is the kernel's.
#include <string.h>

#include "run/steps.h"

// ---- Which kernels fail ----

static bool run_shows_fault(const evidence *e, const case_run *r)
{
    if (r->ending == RUN_NOT_MADE || r->cut_short || r->knocked_out || simulator_gave_up(e, r))
        return false;
    return r->over_budget ? run_has_unsafe_kernel(r) : !run_is_sound(r);
}

// A crash or a stall on the device may yet turn out to be PoCL's.
static text_list failing_kernels(pool *p, const case_set *set, const evidence *e)
{
    text_list names = {0};
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite->is_kernel && text_list_has(set->stand_ins, r->data->suite->name) &&
            (r->simulated || run_succeeded(r)) && run_shows_fault(e, r))
            text_list_add_once(p, &names, r->data->suite->name);
    return names;
}

// One case must go as it does among all the others, so the kernels get all of theirs.
static const evidence *all_kernel_cases(pool *p, const case_set *set, const submission *files,
                                        fault *f)
{
    const case_set wanted = {
        .machine = set->machine, .lab = set->lab, .seed = set->seed, .host = set->host};
    const case_set *whole = case_set_make(p, wanted, f);
    return whole ? gather_check(p, whole, files, &(check_plan){.kernels_only = true}) : NULL;
}

static bool has_suite(const case_set *set, bool is_kernel)
{
    LIST_EACH(const case_data, data, set->cases)
        if (data->suite->is_kernel == is_kernel)
            return true;
    return false;
}

// In a lab that checks no kernel by itself, a stand-in would make a wrong kernel cost nothing.
static bool can_stand_in(const case_set *set, const evidence *e)
{
    bool checks_a_kernel = false;
    LIST_EACH(const lab_suite, suite, set->lab->suites)
        checks_a_kernel = checks_a_kernel || suite->is_kernel;
    return checks_a_kernel && set->stand_ins.count > 0 && has_suite(set, false) &&
           set->machine->toolchain && !e->simulator_refusal && !e->kernel.fault && !e->fault &&
           !e->host.fault;
}

// ---- Making them ready ----

static bool build_library(pool *p, const case_set *set, evidence *e, stand_in_set *s)
{
    fault f = {0};
    if (!s->library)
        s->library = case_set_build_stand_ins(p, set, &f);
    if (!s->library)
        e->host.fault = text_format(p, "%s", f.message);
    return s->library != NULL;
}

static bool file_is_broken(const evidence *e)
{
    return !e->kernel_file.text || e->kernel.refused;
}

// The host builds a kernel.cl of empty kernels, so its options and its calls still count.
static void replace_file(pool *p, const case_set *set, evidence *e, stand_in_set *s)
{
    s->file = (student_file){.name = LAB_KERNEL_FILE, .text = set->empty_kernels};
    s->file_build = compile_kernel_for_simulator(p, set, &s->file);
    if (!build_succeeded(&s->file_build))
        e->host.fault = s->file_build.fault
                            ? s->file_build.fault
                            : text_format(p, "The stand-ins' parameters do not compile: %s.",
                                          s->file_build.problem ? s->file_build.problem : "");
    else if (build_library(p, set, e, s))
        s->kernels = set->stand_ins;
}

void stand_ins_choose(pool *p, const case_set *set, const submission *files, evidence *e,
                      stand_in_set *s)
{
    if (!can_stand_in(set, e))
        return;
    e->has_stand_ins = true;
    if (file_is_broken(e)) {
        replace_file(p, set, e, s);
        return;
    }
    fault f = {0};
    const evidence *alone = set->only_case ? all_kernel_cases(p, set, files, &f) : e;
    if (!alone) {
        e->host.fault = text_format(p, "%s", f.message);
        return;
    }
    const text_list failing = failing_kernels(p, set, alone);
    LIST_EACH(const case_run, r, alone->runs) {
        const char *name = r->data->suite->name;
        if (!text_list_has(failing, name))
            continue;
        s->lacks_kernel = s->lacks_kernel || run_find(r, ID_KERNEL_MISSING);
        if (run_find(r, ID_KERNEL_SIGNATURE))
            text_list_add_once(p, &s->misdeclared, name);
    }
    if (failing.count > 0 && build_library(p, set, e, s))
        s->kernels = failing;
}

void stand_ins_remove(pool *p, const stand_in_set *s)
{
    if (s->library)
        folder_remove(path_parent(p, s->library));
    if (s->file_build.product)
        folder_remove(path_parent(p, s->file_build.product));
}

// ---- Which tasks need them ----

static bool launches_any(const case_run *r, text_list kernels)
{
    for (size_t i = 0; i < kernels.count; i++)
        if (run_first_launch(r, kernels.items[i]))
            return true;
    return false;
}

// A kernel of the student's own is lost with the rest of a file that does not compile.
static bool misses_kernel(const case_run *r)
{
    LIST_EACH(const finding, call, r->failed_calls)
        if (strstr(call->message, "CL_INVALID_KERNEL_NAME"))
            return true;
    return false;
}

// A task may create a kernel and set its arguments without ever launching it.
static bool task_needs_them(const evidence *e, const stand_in_set *s, const lab_suite *task)
{
    const bool cannot_create = s->file.text || s->lacks_kernel || s->misdeclared.count > 0;
    bool needs = false;
    LIST_EACH(const case_run, r, e->runs) {
        if (r->data->suite != task)
            continue;
        if (s->file.text && misses_kernel(r))
            return false;
        needs = needs || launches_any(r, s->kernels) ||
                (cannot_create && (task->launches || r->launches.count > 0));
    }
    return needs;
}

// A NULL task stands for all.
static void drop_runs(evidence *e, const lab_suite *task)
{
    size_t kept = 0;
    LIST_EACH(const case_run, r, e->runs)
        if (task ? r->data->suite != task : r->data->suite->is_kernel)
            e->runs.items[kept++] = *r;
    e->runs.count = kept;
}

static bool task_shows_fault(const evidence *e, const lab_suite *task)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == task && run_shows_fault(e, r))
            return true;
    return false;
}

static bool simulate(pool *p, const case_set *set, evidence *e, const stand_in_set *s, case_run *r)
{
    const batch b = {
        .backend = ON_SIMULATOR,
        .simulation = {.budget = KERNEL_BUDGET,
                       .has_doubles = build_has_doubles_on(&e->kernel, r->data->spec->device)},
        .program = e->host.product,
        .kernel = &e->kernel_file,
        .cache = e->kernel.product,
        .stand_ins = s};
    fault f = {0};
    if (!batch_run(p, set, &b, (run_list){r, 1}, &f))
        e->host.fault = text_format(p, "%s", f.message);
    return !e->host.fault;
}

// The device will not take over where the simulator left off, so the simulator goes further.
static void finish_task(pool *p, const case_set *set, evidence *e, const stand_in_set *s,
                        const lab_suite *task)
{
    LIST_EACH(case_run, r, e->runs) {
        if (r->data->suite != task || !r->over_budget || r->knocked_out ||
            task_shows_fault(e, task))
            continue;
        case_run again = {.data = r->data};
        if (!simulate(p, set, e, s, &again))
            return;
        *r = again;
    }
}

void stand_ins_settle(pool *p, const case_set *set, evidence *e, const stand_in_set *s)
{
    if (s->kernels.count == 0)
        return;
    LIST_EACH(const lab_suite, task, set->lab->suites) {
        if (task->is_kernel)
            continue;
        if (task_needs_them(e, s, task))
            text_list_add_once(p, &e->tasks_apart, task->name);
        if (task_is_apart(e, task))
            finish_task(p, set, e, s, task);
        else if (!task->launches || s->file.text)
            drop_runs(e, task);
    }
}

// ---- Whose fault a failed task is ----

// A case that the simulator finished is judged there, and a host that passes a limit would only do
// so again.
static const case_run *first_failure(const evidence *e, const lab_suite *task)
{
    const case_data *finished = NULL;
    LIST_EACH(const case_run, r, e->runs) {
        if (r->data->suite != task || r->knocked_out || r->data == finished)
            continue;
        if (run_shows_fault(e, r))
            return r->ending < RUN_CPU_LIMIT ? r : NULL;
        finished = r->simulated && !r->over_budget ? r->data : NULL;
    }
    return NULL;
}

// Whether any fault of this kernel would cost it points.
static bool is_fully_checked(const lab *l, const char *kernel)
{
    const lab_suite *suite = lab_find_suite(l, true, kernel);
    bool has_output_check = false;
    unsigned rules = 0;
    LIST_EACH(const lab_check, check, l->checks) {
        if (!suite || !lab_check_covers(check, suite))
            continue;
        has_output_check = has_output_check || check->kind == CHECK_KERNEL_OUTPUT;
        rules |= check->kind == CHECK_KERNEL_SAFETY ? lab_check_rules(l, check, suite) : 0;
    }
    return has_output_check && (rules & KERNEL_RULES) == KERNEL_RULES;
}

static text_list without(pool *p, text_list all, text_list some)
{
    text_list rest = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!text_list_has(some, all.items[i]))
            text_list_add(p, &rest, all.items[i]);
    return rest;
}

// A stand-in needs no local memory and takes any group, so it fits where a right kernel may not.
// That the device would not take the kernel therefore does not tell which file should change.
static bool was_only_refused(const kernel_fault *found)
{
    bool refused = false;
    LIST_EACH(const launch, l, found->run.launches)
        if (text_equal(l->kernel, found->kernel))
            refused = l->refused; // a host may try again with other sizes
    return refused && !run_has_unsafe_kernel(&found->run);
}

// The kernel's own cases allow this access, so it is the host's flags that forbid it. A stand-in
// that happens not to make the access does not clear them.
static bool breaks_hosts_flags(const kernel_fault *found)
{
    return run_find(&found->run, ID_READ_FROM_WRITE_ONLY) ||
           run_find(&found->run, ID_WRITE_TO_READ_ONLY);
}

// Adds to the evidence each kernel that is shown to cause this failure.
static void find_culprits(pool *p, const case_set *set, evidence *e, stand_in_set *s,
                          const case_run *failed)
{
    text_list suspects = {0};
    const text_list own = without(p, set->stand_ins, s->kernels);
    for (size_t i = 0; i < own.count; i++)
        if (run_first_launch(failed, own.items[i]) && is_fully_checked(set->lab, own.items[i]))
            text_list_add(p, &suspects, own.items[i]);
    if (suspects.count == 0 || !build_library(p, set, e, s))
        return;
    text_list all = {0};
    text_list_add_all(p, &all, s->kernels);
    text_list_add_all(p, &all, suspects);
    stand_in_set trial = {.kernels = all, .library = s->library, .is_strict = true};
    case_run cleared = {.data = failed->data};
    if (!simulate(p, set, e, &trial, &cleared) || !run_is_sound(&cleared))
        return;
    for (size_t i = 0; i < suspects.count; i++) {
        kernel_fault found = {suspects.items[i], {.data = failed->data}};
        trial.kernels = without(p, all, words_of(p, found.kernel, NULL));
        if (simulate(p, set, e, &trial, &found.run) && run_shows_fault(e, &found.run) &&
            !was_only_refused(&found) && !breaks_hosts_flags(&found))
            LIST_APPEND(p, e->kernel_faults, found);
    }
}

// A host that passes what the student's kernel takes has made no second mistake.
static bool follows_own_parameters(pool *p, const case_set *set, evidence *e, stand_in_set *s,
                                   const case_run *failed)
{
    if (!launches_any(failed, s->misdeclared) && failed->failed_calls.count == 0)
        return false;
    stand_in_set trial = *s;
    trial.kernels = without(p, s->kernels, s->misdeclared);
    trial.misdeclared = (text_list){0};
    case_run own = {.data = failed->data};
    if (!simulate(p, set, e, &trial, &own) || !run_is_sound(&own))
        return false;
    *s = trial;
    e->tasks_apart = (text_list){0};
    return true;
}

// Only its large cases may have launched a kernel that is replaced.
static bool reached_device_wrongly(const evidence *e, const stand_in_set *s, const lab_suite *task)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == task && !r->simulated && launches_any(r, s->kernels))
            return true;
    return false;
}

static bool reconsider_task(pool *p, const case_set *set, evidence *e, stand_in_set *s,
                            const lab_suite *task)
{
    if (!task_is_apart(e, task) && reached_device_wrongly(e, s, task)) {
        text_list_add(p, &e->tasks_apart, task->name);
        return true;
    }
    const case_run *failed = first_failure(e, task);
    if (!failed)
        return false;
    if (s->misdeclared.count > 0 && follows_own_parameters(p, set, e, s, failed))
        return true;
    const size_t known = e->kernel_faults.count;
    find_culprits(p, set, e, s, failed);
    for (size_t i = known; i < e->kernel_faults.count; i++)
        text_list_add(p, &s->kernels, e->kernel_faults.items[i].kernel);
    return e->kernel_faults.count > known;
}

bool stand_ins_reconsider(pool *p, const case_set *set, evidence *e, stand_in_set *s)
{
    if (!can_stand_in(set, e) || s->file.text)
        return false;
    // The device may have refused a file that the simulator took.
    bool has_changed = file_is_broken(e);
    if (has_changed)
        replace_file(p, set, e, s);
    LIST_EACH(const lab_suite, task, set->lab->suites)
        has_changed = has_changed || (!task->is_kernel && reconsider_task(p, set, e, s, task));
    if (!has_changed || e->host.fault)
        return false;
    drop_runs(e, NULL);
    return true;
}
