// Prints counted runs: the totals beside the checks' thresholds, and then each line's share.
#include "cli/count_table.h"

#include <inttypes.h>
#include <jansson.h>

#include "base/encoding.h"
#include "judge/verdict.h"
#include "report/report.h"
#include "run/headers.h"

static void put_total(FILE *out, const lab *l, const run *r, const measurement *t)
{
    fprintf(out, "  %-20s %10" PRIu64, t->measure, t->value);
    for (size_t i = 0; i < l->checks.count; i++) {
        const lab_check *check = &l->checks.items[i];
        if (check->counted == r->data->spec && text_equal(check->measure, t->measure))
            fprintf(out, "   %s: full %" PRIu64 ", zero %" PRIu64, check->name, check->full,
                    check->zero);
    }
    fputc('\n', out);
}

static void put_line(FILE *out, pool *p, const line_measurements *line, const case_set *k)
{
    text_list counts = {0};
    for (size_t i = 0; i < line->measurements.count; i++) {
        const measurement *t = &line->measurements.items[i];
        text_list_add(p, &counts, text_format(p, "%s=%" PRIu64, t->measure, t->value));
    }
    const source_place place = headers_place(k, LAB_KERNEL_FILE, line->line);
    const char *text = source_excerpt(p, place.text, place.line);
    if (!text_equal(place.file, LAB_KERNEL_FILE))
        fprintf(out, "%s:", encoding_one_line(p, place.file, KIB));
    fprintf(out, "%*u | %s\n", text_equal(place.file, LAB_KERNEL_FILE) ? 5 : 0, place.line,
            text ? text : "(no line of kernel.cl)");
    report_paragraph(out, 10, "", text_join(p, counts, " "));
}

static void put_run(FILE *out, pool *p, const case_set *k, const run *r)
{
    const lab *l = k->lab;
    const lab_case *spec = r->data->spec;
    fprintf(out, "kernel %s, case %s (%s), warps of %u, %u banks\n", r->data->suite->name,
            spec->name, text_join(p, spec->parameters, " "), spec->device->warp_width,
            spec->device->banks);
    if (!run_is_sound(r))
        fprintf(out, "The kernel is not yet right on this case. See: clkit check %s\n",
                lab_number(p, l));
    fputc('\n', out);
    for (size_t i = 0; i < r->measurements.count; i++)
        put_total(out, l, r, &r->measurements.items[i]);
    if (r->lines.count > 0)
        fputc('\n', out);
    for (size_t i = 0; i < r->lines.count; i++)
        put_line(out, p, &r->lines.items[i], k);
}

void count_table_text(FILE *out, pool *p, const case_set *k, run_list runs)
{
    for (size_t i = 0; i < runs.count; i++) {
        if (i > 0)
            fputc('\n', out);
        put_run(out, p, k, &runs.items[i]);
    }
}

static json_t *measurements_to_json(measurement_list measurements)
{
    json_t *object = json_object();
    for (size_t i = 0; i < measurements.count; i++)
        json_object_set_new(object, measurements.items[i].measure,
                            json_integer((json_int_t)measurements.items[i].value));
    return object;
}

static json_t *run_to_json(const case_set *k, const run *r)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < r->lines.count; i++) {
        const line_measurements *line = &r->lines.items[i];
        const source_place place = headers_place(k, LAB_KERNEL_FILE, line->line);
        const char *header = text_equal(place.file, LAB_KERNEL_FILE) ? NULL : place.file;
        json_array_append_new(lines,
                              json_pack("{s:s*, s:i, s:o}", "file", header, "line", (int)place.line,
                                        "counts", measurements_to_json(line->measurements)));
    }
    const lab_case *spec = r->data->spec;
    return json_pack("{s:s, s:s, s:i, s:i, s:b, s:o, s:o}", "kernel", r->data->suite->name, "case",
                     spec->name, "warp", (int)spec->device->warp_width, "banks",
                     (int)spec->device->banks, "right", run_is_sound(r), "totals",
                     measurements_to_json(r->measurements), "lines", lines);
}

void count_table_json(FILE *out, const case_set *k, run_list runs)
{
    json_t *cases = json_array();
    for (size_t i = 0; i < runs.count; i++)
        json_array_append_new(cases, run_to_json(k, &runs.items[i]));
    json_t *object = json_pack("{s:i, s:o?, s:o}", "format", 1, "lab", json_string(k->lab->name),
                               "cases", cases);
    json_dumpf(object, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(object);
}
