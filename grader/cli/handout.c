// clkit handout: writes the students' repository, or adds labs to it.
#include "ship/handout.h"
#include "base/encoding.h"
#include "cli/cli.h"

// Run inside the handout that it is to update, an installed clkit must look past it.
static const course *open_source(pool *p, const char *folder, fault *f)
{
    const course *c = course_open(p, f);
    return c && text_equal(c->root, path_real(p, folder)) ? course_open_trusted(p, NULL, f) : c;
}

static bool choose_labs(cli_call *call, const course *c, delivery_request *request)
{
    pool *p = call->pool;
    text_list choices = cli_values(call, "labs");
    for (size_t i = 0; i < choices.count; i++)
        if (!handout_choose_labs(p, c, choices.items[i], &request->labs, &call->fault))
            return false;
    const char *withdrawn = text_join(p, cli_values(call, "withdraw"), ",");
    request->withdrawn = text_split(p, encoding_plain_spaces(p, withdrawn), ",; \t\r\n");
    return request->withdrawn.count > 0 || !cli_value(call, "withdraw") ||
           fault_input(&call->fault, "--withdraw names no lab");
}

static void say(pool *p, const char *line)
{
    puts(encoding_one_line(p, line, 8 * KIB));
}

static void describe(pool *p, const char *folder, const delivery *done)
{
    for (size_t i = 0; i < done->added_labs.count; i++)
        say(p, text_format(p, "Added %s", done->added_labs.items[i]));
    for (size_t i = 0; i < done->changed_labs.count; i++)
        say(p, text_format(p, "Updated %s", done->changed_labs.items[i]));
    for (size_t i = 0; i < done->notes.count; i++)
        say(p, done->notes.items[i]);
    const char *labs = text_format(p, "%zu lab%s", done->labs.count, text_plural(done->labs.count));
    if (done->written + done->removed + done->moved == 0) {
        say(p, text_format(p, "The handout in %s has %s, and is up to date.", folder, labs));
        return;
    }
    say(p, text_format(p, "The handout in %s has %s. Wrote %zu file%s%s.", folder, labs,
                       done->written, text_plural(done->written),
                       done->removed ? text_format(p, " and removed %zu", done->removed) : ""));
    if (done->is_first)
        puts("Try it with 'make demo' there, then commit it and push it for your students.");
}

static exit_status run_handout(cli_call *call)
{
    const char *folder = cli_operand(call, 0);
    if (!folder || !*folder) {
        fault_input(&call->fault, "name the folder to write, as in 'clkit handout ../labs'");
        return cli_fail(call);
    }
    const course *c = open_source(call->pool, folder, &call->fault);
    delivery_request request = {.folder = folder, .adopts = cli_value(call, "adopt") != NULL};
    delivery done = {0};
    if (!c || !choose_labs(call, c, &request) ||
        !delivery_make(call->pool, c, &request, &done, &call->fault))
        return cli_fail(call);
    printf("Course: %s.\n", course_describe(call->pool, c));
    describe(call->pool, folder, &done);
    return EXIT_OK;
}

static const cli_option options[] = {
    {"labs", "LIST", "the labs to add, such as 01,02,04 or 1-5; by default all"},
    {"withdraw", "LIST", "the labs to move to withdrawn/, with any work in them"},
    {"adopt", NULL, "take over a handout that came from another course"},
    {0},
};

const cli_command handout_command = {
    "handout", "DIR", 1, "Write the students' repository, or add labs to it", options, run_handout};
