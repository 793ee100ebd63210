// The page that `clkit watch` shows of one puzzle: its statement, one case, and the first cause.
#include <string.h>

#include "base/encoding.h"
#include "cli/cli.h"
#include "cli/watch.h"
#include "judge/compare.h"
#include "report/grids.h"
#include "report/report.h"

typedef LIST_OF(value_grid) grid_list;

static bool has_outcome(const case_run *r)
{
    return r->ending != RUN_NOT_MADE && !r->void_result && !r->over_budget;
}

// Of the puzzle's cases, the first in lab.ini that goes wrong, or else the first of all.
static const case_data *case_to_draw(const evidence *e, const lab_suite *puzzle,
                                     const case_run **run)
{
    const lab_case *failing = NULL;
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == puzzle && has_outcome(r) && !run_is_sound(r) &&
            (!failing || r->data->spec < failing))
            failing = r->data->spec;
    const lab_case *spec = failing ? failing : puzzle->cases.items;
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->spec == spec && has_outcome(r))
            *run = r;
    const case_data *data = e->cases.items;
    while (data->spec != spec)
        data++;
    return data;
}

static const char *sizes(pool *p, const size_t *size, unsigned dimensions)
{
    text_list parts = {0};
    for (unsigned i = 0; i < dimensions; i++)
        text_list_format(p, &parts, "%zu", size[i]);
    return text_join(p, parts, " x ");
}

static const char *launch_sentence(pool *p, const case_data *data)
{
    const case_launch *l = &data->launch;
    const char *grid = sizes(p, l->global, l->dimensions);
    text_list parts = {0};
    text_list_format(p, &parts, "%s work-item%s%s%s", grid, text_equal(grid, "1") ? "" : "s",
                     l->has_local ? " in groups of " : "",
                     l->has_local ? sizes(p, l->local, l->dimensions) : "");
    for (unsigned i = 0; i < l->argument_count; i++)
        LIST_EACH(const case_input, input, data->inputs)
            if (input->values.rank == 0 && text_equal(input->name, l->arguments[i].name))
                text_list_format(p, &parts, "%s = %s", input->name,
                                 compare_value_text(p, &input->values, 0));
    return text_format(p, "Case %s: %s.", data->spec->name, text_join(p, parts, ", "));
}

// In the order of the kernel's parameters.
static void add_inputs(pool *p, const case_data *data, grid_list *grids)
{
    for (unsigned i = 0; i < data->launch.argument_count; i++)
        LIST_EACH(const case_input, input, data->inputs)
            if (input->values.rank > 0 && text_equal(input->name, data->launch.arguments[i].name))
                LIST_APPEND(p, *grids,
                            ((value_grid){.title = input->name, .values = &input->values}));
}

typedef struct {
    bool has_wrong, has_unset;
} marks;

static value_grid actual_grid(pool *p, const evidence *e, const case_run *r, size_t index,
                              marks *used)
{
    const cell_comparison c = compare_output(p, e, r, index);
    bool *is_unset = pool_alloc(p, c.count + 1);
    bool *is_wrong = pool_alloc(p, c.count + 1);
    for (size_t i = 0; i < c.count; i++) {
        is_unset[i] = c.cells[i] != CELL_RIGHT && compare_is_poison(c.actual, i);
        is_wrong[i] = c.cells[i] != CELL_RIGHT && !is_unset[i];
        used->has_unset = used->has_unset || is_unset[i];
        used->has_wrong = used->has_wrong || is_wrong[i];
    }
    return (value_grid){text_format(p, "actual %s", c.answer->name), c.actual, is_unset, is_wrong};
}

static void print_case(FILE *out, pool *p, const evidence *e, const case_data *data,
                       const case_run *r, bool colour)
{
    grid_list grids = {0};
    marks used = {0};
    add_inputs(p, data, &grids);
    for (size_t i = 0; i < data->answers.count; i++) {
        const case_answer *answer = &data->answers.items[i];
        const char *title = text_format(p, "expected %s", answer->name);
        LIST_APPEND(p, grids, ((value_grid){.title = title, .values = &answer->values}));
        if (!r || !r->outputs || !output_is_comparable(answer, &r->outputs[i]))
            continue;
        const value_grid actual = actual_grid(p, e, r, i, &used);
        LIST_APPEND(p, grids, actual);
    }
    report_paragraph(out, 0, "", launch_sentence(p, data));
    report_grids(out, grids.items, grids.count, colour);
    text_list legend = {0};
    if (used.has_wrong)
        text_list_add(p, &legend, "a star marks a wrong value");
    if (used.has_unset)
        text_list_add(p, &legend, "a dot is an element that got no value");
    if (legend.count > 0)
        fprintf(out, "  (%s)\n", text_join(p, legend, ", and "));
}

// The check that has the first cause, with that diagnosis alone and without what the page shows.
static check_result first_cause(pool *p, const result *r)
{
    const check_result *failed = report_first_problem(r);
    check_result check = failed ? *failed : (check_result){0};
    if (check.diagnoses.count == 0)
        return check;
    const diagnosis *cause = result_check_cause(failed);
    diagnosis d = cause ? *cause : check.diagnoses.items[0];
    d.samples.count = 0;
    d.trace = d.follows_from = NULL;
    // Some advice sends the reader to the replay command.
    if (!d.advice || !strstr(d.advice, "replay"))
        d.replay = NULL;
    check.diagnoses = (diagnosis_list){0};
    LIST_APPEND(p, check.diagnoses, d);
    return check;
}

static const char *case_of(const check_result *check)
{
    return check->diagnoses.count > 0 ? check->diagnoses.items[0].case_name : NULL;
}

// The cause must speak of the case that is drawn.
static check_result cause_in_run(pool *p, const evidence *e, const case_run *r, check_result cause)
{
    if (!r || !case_of(&cause) || text_equal(case_of(&cause), r->data->spec->name))
        return cause;
    evidence one_run = *e;
    one_run.only_case = r->data->spec->name;
    one_run.cases = (case_list){(case_data *)r->data, 1};
    one_run.runs = (run_list){(case_run *)r, 1};
    const result *alone = judge_evidence(p, &one_run, &(replay_options){0});
    const check_result own = first_cause(p, work_puzzle_result(p, e->lab, r->data->suite, alone));
    return own.diagnoses.count > 0 ? own : cause;
}

void puzzle_draw(pool *p, const evidence *e, bool colour, watch_report *report)
{
    const lab_suite *puzzle = work_current_puzzle(e->lab, report->result);
    if (!puzzle)
        return;
    check_result cause = first_cause(p, work_puzzle_result(p, e->lab, puzzle, report->result));
    const case_run *r = NULL;
    const case_data *data = case_to_draw(e, puzzle, &r);
    cause = cause_in_run(p, e, r, cause);
    // The page names its case already.
    if (cause.diagnoses.count > 0 && text_equal(case_of(&cause), data->spec->name))
        cause.diagnoses.items[0].subject = NULL;

    memory_file page;
    FILE *out = memory_file_open(&page);
    const char *label =
        text_format(p, "Puzzle %zu of %zu, %s: ", (size_t)(puzzle - e->lab->suites.items) + 1,
                    e->lab->suites.count, puzzle->name);
    report_paragraph(out, 0, "",
                     text_format(p, "%s%s", label, encoding_printable(p, puzzle->puzzle, 4 * KIB)));
    fputc('\n', out);
    print_case(out, p, e, data, r, colour);
    fprintf(out, "\n%s", report_check_details(p, &cause, e->lab->folder));
    report->page = memory_file_close(p, &page).data;
    report->case_name = data->spec->name;
}
