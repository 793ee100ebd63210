// What `clkit count` prints: advice, the counts that checks use, and on request all the others
// (docs/cost-model.md).
#include <inttypes.h>
#include <jansson.h>

#include "base/encoding.h"
#include "report/report.h"

static void put_total(FILE *out, const counted_case *c, measurement total)
{
    fprintf(out, "  %-20s %10" PRIu64, total.measure, total.value);
    LIST_EACH(const check_result, check, c->checks)
        if (text_equal(check->count.measure, total.measure))
            fprintf(out, "   %s: full %" PRIu64 ", zero %" PRIu64, check->name, check->count.full,
                    check->count.zero);
    fputc('\n', out);
}

static void put_source(FILE *out, pool *p, const counted_line *line)
{
    if (line->header)
        fprintf(out, "%s:", encoding_one_line(p, line->header, KIB));
    fprintf(out, "%*u | %s\n", line->header ? 0 : 5, line->line,
            line->source ? line->source : "(no line of kernel.cl)");
}

static void put_counters(FILE *out, pool *p, const counted_case *c)
{
    fputc('\n', out);
    LIST_EACH(const measurement, total, c->totals)
        put_total(out, c, *total);
    if (c->lines.count > 0)
        fputc('\n', out);
    LIST_EACH(const counted_line, line, c->lines) {
        text_list counts = {0};
        LIST_EACH(const measurement, count, line->counts)
            text_list_format(p, &counts, "%s=%" PRIu64, count->measure, count->value);
        put_source(out, p, line);
        report_paragraph(out, 10, "", text_join(p, counts, " "));
    }
}

static const char *cause_text(pool *p, const counted_advice *a)
{
    if (a->line.line == 0)
        return a->cause.id;
    return text_format(p, "%s, at %s:%u", a->cause.id,
                       a->line.header ? encoding_one_line(p, a->line.header, KIB) : a->cause.file,
                       a->line.line);
}

static void put_advice(FILE *out, pool *p, const counted_case *c)
{
    if (c->advice.count == 0)
        return;
    const counted_advice *first = &c->advice.items[0];
    report_paragraph(out, 2,
                     "Limit: ", text_format(p, "%s (%s)", first->limit_name, cause_text(p, first)));
    if (first->line.line > 0)
        put_source(out, p, &first->line);
    report_paragraph(out, 9, "", first->cause.message);
    report_paragraph(out, 2, "Try:   ", first->cause.advice);
    report_paragraph(out, 2, "Gain:  ", first->gain);
    for (const counted_advice *a = first + 1; a < first + c->advice.count; a++)
        report_paragraph(out, 2, "Also:  ", text_format(p, "%s. %s", cause_text(p, a), a->gain));
}

static const check_count *compared_cost(const counted_case *c)
{
    LIST_EACH(const check_result, check, c->checks)
        if (result_check_has_cost(check))
            return &check->count;
    return NULL;
}

static void put_case(FILE *out, pool *p, const char *lab_number, const counted_case *c)
{
    fprintf(out, "kernel %s, case %s (%s), warps of %u, %u banks\n", c->kernel, c->name,
            text_join(p, c->parameters, " "), c->warp_width, c->banks);
    if (!c->is_right && c->is_given)
        fputs("The kernel is not right on this case. Does the case keep to its contract?\n", out);
    else if (!c->is_right)
        fprintf(out, "The kernel is not yet right on this case. See: clkit check %s\n", lab_number);
    put_advice(out, p, c);
    if (c->totals.count > 0)
        report_paragraph(out, 2, "Cost:  ",
                         c->is_right && compared_cost(c) ? report_comparison(p, compared_cost(c))
                                                         : text_format(p, "%" PRIu64, c->cost));
}

// Where points depend on a cost, its case is the one to learn from. Elsewhere it is each kernel's
// largest, which comes last.
static bool deserves_advice(counted_cases cases, const counted_case *c)
{
    if (compared_cost(c))
        return true;
    LIST_EACH(const counted_case, other, cases)
        if (compared_cost(other) || (other > c && text_equal(other->kernel, c->kernel)))
            return false;
    return true;
}

static void put_checks(FILE *out, pool *p, counted_cases cases)
{
    bool has_heading = false;
    LIST_EACH(const counted_case, c, cases) {
        LIST_EACH(const check_result, check, c->checks) {
            const check_count *count = &check->count;
            if (!has_heading)
                fprintf(out, "  %-24s %-20s %10s %10s %10s\n", "Check", "Measure", "Yours", "Full",
                        "Zero");
            has_heading = true;
            fprintf(out, "  %-24s %-20s %10s %10" PRIu64 " %10" PRIu64 "\n", check->name,
                    count->measure,
                    c->is_right ? text_format(p, "%" PRIu64, count->value) : "not right",
                    count->full, count->zero);
        }
    }
    if (has_heading)
        fputc('\n', out);
}

void report_counts(FILE *out, const char *lab_number, counted_cases cases, bool with_counters)
{
    LOCAL_POOL(p);
    LIST_EACH(const counted_case, c, cases) {
        if (!with_counters && !deserves_advice(cases, c))
            continue;
        put_case(out, p, lab_number, c);
        if (with_counters)
            put_counters(out, p, c);
        fputc('\n', out);
    }
    put_checks(out, p, cases);
    if (!with_counters)
        fputs("Add --counters for every count, line by line.\n", out);
}

static json_t *counts_to_json(measurement_list counts)
{
    json_t *object = json_object();
    for (size_t i = 0; i < counts.count; i++)
        json_object_set_new(object, counts.items[i].measure,
                            json_integer((json_int_t)counts.items[i].value));
    return object;
}

static json_t *advice_to_json(const counted_case *c)
{
    json_t *array = json_array();
    LIST_EACH(const counted_advice, a, c->advice)
        json_array_append_new(array, json_pack("{s:s, s:s, s:s*, s:i, s:s, s:s, s:s, s:I}", "limit",
                                               a->limit, "id", a->cause.id, "file", a->line.header,
                                               "line", (int)a->line.line, "message",
                                               a->cause.message, "try", a->cause.advice, "gain",
                                               a->gain, "cost_after", (json_int_t)a->cost_after));
    return array;
}

static json_t *case_to_json(const counted_case *c)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < c->lines.count; i++) {
        const counted_line *line = &c->lines.items[i];
        json_array_append_new(lines,
                              json_pack("{s:s*, s:i, s:o}", "file", line->header, "line",
                                        (int)line->line, "counts", counts_to_json(line->counts)));
    }
    json_t *object =
        json_pack("{s:s, s:s, s:i, s:i, s:b, s:o, s:o, s:o}", "kernel", c->kernel, "case", c->name,
                  "warp", (int)c->warp_width, "banks", (int)c->banks, "right", c->is_right,
                  "totals", counts_to_json(c->totals), "lines", lines, "advice", advice_to_json(c));
    const check_count *cost = compared_cost(c);
    if (cost)
        json_object_set_new(object, "solution", json_integer((json_int_t)cost->solution));
    if (cost && cost->best > 0)
        json_object_set_new(object, "best", json_integer((json_int_t)cost->best));
    return object;
}

const char *report_counts_json(pool *p, const char *lab, counted_cases cases)
{
    json_t *array = json_array();
    for (size_t i = 0; i < cases.count; i++)
        json_array_append_new(array, case_to_json(&cases.items[i]));
    return result_value_text(
        p, json_pack("{s:i, s:o?, s:o}", "format", 1, "lab", json_string(lab), "cases", array));
}

void report_limits(FILE *out, const counted_case *c)
{
    LOCAL_POOL(p);
    if (c->advice.count == 0) {
        report_paragraph(out, 2, "Limit: ",
                         "none shows in a launch as small as this. For advice on speed, run "
                         "several groups of 64 work-items or more.");
        return;
    }
    put_advice(out, p, c);
    report_paragraph(out, 2, "Cost:  ", text_format(p, "%" PRIu64, c->cost));
}

json_t *report_limits_value(const counted_case *c)
{
    json_t *object = case_to_json(c);
    json_object_del(object, "case");
    json_object_del(object, "right");
    return object;
}
