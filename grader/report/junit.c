// JUnit XML, as GitLab and Jenkins read it. GitLab shows only the text inside <failure>, so the
// whole feedback goes there, and it knows a test by its name, so names hold no points.
#include <inttypes.h>
#include <libxml/xmlwriter.h>
#include <stdlib.h>

#include "base/encoding.h"
#include "report/report.h"

typedef struct {
    pool *pool;
    xmlTextWriter *writer;
} xml_output;

// Writing to memory fails only when there is none left.
static void must(int status)
{
    if (status < 0)
        abort();
}

static void begin(const xml_output *d, const char *element)
{
    must(xmlTextWriterStartElement(d->writer, (const xmlChar *)element));
}

static void end(const xml_output *d)
{
    must(xmlTextWriterEndElement(d->writer));
}

// The writer escapes markup, but lets through the characters that XML forbids.
static void put_attribute(const xml_output *d, const char *name, const char *value)
{
    const char *line = ci_inert(d->pool, encoding_one_line(d->pool, value, KIB), 2 * KIB);
    must(xmlTextWriterWriteAttribute(d->writer, (const xmlChar *)name, (const xmlChar *)line));
}

static void put_text(const xml_output *d, const char *text)
{
    must(xmlTextWriterWriteString(d->writer, (const xmlChar *)ci_inert(d->pool, text, 64 * KIB)));
}

static void put_property(const xml_output *d, const char *name, const char *value)
{
    begin(d, "property");
    put_attribute(d, "name", name);
    put_attribute(d, "value", value);
    end(d);
}

static void put_count(const xml_output *d, const char *name, size_t count)
{
    put_attribute(d, name, text_format(d->pool, "%zu", count));
}

static size_t count_status(result_list records, check_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < records.count; i++)
        for (size_t c = 0; c < records.items[i]->checks.count; c++)
            count += records.items[i]->checks.items[c].status == status;
    return count;
}

static void put_counts(const xml_output *d, result_list records)
{
    size_t tests = 0;
    for (size_t i = 0; i < records.count; i++)
        tests += records.items[i]->checks.count;
    put_count(d, "tests", tests);
    put_count(d, "failures", count_status(records, STATUS_FAIL));
    put_count(d, "errors", count_status(records, STATUS_ERROR));
}

static const char *message_of(const check_result *check)
{
    if (check->reason)
        return check->reason;
    if (result_check_cause(check))
        return result_check_cause(check)->message;
    return check->diagnoses.count > 0 ? check->diagnoses.items[0].message
                                      : "The check did not pass.";
}

static void put_case(const xml_output *d, const result *r, const check_result *check)
{
    static const char *const elements[] = {[STATUS_FAIL] = "failure",
                                           [STATUS_SKIP] = "skipped",
                                           [STATUS_ERROR] = "error",
                                           [STATUS_WAITING] = "skipped"};
    begin(d, "testcase");
    put_attribute(d, "classname", r->lab);
    put_attribute(d, "name", check->name);
    if (check->status != STATUS_PASS) {
        begin(d, elements[check->status]);
        put_attribute(d, "message", message_of(check));
        put_text(d, report_check(d->pool, check));
        end(d);
    }
    end(d);
}

static void put_suite(const xml_output *d, const result *r)
{
    result_list alone = {&r, 1};
    begin(d, "testsuite");
    put_attribute(d, "name", r->lab);
    put_counts(d, alone);
    put_count(d, "skipped", count_status(alone, STATUS_SKIP) + count_status(alone, STATUS_WAITING));
    begin(d, "properties");
    put_property(d, "status", result_standing(r));
    put_property(d, "seed", text_format(d->pool, "%" PRIu64, r->seed));
    if (result_is_complete(r)) {
        put_property(d, "score", text_format(d->pool, "%u", result_score(r)));
        put_property(d, "max_score", text_format(d->pool, "%u", result_max_score(r)));
    }
    end(d);
    for (size_t i = 0; i < r->checks.count; i++)
        put_case(d, r, &r->checks.items[i]);
    end(d);
}

// Skipped tests look harmless, so an incomplete result gets one more case, which is an error.
static const result *with_gap_as_error(pool *p, const result *r)
{
    if (!r->incomplete)
        return r;
    result *copy = pool_alloc(p, sizeof *copy);
    *copy = *r;
    copy->checks.items = NULL;
    copy->checks.count = 0;
    for (size_t i = 0; i < r->checks.count; i++)
        LIST_APPEND(p, copy->checks, r->checks.items[i]);
    check_result gap = {.name = "every check ran", .status = STATUS_ERROR, .reason = r->incomplete};
    LIST_APPEND(p, copy->checks, gap);
    return copy;
}

const char *report_junit(pool *p, result_list records)
{
    result_list shown = {0};
    for (size_t i = 0; i < records.count; i++)
        result_list_add(p, &shown, with_gap_as_error(p, records.items[i]));
    xmlBuffer *buffer = xmlBufferCreate();
    xml_output d = {p, buffer ? xmlNewTextWriterMemory(buffer, 0) : NULL};
    must(xmlTextWriterSetIndent(d.writer, 1));
    must(xmlTextWriterStartDocument(d.writer, "1.0", "UTF-8", NULL));
    begin(&d, "testsuites");
    put_attribute(&d, "name", "clkit");
    put_counts(&d, shown);
    for (size_t i = 0; i < shown.count; i++)
        put_suite(&d, shown.items[i]);
    must(xmlTextWriterEndDocument(d.writer));
    xmlFreeTextWriter(d.writer);
    const char *xml = text_format(p, "%s", (const char *)xmlBufferContent(buffer));
    xmlBufferFree(buffer);
    return xml;
}
