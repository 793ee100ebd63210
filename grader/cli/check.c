// clkit check: grades one submission.
#include <stdio.h>

#include "base/folder.h"
#include "cli/saved_cases.h"
#include "cli/student.h"
#include "engine/engine.h"
#include "engine/jobs.h"
#include "engine/timings.h"
#include "report/report.h"

typedef struct {
    const course *course;
    const lab *lab;
    engine_options options; // `from` is NULL for the lab's own folder
    submission files;
    const evidence *evidence;
    const result *result;
} attempt;

static exit_status status_of(const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return EXIT_MACHINE;
    if (result_has_status(r, STATUS_FAIL))
        return EXIT_FINDINGS;
    if (r->incomplete)
        return EXIT_MACHINE;
    bool full_marks = r->only_case || result_score(r) == result_max_score(r);
    return full_marks ? EXIT_OK : EXIT_FINDINGS;
}

static bool read_work(cli_call *call, attempt *a)
{
    pool *p = call->pool;
    a->course = course_open(p, &call->fault);
    a->lab = a->course ? student_choose_lab(call, a->course) : NULL;
    if (!a->lab)
        return false;
    const char *from = cli_value(call, "from");
    bool is_own_folder = !from || text_equal(path_real(p, from), path_real(p, a->lab->folder));
    a->options = (engine_options){.from = is_own_folder ? NULL : from,
                                  .device = cli_value(call, "device"),
                                  .use_two_cores = jobs_processor_count() > 1};
    return submission_read(p, from ? from : a->lab->folder, a->lab->files, LINKS_FOLLOWED,
                           &a->files, &call->fault);
}

static bool grade(cli_call *call, attempt *a, uint64_t seed)
{
    pool *p = call->pool;
    const workshop *w = workshop_open(p, a->course, a->options.device, &call->fault);
    if (!w)
        return false;
    const kit *k = engine_prepare(p, w, a->lab, seed, cli_value(call, "case"), &call->fault);
    if (k) {
        a->evidence = engine_gather(p, k, &a->files, &a->options);
        result *r = engine_judge(p, a->evidence, &a->options);
        if (a->options.device && !k->only_case)
            timings_add(p, a->evidence, r);
        a->result = r;
    }
    workshop_close(w);
    return k != NULL;
}

static bool report(cli_call *call, const attempt *a, bool json)
{
    const char *save = cli_value(call, "save");
    if (json)
        fputs(result_to_json(call->pool, a->result), stdout);
    else
        report_text(stdout, a->result, report_wants_colour(stdout));
    if (save && !saved_cases_write(json ? stderr : stdout, call->pool, a->evidence, a->result,
                                   &a->options, save, &call->fault))
        return false;
    if (!json && !a->options.from && result_has_status(a->result, STATUS_FAIL))
        printf("Stuck? Try: clkit hint %s\n", lab_number(call->pool, a->lab));
    return true;
}

static exit_status run_check(cli_call *call)
{
    bool json = false;
    uint64_t seed = 0;
    attempt a = {0};
    const char *save = cli_value(call, "save");
    if (!cli_wants_json(call, &json) || !cli_seed(call, LARGEST_RANDOM_SEED, &seed) ||
        !read_work(call, &a) || (save && !folder_make(save, &call->fault)) ||
        !grade(call, &a, seed))
        return cli_fail(call);
    if (!a.options.from && !a.result->only_case)
        student_tell(call->pool, student_record(call->pool, a.course, a.lab, &a.files, a.result));
    return report(call, &a, json) ? status_of(a.result) : cli_fail(call);
}

static const cli_option options[] = {
    {"from", "DIR", "grade the files in DIR, not those in the lab's folder"},
    {"seed", "N", "draw the inputs from N, to repeat a run"},
    {"case", "NAME", "run only the cases of that name"},
    {"save", "DIR", "write those cases, or else the failing ones, as .npy files"},
    {"device", "SPEC", "run and time on this device: an index, a type or part of a name"},
    {"format", "F", "text (the default) or json"},
    {0},
};

const cli_command check_command = {"check", "[LAB]",  1, "Grade your work on a lab",
                                   options, run_check};
