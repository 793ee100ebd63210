#include "audit/outputs_alone.h"

#include "base/event.h"
#include "base/file.h"
#include "judge/compare.h"
#include "run/batch.h"
#include "run/headers.h"

// A kernel that no task launches is run on its own cases, or its mistakes would all be missed.
static bool some_task_launches(const case_set *k, const char *kernel)
{
    for (size_t n = 0; n < k->cases.count; n++) {
        const case_data *data = &k->cases.items[n];
        for (size_t i = 0; !data->suite->is_kernel && i < data->work.count; i++)
            if (text_equal(data->work.items[i].kernel, kernel))
                return true;
    }
    return false;
}

static run_list plan_runs(pool *p, const case_set *k, const lab_suite *suite)
{
    run_list runs = {0};
    if (suite->is_kernel && some_task_launches(k, suite->name))
        return runs;
    for (size_t i = 0; i < k->cases.count; i++) {
        run r = {.data = &k->cases.items[i], .errors = ""};
        if (r.data->suite == suite)
            LIST_APPEND(p, runs, r);
    }
    return runs;
}

// Stops at the first kernel or task that goes wrong, and names it in `wrong`.
static bool run_suites(pool *p, const case_set *k, batch b, const char **wrong, fault *f)
{
    const char *program = b.program;
    for (size_t n = 0; !*wrong && n < k->lab->suites.count; n++) {
        const lab_suite *suite = &k->lab->suites.items[n];
        run_list runs = plan_runs(p, k, suite);
        b.program = suite->is_kernel ? NULL : program;
        if (!batch_run(p, k, &b, runs, f))
            return false;
        for (size_t i = 0; !*wrong && i < runs.count; i++)
            if (!compare_run_is_right(&runs.items[i]))
                *wrong = text_format(p, "Case %s of %s went wrong.", runs.items[i].data->spec->name,
                                     suite->name);
    }
    return true;
}

static const result *result_of(pool *p, const case_set *k, const char *id, const char *wrong)
{
    result *r = pool_alloc(p, sizeof *r);
    *r = (result){
        .lab = k->lab->name, .title = k->lab->title, .seed = k->seed, .device = k->machine->device};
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

const result *outputs_alone_grade(pool *p, const case_set *k, const submission *files, fault *f)
{
    k = headers_attach(p, k, files);
    const submission_file *kernel_file = submission_find(files, LAB_KERNEL_FILE);
    const char *source = kernel_file ? kernel_file->text : NULL;
    build kernel = source ? compile_kernel_for_device(p, k, source) : (build){0};
    if (kernel.refused)
        return result_of(p, k, ID_KERNEL_COMPILE_ERROR, "kernel.cl does not compile.");
    build host = compile_host(p, k, submission_find(files, LAB_HOST_FILE)->text);
    if (host.refused)
        return result_of(p, k, ID_HOST_COMPILE_ERROR, "host.c does not compile.");
    if (kernel.fault || host.fault) {
        fault_machine(f, "%s", kernel.fault ? kernel.fault : host.fault);
        return NULL;
    }
    const char *wrong = NULL;
    const batch b = {.backend = ON_DEVICE,
                     .program = host.product,
                     .kernel_source = source,
                     .cache = kernel.product};
    bool ran = run_suites(p, k, b, &wrong, f);
    folder_remove(path_parent(p, host.product));
    return ran ? result_of(p, k, ID_WRONG_VALUES, wrong) : NULL;
}
