// The plan and the verdict of a plain grader: no simulator, no sanitizers, and the monitor only where
// a case needs what it simulates.
#include "audit/audit.h"
#include "run/steps.h"

// A task that launches nothing may be about a device's limits, and so keeps its simulated device.
static const lab *on_the_real_device(pool *p, const lab *l)
{
    lab *copy = pool_alloc(p, sizeof *copy);
    *copy = *l;
    copy->suites.items = pool_alloc(p, l->suites.count * sizeof(lab_suite));
    for (size_t n = 0; n < l->suites.count; n++) {
        const lab_suite *original = &l->suites.items[n];
        lab_suite *suite = &copy->suites.items[n];
        *suite = *original;
        if (suite->is_kernel || !suite->launches)
            continue;
        suite->cases.items = pool_alloc(p, suite->cases.count * sizeof(lab_case));
        for (size_t i = 0; i < suite->cases.count; i++) {
            suite->cases.items[i] = original->cases.items[i];
            suite->cases.items[i].device = NULL;
        }
    }
    return copy;
}

const case_set *outputs_alone_prepare(pool *p, const machine *m, const lab *l, uint64_t seed,
                                      fault *f)
{
    const case_set wanted = {.machine = m,
                             .lab = on_the_real_device(p, l),
                             .seed = seed,
                             .host = {"-fno-sanitize=all", "libplain.a"}};
    const case_set *set = case_set_make(p, wanted, f);
    return set && case_set_check_diagnoses(set, f) ? set : NULL;
}

// A kernel that no task launches is run on its own cases, or its mistakes would all be missed.
static bool some_task_launches(const case_set *set, const char *kernel)
{
    LIST_EACH(const case_data, data, set->cases)
        for (size_t i = 0; !data->suite->is_kernel && i < data->work.count; i++)
            if (text_equal(data->work.items[i].kernel, kernel))
                return true;
    return false;
}

static run_list plan_runs(pool *p, const case_set *set, const lab_suite *suite)
{
    run_list runs = {0};
    if (suite->is_kernel && some_task_launches(set, suite->name))
        return runs;
    LIST_EACH(const case_data, data, set->cases)
        if (data->suite == suite)
            LIST_APPEND(p, runs, ((case_run){.data = data}));
    return runs;
}

// Stops at the first kernel or task that goes wrong, and names it in `wrong`.
static bool run_suites(pool *p, const case_set *set, batch b, const char **wrong, fault *f)
{
    const char *program = b.program;
    for (size_t n = 0; !*wrong && n < set->lab->suites.count; n++) {
        const lab_suite *suite = &set->lab->suites.items[n];
        run_list runs = plan_runs(p, set, suite);
        b.program = suite->is_kernel ? NULL : program;
        if (!batch_run(p, set, &b, runs, f))
            return false;
        for (size_t i = 0; !*wrong && i < runs.count; i++)
            if (!run_is_right(&runs.items[i]))
                *wrong = text_format(p, "Case %s of %s went wrong.", runs.items[i].data->spec->name,
                                     suite->name);
    }
    return true;
}

static const result *result_of(pool *p, const case_set *set, const char *id, const char *wrong)
{
    result *r = pool_alloc(p, sizeof *r);
    *r = (result){.lab = set->lab->name,
                  .title = set->lab->title,
                  .seed = set->seed,
                  .device = set->machine->device.name};
    check_result check = {.name = "outputs-alone",
                          .status = wrong ? STATUS_FAIL : STATUS_PASS,
                          .score = wrong ? 0 : LAB_POINTS,
                          .max_score = LAB_POINTS};
    diagnosis d = {.id = id, .message = wrong, .why = "", .advice = ""};
    if (wrong)
        LIST_APPEND(p, check.diagnoses, d);
    LIST_APPEND(p, r->checks, check);
    return r;
}

const result *outputs_alone_grade(pool *p, const case_set *set, const submission *files, fault *f)
{
    const evidence *e = evidence_begin(p, set, files);
    build kernel =
        e->kernel_file.text ? compile_kernel_for_device(p, set, &e->kernel_file) : (build){0};
    if (kernel.refused)
        return result_of(p, set, ID_KERNEL_COMPILE_ERROR, "kernel.cl does not compile.");
    build host = e->host_file.text ? compile_host(p, set, &e->host_file) : (build){0};
    if (host.refused)
        return result_of(p, set, ID_HOST_COMPILE_ERROR, "host.c does not compile.");
    if (kernel.fault || host.fault) {
        fault_machine(f, "%s", kernel.fault ? kernel.fault : host.fault);
        return NULL;
    }
    const char *wrong = NULL;
    const batch b = {.backend = ON_DEVICE,
                     .program = host.product,
                     .kernel = &e->kernel_file,
                     .cache = kernel.product};
    bool ran = run_suites(p, set, b, &wrong, f);
    if (host.product)
        folder_remove(path_parent(p, host.product));
    return ran ? result_of(p, set, ID_WRONG_VALUES, wrong) : NULL;
}
