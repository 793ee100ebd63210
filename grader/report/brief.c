// The brief feedback of `clkit check`: the first cause in full, and the other checks folded.
#include <inttypes.h>

#include "base/encoding.h"
#include "report/text.h"

// How much is shown of what can be long. The second is for a report that the first cannot fit.
typedef struct {
    size_t rows, other_causes, warnings;
    bool notes_stand_ins;
} allowance;

static const allowance GENEROUS = {8, 4, 6, true}, TIGHT = {3, 2, 1, false};

// "a, b and 3 more": as many of the names as fit in a row.
static const char *names_in_a_row(pool *p, text_list names)
{
    const char *row = text_join(p, names, ", ");
    const size_t count = names.count;
    while (names.count > 1 && encoding_width(row) > TEXT_WIDTH - TEXT_INDENT - POINTS_WIDTH) {
        names.count--;
        row = text_format(p, "%s and %zu more", text_join(p, names, ", "), count - names.count);
    }
    return row;
}

// One row for all the checks of this status but the lead. A cost or an error is still spelt out.
static void put_folded(const text_writer *g, const result *r, check_status status,
                       const check_result *lead)
{
    check_result sum = {.status = status};
    text_list names = {0};
    text_list facts = {0};
    LIST_EACH(const check_result, check, r->checks) {
        if (check->status != status || check == lead)
            continue;
        text_list_add(g->pool, &names, check->name);
        sum.score += check->score;
        sum.max_score += check->max_score;
        if (check->count.solution > 0)
            text_list_add(g->pool, &facts, report_comparison(g->pool, &check->count));
        if (status == STATUS_ERROR && check->reason &&
            !text_equal(check->reason, lead ? lead->reason : NULL))
            text_list_add_once(g->pool, &facts, check->reason);
    }
    if (names.count == 0)
        return;
    sum.name = names_in_a_row(g->pool, names);
    feedback_put_row(g, &sum);
    for (size_t i = 0; i < facts.count; i++)
        report_paragraph(g->out, TEXT_INDENT, "", facts.items[i]);
}

static void put_other_causes(const text_writer *g, const result *r, const diagnosis *first,
                             size_t most)
{
    text_list headings = {0};
    const char *told = first ? feedback_heading(g, first) : NULL;
    LIST_EACH(const check_result, check, r->checks)
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (!d->follows_from && !text_equal(feedback_heading(g, d), told))
                text_list_add_once(g->pool, &headings, feedback_heading(g, d));
    for (size_t i = 0; i < headings.count && i < most; i++)
        fprintf(g->out, "%-*s%s\n", TEXT_INDENT, i == 0 ? "Also" : "", headings.items[i]);
    if (headings.count > most)
        fprintf(g->out, "%*sand %zu more\n", TEXT_INDENT, "", headings.count - most);
}

static void put_brief(text_writer *g, const result *r, const allowance *most)
{
    const check_result *lead = report_first_problem(r);
    if (lead && r->only_case && lead->status == STATUS_SKIP)
        lead = NULL;
    const diagnosis *cause = lead ? result_check_cause(lead) : NULL;
    feedback_put_title(g, r);
    fputc('\n', g->out);
    if (lead) {
        feedback_put_row(g, lead);
        feedback_put_facts(g, lead);
        if (lead->diagnoses.count > 0)
            feedback_put_cause(g, cause ? cause : lead->diagnoses.items);
        if (r->checks.count > 1)
            fputc('\n', g->out);
    }
    put_other_causes(g, r, cause, most->other_causes);
    put_folded(g, r, STATUS_ERROR, lead);
    put_folded(g, r, STATUS_FAIL, lead);
    if (!r->only_case)
        put_folded(g, r, STATUS_SKIP, lead);
    put_folded(g, r, STATUS_PASS, lead);
    put_folded(g, r, STATUS_WAITING, lead);
    feedback_put_warnings(g, r, most->warnings);
    feedback_put_timings(g, r);
    result total = *r;
    if (!most->notes_stand_ins)
        total.stand_ins = NULL;
    feedback_put_total(g, &total);
    if (lead || r->warnings.count > most->warnings || result_has_status(r, STATUS_WAITING))
        fprintf(g->out, "To see the rest, give clkit check the options --seed %" PRIu64 " --all\n",
                r->seed);
}

static const char *brief_within(pool *p, const result *r, const char *folder, bool colour,
                                const allowance *most)
{
    memory_file file;
    text_writer g = {.pool = p,
                     .out = memory_file_open(&file),
                     .colour = colour,
                     .folder = folder,
                     .most_rows = most->rows};
    put_brief(&g, r, most);
    return memory_file_close(p, &file).data;
}

// `clkit check` goes on to say where any pictures are, and offers a hint.
static size_t lines_on_screen(pool *p, const result *r, const char *brief)
{
    return text_lines(p, brief).count + report_pictures_brief_lines(p, r) + 1;
}

const char *report_brief(pool *p, const result *r, const char *folder, bool colour)
{
    const char *brief = brief_within(p, r, folder, colour, &GENEROUS);
    return lines_on_screen(p, r, brief) <= REPORT_BRIEF_LINES
               ? brief
               : brief_within(p, r, folder, colour, &TIGHT);
}

size_t report_brief_lines(pool *p, const result *r)
{
    return lines_on_screen(p, r, report_brief(p, r, NULL, false));
}
