// clkit check: grades one submission.
#include <stdio.h>

#include "base/folder.h"
#include "cli/cli.h"
#include "engine/engine.h"
#include "engine/jobs.h"
#include "report/report.h"

// Short enough to type into a replay command.
enum { LARGEST_RANDOM_SEED = 9999 };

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

static bool wants_json(cli_call *call, bool *json)
{
    const char *given = cli_value(call, "format");
    const char *format = given ? text_lower(call->pool, given) : "text";
    *json = text_equal(format, "json");
    return *json || text_equal(format, "text") ||
           fault_input(&call->fault, "--format takes text or json, not '%s'", given);
}

static const result *grade(cli_call *call, const course *c, const lab *l, uint64_t seed)
{
    pool *p = call->pool;
    const char *from = cli_value(call, "from");
    bool is_own_folder = !from || text_equal(path_real(p, from), path_real(p, l->folder));
    engine_options options = {.from = is_own_folder ? NULL : from,
                              .device = cli_value(call, "device"),
                              .use_two_cores = jobs_processor_count() > 1};
    submission files = {0};
    if (!submission_read(p, from ? from : l->folder, l->files, LINKS_FOLLOWED, &files,
                         &call->fault))
        return NULL;
    const workshop *w = workshop_open(p, c, options.device, &call->fault);
    if (!w)
        return NULL;
    const kit *k = engine_prepare(p, w, l, seed, cli_value(call, "case"), &call->fault);
    const result *r = k ? engine_grade(p, k, &files, &options) : NULL;
    workshop_close(w);
    return r;
}

static exit_status run_check(cli_call *call)
{
    bool json = false;
    uint64_t seed = 0;
    if (!wants_json(call, &json) || !cli_seed(call, LARGEST_RANDOM_SEED, &seed))
        return cli_fail(call);
    const course *c = course_open(call->pool, &call->fault);
    const lab *l = c ? course_load_lab(call->pool, c, cli_operand(call, 0), &call->fault) : NULL;
    const result *r = l ? grade(call, c, l, seed) : NULL;
    if (!r)
        return cli_fail(call);
    if (json)
        fputs(result_to_json(call->pool, r), stdout);
    else
        report_text(stdout, r, report_wants_colour(stdout));
    return status_of(r);
}

static const cli_option options[] = {
    {"from", "DIR", "grade the files in DIR, not those in the lab's folder"},
    {"seed", "N", "draw the inputs from N, to repeat a run"},
    {"case", "NAME", "run only the cases of that name"},
    {"device", "SPEC", "use this device and not PoCL: an index, a type or part of a name"},
    {"format", "F", "text (the default) or json"},
    {0},
};

const cli_command check_command = {"check", "[LAB]",  1, "Grade your work on a lab",
                                   options, run_check};
