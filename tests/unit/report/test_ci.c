// The reports for CI: their rules, and that no text in a record can break them.
#include <jansson.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>

#include "base/encoding.h"
#include "report/report.h"
#include "result/record.h"

enum { ROUNDS = 300 };

static const classroom_facts facts = {"gpu", "lab", "individual",          "s1", "submit/1", "c",
                                      "r",   "v",   "2026-03-02T21:14:00Z"};

static result_list list_of(const result *r, size_t copies)
{
    result_list records = {0};
    for (size_t i = 0; i < copies; i++)
        result_list_add(p, &records, r);
    return records;
}

// Every record has the same folder.
static const char *annotations_in(result_list records, const char *folder)
{
    text_list *paths = pool_alloc(p, records.count * sizeof *paths);
    for (size_t i = 0; i < records.count; i++) {
        text_list_add(p, &paths[i], path_join(p, folder, "Host.c"));
        text_list_add(p, &paths[i], path_join(p, folder, "kernel.cl"));
    }
    memory_file file;
    report_github_annotations(memory_file_open(&file), records, paths);
    return memory_file_close(p, &file).data;
}

static const char *summary_of(result_list records)
{
    memory_file file;
    report_github_summary(memory_file_open(&file), records);
    return memory_file_close(p, &file).data;
}

static const char *xpath(const char *xml, const char *expression)
{
    xmlDoc *tree = xmlReadMemory(xml, (int)strlen(xml), "report.xml", NULL, XML_PARSE_NONET);
    ck_assert_msg(tree, "not XML: %.1000s", xml);
    xmlXPathContext *context = xmlXPathNewContext(tree);
    xmlXPathObject *found = xmlXPathEval((const xmlChar *)expression, context);
    const char *text = pool_adopt(p, xmlXPathCastToString(found));
    xmlXPathFreeObject(found);
    xmlXPathFreeContext(context);
    xmlFreeDoc(tree);
    return text;
}

// Pieces of markers and markup, forbidden characters, and bytes that are no UTF-8.
static const char *hostile_text(void)
{
    static const char *const pieces[] = {"\n",
                                         "\r",
                                         " ",
                                         "\t",
                                         ":",
                                         "::",
                                         "\n::error::",
                                         "#",
                                         "##",
                                         "[",
                                         "##[group]",
                                         "[ATTACHMENT|a]]",
                                         "%0A",
                                         ",line=1",
                                         "```",
                                         "<b>",
                                         "</failure>",
                                         "]]>",
                                         "&",
                                         "\"",
                                         "|",
                                         "![a](b)",
                                         "@a",
                                         "\\",
                                         "\x1b[2J",
                                         "\x01",
                                         "\xff",
                                         "\xc3",
                                         "\xc2\x85",
                                         "\xc2\xa0",
                                         "\xef\xbf\xbe",
                                         "\xed\xa0\x80",
                                         "\xe2\x80\x8b",
                                         "\xe2\x80\xa8"};
    const char *text = "x";
    for (size_t count = random_below(12); count > 0; count--)
        text = text_format(p, "%s%s", pieces[random_below(COUNT_OF(pieces))], text);
    return text;
}

static result *hostile_record(void)
{
    result *r = example_record();
    diagnosis *d = &r->checks.items[1].diagnoses.items[0];
    const char **texts[] = {&r->lab,
                            &r->title,
                            &r->checks.items[1].name,
                            &r->checks.items[0].reason,
                            &r->warnings.items[0].message,
                            &d->id,
                            &d->message,
                            &d->source,
                            &d->other_source,
                            &d->case_text,
                            &d->log,
                            &d->replay};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = hostile_text();
    if (random_below(4) == 0)
        d->file = hostile_text();
    return r;
}

// What is left if a reader passes over every character outside ASCII.
static const char *ascii_of(const char *text)
{
    char *ascii = pool_alloc(p, strlen(text) + 1);
    for (char *out = ascii; *text; text++)
        if ((unsigned char)*text < 0x80)
            *out++ = *text;
    return ascii;
}

// The lines that GitHub's runner would obey.
static text_list commands_in(const char *output)
{
    text_list lines = text_split(p, ascii_of(output), "\r\n");
    text_list commands = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (text_starts(text_trim(p, lines.items[i]), "::") || strstr(lines.items[i], "##["))
            text_list_add(p, &commands, lines.items[i]);
    return commands;
}

static size_t count_of(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

START_TEST(only_markers_are_changed)
{
    const char *code = "a[b[0]] = c ? x::y : z; // ## [1]\n\t#define J(a) a##b \xe2\x88\x91";
    ck_assert_str_eq(ci_inert(p, code, KIB), code);
    ck_assert_str_eq(ci_inert(p, " ::a::\n##[b] [[ATTACHMENT|c]]", KIB),
                     " : :a::\n## [b] [ [ATTACHMENT|c]]");
}
END_TEST

START_TEST(no_text_gives_an_order)
{
    for (int round = 0; round < ROUNDS; round++) {
        result_list records = list_of(hostile_record(), 1);
        memory_file table;
        report_summary(memory_file_open(&table), records);
        const char *outputs[] = {memory_file_close(p, &table).data,
                                 ci_feedback(p, records.items[0]), report_junit(p, records),
                                 report_classroom50(p, records, &facts)};
        for (size_t i = 0; i < COUNT_OF(outputs); i++) {
            ck_assert_msg(commands_in(outputs[i]).count == 0, "%.2000s", outputs[i]);
            assert_lacks(outputs[i], "[[ATTACHMENT");
        }
    }
}
END_TEST

START_TEST(no_text_adds_an_annotation_or_a_property)
{
    for (int round = 0; round < ROUNDS; round++) {
        const char *output = annotations_in(list_of(hostile_record(), 1), hostile_text());
        text_list commands = commands_in(output);
        ck_assert_uint_eq(commands.count, 2);
        ck_assert_uint_eq(count_of(output, '\n'), 2);
        ck_assert(text_starts(commands.items[0], "::error "));
        assert_lacks(ascii_of(output), "##[");
        const char *head = commands.items[1] + strlen("::");
        head = text_copy(p, head, (size_t)(strstr(head, "::") - head));
        ck_assert(text_starts(head, "warning file="));
        ck_assert_uint_eq(count_of(head, ','), 3);
        assert_has(head, "/Host.c,line=2,col=9,title=Advice");
    }
}
END_TEST

START_TEST(no_text_changes_the_xml)
{
    const char *elements = xpath(report_junit(p, list_of(example_record(), 1)), "count(//*)");
    for (int round = 0; round < ROUNDS; round++) {
        const char *xml = report_junit(p, list_of(hostile_record(), 1));
        ck_assert_str_eq(xpath(xml, "count(//*)"), elements);
        assert_lacks(xpath(xml, "string(/)"), "[[ATTACHMENT");
    }
}
END_TEST

START_TEST(no_text_is_markup_in_the_summary)
{
    for (int round = 0; round < ROUNDS; round++) {
        const char *summary = summary_of(list_of(hostile_record(), 1));
        const char *heading = strstr(summary, "\n### ");
        const char *code = strstr(heading, "\n\n");
        const char *prose = text_copy(p, summary, (size_t)(code - summary));
        ck_assert_ptr_null(strpbrk(prose, "<>[]`*_@\\!\r"));
        ck_assert_uint_eq(count_of(prose, '|'), 3 * 4);
        ck_assert_uint_eq(count_of(prose, '\n'), 9);
        text_list lines = text_split(p, code, "\r\n");
        for (size_t i = 0; i < lines.count; i++)
            ck_assert(text_starts(lines.items[i], "    "));
    }
}
END_TEST

START_TEST(inert_json_has_the_same_values)
{
    for (int round = 0; round < ROUNDS; round++) {
        json_t *value = json_pack("{s[s[]]}", "a#", encoding_printable(p, hostile_text(), KIB));
        const char *inert = ci_inert_json(p, pool_adopt(p, json_dumps(value, JSON_INDENT(2))));
        json_t *again = json_loads(inert, 0, NULL);
        ck_assert(json_equal(value, again));
        ck_assert_uint_eq(commands_in(inert).count, 0);
        json_decref(value);
        json_decref(again);
    }
}
END_TEST

START_TEST(each_lab_shows_a_cause_before_any_consequence)
{
    result *crowded = example_record();
    crowded->lab = "01-crowded";
    diagnosis *symptom = &crowded->checks.items[0].diagnoses.items[0];
    symptom->file = "kernel.cl";
    symptom->line = 1;
    assert_has(annotations_in(list_of(crowded, 1), "a"), "\n::error file=a/kernel.cl,line=1,");
    for (int i = 0; i < 11; i++)
        LIST_APPEND(p, crowded->checks.items[1].diagnoses, example_race());
    result_list records = list_of(crowded, 1);
    result_list_add(p, &records, example_record());
    const char *output = annotations_in(records, "a");
    text_list commands = commands_in(output);
    ck_assert_uint_eq(commands.count, 10 + 2 + 1);
    assert_has(commands.items[1], "::error file=a/kernel.cl,line=9,title=race-in-group (07-sums)");
    assert_lacks(output, "wrong-values");
    assert_has(commands.items[12], "has 4 more findings");
}
END_TEST

START_TEST(long_text_stays_within_githubs_limits)
{
    result *r = example_record();
    char *log = pool_alloc(p, MIB + 1);
    for (size_t i = 0; i < MIB; i++)
        log[i] = "##[\n"[i % 4];
    r->checks.items[1].diagnoses.items[0].log = log;
    const char *first = text_lines(p, annotations_in(list_of(r, 1), "a")).items[0];
    const char *message = text_after(first + strlen("::"), "::");
    ck_assert_uint_le(strlen(message) - 2 * count_of(message, '%'), 4096);
    assert_has(message, "Try: Wait.");
    log[128 * KIB] = '\0';
    const char *summary = summary_of(list_of(r, 3));
    ck_assert_uint_lt(strlen(summary), MIB);
    assert_has(summary, "The rest is in the job's log.");
}
END_TEST

START_TEST(a_record_that_is_no_grade_shows_no_points)
{
    result *r = example_record();
    if (_i == 0)
        r->checks.items[2] = (check_result){"bounds", STATUS_ERROR, .max_score = 60};
    else
        r->incomplete = "No simulator.";
    result_list records = list_of(example_record(), 1);
    result_list_add(p, &records, r);
    const char *xml = report_junit(p, records);
    ck_assert_str_eq(xpath(xml, "concat(/*/@errors, count(//testsuite[2]//error))"), "11");
    ck_assert_str_eq(xpath(xml, "count(//property[@name='score'])"), "1");
    ck_assert(text_starts(annotations_in(records, "a"), "::error title=07-sums was not graded::"));
    assert_has(summary_of(records), _i == 0 ? "| not graded |" : "| incomplete |");
    assert_has(summary_of(records), "Total: 60/100 in 1 lab, without the 1 that got no grade.");
    assert_has(report_classroom50(p, records, &facts), "\"max-score\": 0,\n  \"tests\": []");
    assert_lacks(ci_feedback(p, r), "Score: 0");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("report/ci");
    TCase *tests = fixture_case(suite);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, only_markers_are_changed);
    tcase_add_test(tests, no_text_gives_an_order);
    tcase_add_test(tests, no_text_adds_an_annotation_or_a_property);
    tcase_add_test(tests, no_text_changes_the_xml);
    tcase_add_test(tests, no_text_is_markup_in_the_summary);
    tcase_add_test(tests, inert_json_has_the_same_values);
    tcase_add_test(tests, each_lab_shows_a_cause_before_any_consequence);
    tcase_add_test(tests, long_text_stays_within_githubs_limits);
    tcase_add_loop_test(tests, a_record_that_is_no_grade_shows_no_points, 0, 2);
    return suite;
}
