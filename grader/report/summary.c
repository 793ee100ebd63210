// Several labs at a glance: a row for each, and their total.
#include "base/encoding.h"
#include "report/report.h"

// A record that is no grade shows no points, and spoils the total.
const char *report_points(pool *p, const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return "not graded";
    if (r->only_case)
        return "no score";
    if (r->incomplete)
        return "incomplete";
    return text_format(p, "%u/%u", result_score(r), result_max_score(r));
}

const char *report_waiting(pool *p, unsigned points)
{
    return points == 0 ? ""
                       : text_format(p, ", with %u point%s waiting for a mark", points,
                                     text_plural(points));
}

const char *report_outcome(pool *p, const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return "the grader or the machine is at fault";
    text_list causes = result_causes(p, r);
    if (causes.count > 1)
        return text_format(p, "%s and %zu more", causes.items[0], causes.count - 1);
    if (causes.count == 1)
        return causes.items[0];
    if (r->only_case)
        return "only one case was run";
    if (r->incomplete)
        return "some checks cannot run on this machine";
    const check_result *problem = report_first_problem(r);
    if (problem)
        return problem->name;
    return result_has_status(r, STATUS_WAITING) ? "the rest is waiting for a mark" : "full marks";
}

const char *report_total(pool *p, result_list records)
{
    size_t graded = 0;
    unsigned score = 0;
    unsigned max_score = 0;
    unsigned waiting = 0;
    if (records.count == 0)
        return "No lab has been started, so there is nothing to check.";
    for (size_t i = 0; i < records.count; i++) {
        if (!result_is_complete(records.items[i]))
            continue;
        graded++;
        waiting += result_waiting_points(records.items[i]);
        score += result_score(records.items[i]);
        max_score += result_max_score(records.items[i]);
    }
    if (graded == 0)
        return "There is no total, since no lab has a grade.";
    size_t others = records.count - graded;
    return text_format(p, "Total: %u/%u in %zu lab%s%s%s.", score, max_score, graded,
                       text_plural(graded), report_waiting(p, waiting),
                       others > 0 ? text_format(p, ", without the %zu that got no grade", others)
                                  : "");
}

void report_summary(FILE *out, result_list records)
{
    LOCAL_POOL(p);
    size_t width = 0;
    for (size_t i = 0; i < records.count; i++)
        if (encoding_width(records.items[i]->lab) > width)
            width = encoding_width(records.items[i]->lab);
    for (size_t i = 0; i < records.count; i++) {
        const result *r = records.items[i];
        const char *row =
            text_format(p, "%s%*s  %10s  %s", r->lab, (int)(width - encoding_width(r->lab)), "",
                        report_points(p, r), report_outcome(p, r));
        fprintf(out, "%s%s\n", i == 0 ? "\n" : "", ci_inert(p, row, KIB));
    }
    fprintf(out, "%s\n", report_total(p, records));
}
