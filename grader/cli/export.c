// clkit export: prints the instructor's own gradebook with the grades filled in.
#include "class/export/export.h"
#include "base/encoding.h"
#include "class/export/term.h"
#include "class/feedback/feedback.h"
#include "cli/cli.h"

static exit_status run_export(cli_call *call)
{
    export_request request = {.folder = cli_operand(call, 0),
                              .gradebook = cli_value(call, "into"),
                              .options.system = cli_value(call, "to"),
                              .options.lab = cli_value(call, "lab"),
                              .policy = cli_value(call, "policy"),
                              .options.column = cli_value(call, "column"),
                              .options.id_column = cli_value(call, "id-column"),
                              .options.points = cli_value(call, "points")};
    if (!request.folder || !request.options.system || !request.gradebook) {
        fault_input(&call->fault,
                    "usage: clkit export DIR --to canvas|moodle|blackboard --into FILE");
        return cli_fail(call);
    }
    feedback_request feedback = {request.folder, request.options.system,
                                 cli_value(call, "feedback"), cli_value(call, "comment-column")};
    export_outcome outcome = {0};
    text_list remarks = {0};
    bool ok = feedback_check_request(call->pool, &feedback, &call->fault) &&
              export_gradebook(call->pool, &request, &outcome, &remarks, &call->fault) &&
              (!feedback.archive ||
               feedback_return(call->pool, &feedback, &outcome, &remarks, &call->fault));
    const char *of_page = term_page_renew(call->pool, request.folder);
    if (ok && of_page)
        text_list_add(call->pool, &remarks, of_page);
    for (size_t i = 0; i < remarks.count; i++)
        fprintf(stderr, "clkit: %s\n", encoding_one_line(call->pool, remarks.items[i], 2000));
    if (!ok)
        return cli_fail(call);
    bytes filled = sheet_render(call->pool, outcome.sheet);
    fwrite(filled.data, 1, filled.size, stdout);
    return EXIT_OK;
}

static const cli_option options[] = {
    {"to", "SYSTEM", "canvas, moodle or blackboard (required)"},
    {"into", "FILE", "the gradebook that you downloaded (required); it is not changed"},
    {"lab", "LAB", "only this lab; by default every lab that has a column"},
    {"column", "NAME", "the grade's column, or part of its title"},
    {"id-column", "NAME", "a further column that holds students' ids"},
    {"points", "N", "scale to N points, not to those that the gradebook gives"},
    {"policy", "FILE", "deadlines, teams and adjustments; by default DIR/policy.csv"},
    {"feedback", "FILE", "also write the students' pages to this zip archive, to upload"},
    {"comment-column", "NAME", "Moodle's column of comments, if it is not found"},
    {0},
};

const cli_command export_command = {
    "export", "DIR", 1, "Print your gradebook with the grades filled in", options, run_export};
