// clkit inspect: runs any OpenCL program under the simulator and the monitor.
#include "cli/cli.h"
#include "judge/judge.h"
#include "report/report.h"
#include "run/plans.h"

static bool read_request(cli_call *call, inspect_request *request)
{
    if (!cli_wants_json(call, &request->keep_stdout_clear))
        return false;

    request->profile = cli_profile(call);
    if (!request->profile)
        return false;

    request->argv = call->operands;
    return request->argv.count > 0 ||
           fault_input(&call->fault, "name a command to run, as in 'clkit inspect -- ./program'");
}

static exit_status run_inspect(cli_call *call)
{
    inspect_request request = {0};
    const course *c = read_request(call, &request) ? course_open(call->pool, &call->fault) : NULL;
    const evidence *e = c ? gather_inspection(call->pool, c, &request, &call->fault) : NULL;
    if (!e)
        return cli_fail(call);
    const result *r = judge_inspection(call->pool, e);
    if (request.keep_stdout_clear)
        fputs(result_to_json(call->pool, r), stdout);
    else
        report_inspection(stdout, r, report_wants_colour(stdout));
    if (result_has_status(r, STATUS_ERROR))
        return EXIT_MACHINE;
    return result_has_status(r, STATUS_FAIL) ? EXIT_FINDINGS : EXIT_OK;
}

static const cli_option options[] = {
    {"format", "F", "text (the default) or json"},
    {"profile", "NAME", "a simulated device, such as small; the default is large"},
    {0},
};

const cli_command inspect_command = {
    .name = "inspect",
    .operands = "-- COMMAND...",
    .most_operands = SIZE_MAX,
    .summary = "Look for mistakes in any OpenCL program",
    .options = options,
    .run = run_inspect,
};
