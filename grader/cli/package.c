// clkit package: makes the autograder of one lab for Gradescope.
#include "base/encoding.h"
#include "cli/cli.h"
#include "ship/autograder.h"
#include "ship/sources.h"

static bool check_operands(cli_call *call)
{
    if (call->operands.count < 3)
        return fault_input(&call->fault, "usage: clkit package gradescope LAB FILE.zip");
    if (!text_equal(text_lower(call->pool, cli_operand(call, 0)), "gradescope"))
        return fault_input(&call->fault, "a package can be made for gradescope, not for '%s'",
                           cli_operand(call, 0));
    if (!text_ends(text_lower(call->pool, cli_operand(call, 2)), ".zip"))
        return fault_input(&call->fault, "the package's name must end in .zip, and '%s' does not",
                           cli_operand(call, 2));
    return file_check_place(call->pool, cli_operand(call, 2), &call->fault);
}

static bool read_limits(cli_call *call, autograder_limits *limits)
{
    uint64_t seconds = AUTOGRADER_USUAL_SECONDS;
    uint64_t memory_mb = AUTOGRADER_USUAL_MB;
    bool ok =
        cli_number(call, "timeout", AUTOGRADER_LEAST_SECONDS, AUTOGRADER_MOST_SECONDS, &seconds) &&
        cli_number(call, "memory", AUTOGRADER_LEAST_MB, AUTOGRADER_MOST_MB, &memory_mb);
    *limits = (autograder_limits){(unsigned)seconds, (unsigned)memory_mb,
                                  cli_value(call, "leaderboard") != NULL, cli_value(call, "hold")};
    if (ok && limits->hold && limits->has_leaderboard)
        return fault_input(&call->fault, "a leaderboard would show the results that --hold holds");
    return ok && (!limits->hold || autograder_visibility(limits->hold, &call->fault));
}

static void tell(cli_call *call, const course *c, const lab *l, autograder_limits limits,
                 contents files, text_list notes)
{
    printf("Course: %s.\n", course_describe(call->pool, c));
    contents_note_headers_left(call->pool, c, l->name, AUTOGRADER_COURSE_FOLDER "/", files, &notes);
    for (size_t i = 0; i < notes.count; i++)
        puts(encoding_one_line(call->pool, notes.items[i], 8 * KIB));
    printf("Wrote %s, the autograder for %s.\n", cli_operand(call, 2), l->name);
    puts(autograder_has_hidden_cases(call->pool, l, files)
             ? "It holds the lab's hidden cases, so keep it from students."
             : "The lab has no hidden cases here, so it runs the visible ones alone. Keep it from\n"
               "students, since it holds the secret that seeds are drawn from.");
    printf("On Gradescope, give the assignment %d points, %u MB or more, and a time-out of\n"
           "%u seconds or more.\n",
           LAB_POINTS, limits.memory_mb, limits.timeout_seconds);
    if (limits.hold)
        printf("Students see their results once %s.\n",
               text_equal(limits.hold, "due") ? "the due date has passed" : "you publish grades");
    if (limits.has_leaderboard)
        puts("Enable its leaderboard there too, which shows each student's cost to the class.");
}

static exit_status run_package(cli_call *call)
{
    pool *p = call->pool;
    autograder_limits limits = {0};
    if (!check_operands(call) || !read_limits(call, &limits))
        return cli_fail(call);
    const course *c = course_open_trusted(p, NULL, &call->fault);
    const lab *l = c ? course_load_whole_lab(p, c, cli_operand(call, 1), &call->fault) : NULL;
    contents files = {0};
    text_list notes = {0};
    bool keeps_secret = false;
    if (!l || !autograder_contents(p, c, l, limits, &files, &call->fault) ||
        !sources_check(p, c, l, &notes, &call->fault) ||
        !autograder_add_secret(p, c, &files, &keeps_secret, &call->fault) ||
        !zip_store(cli_operand(call, 2), files, &call->fault))
        return cli_fail(call);
    if (!keeps_secret)
        text_list_add(
            p, &notes,
            "This course cannot store a secret, so its next package will draw other seeds.");
    tell(call, c, l, limits, files, notes);
    return EXIT_OK;
}

static const cli_option options[] = {
    {"timeout", "SECONDS", "the assignment's time-out on Gradescope; by default 600"},
    {"memory", "MB", "its container's memory; by default 768"},
    {"hold", "WHEN", "keep results from students until 'due' or 'published'"},
    {"leaderboard", NULL, "rank the kernels' costs on Gradescope's leaderboard"},
    {0},
};

const cli_command package_command = {"package", "gradescope LAB FILE.zip",
                                     3,         "Make a lab's autograder for Gradescope",
                                     options,   run_package};
