// What `clkit count` prints: each case's totals beside the checks' thresholds, and then each line's
// share (docs/cost-model.md).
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

static void put_line(FILE *out, pool *p, const counted_line *line)
{
    text_list counts = {0};
    LIST_EACH(const measurement, count, line->counts)
        text_list_format(p, &counts, "%s=%" PRIu64, count->measure, count->value);
    if (line->header)
        fprintf(out, "%s:", encoding_one_line(p, line->header, KIB));
    fprintf(out, "%*u | %s\n", line->header ? 0 : 5, line->line,
            line->source ? line->source : "(no line of kernel.cl)");
    report_paragraph(out, 10, "", text_join(p, counts, " "));
}

void report_counts(FILE *out, const char *lab_number, counted_cases cases)
{
    LOCAL_POOL(p);
    for (size_t n = 0; n < cases.count; n++) {
        const counted_case *c = &cases.items[n];
        fprintf(out, "%skernel %s, case %s (%s), warps of %u, %u banks\n", n > 0 ? "\n" : "",
                c->kernel, c->name, text_join(p, c->parameters, " "), c->warp_width, c->banks);
        if (!c->is_right)
            fprintf(out, "The kernel is not yet right on this case. See: clkit check %s\n",
                    lab_number);
        fputc('\n', out);
        for (size_t i = 0; i < c->totals.count; i++)
            put_total(out, c, c->totals.items[i]);
        if (c->lines.count > 0)
            fputc('\n', out);
        for (size_t i = 0; i < c->lines.count; i++)
            put_line(out, p, &c->lines.items[i]);
    }
}

static json_t *counts_to_json(measurement_list counts)
{
    json_t *object = json_object();
    for (size_t i = 0; i < counts.count; i++)
        json_object_set_new(object, counts.items[i].measure,
                            json_integer((json_int_t)counts.items[i].value));
    return object;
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
    return json_pack("{s:s, s:s, s:i, s:i, s:b, s:o, s:o}", "kernel", c->kernel, "case", c->name,
                     "warp", (int)c->warp_width, "banks", (int)c->banks, "right", c->is_right,
                     "totals", counts_to_json(c->totals), "lines", lines);
}

const char *report_counts_json(pool *p, const char *lab, counted_cases cases)
{
    json_t *array = json_array();
    for (size_t i = 0; i < cases.count; i++)
        json_array_append_new(array, case_to_json(&cases.items[i]));
    return result_value_text(
        p, json_pack("{s:i, s:o?, s:o}", "format", 1, "lab", json_string(lab), "cases", array));
}
