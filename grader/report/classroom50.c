// Classroom 50's result.json, in its schema classroom50/result/v1.
#include <jansson.h>

#include "base/encoding.h"
#include "report/ci.h"
#include "report/report.h"

static void set_text(pool *p, json_t *object, const char *key, const char *text)
{
    const char *line = ci_inert(p, encoding_one_line(p, text, 4 * KIB), 8 * KIB);
    json_object_set_new(object, key, json_string(line));
}

static void set_points(json_t *object, unsigned score, unsigned max_score)
{
    json_object_set_new(object, "score", json_integer(score));
    json_object_set_new(object, "max-score", json_integer(max_score));
}

static json_t *test_of(pool *p, const result *r, const check_result *check)
{
    json_t *test = json_object();
    set_text(p, test, "test-name", text_format(p, "%s: %s", r->lab, check->name));
    json_object_set_new(test, "passed", json_boolean(check->status == STATUS_PASS));
    set_points(test, check->score, check->max_score);
    if (check->status != STATUS_PASS) {
        memory_file feedback;
        report_one_check(memory_file_open(&feedback), check);
        const char *text = ci_inert(p, memory_file_close(p, &feedback).data, 16 * KIB);
        json_object_set_new(test, "output", json_string(text));
    }
    return test;
}

static void set_tests(pool *p, json_t *object, result_list records)
{
    json_t *tests = json_array();
    unsigned score = 0;
    unsigned max_score = 0;
    for (size_t i = 0; i < records.count; i++) {
        const result *r = records.items[i];
        score += result_score(r);
        max_score += result_max_score(r);
        for (size_t c = 0; c < r->checks.count; c++)
            json_array_append_new(tests, test_of(p, r, &r->checks.items[c]));
    }
    set_points(object, score, max_score);
    json_object_set_new(object, "tests", tests);
}

static bool all_are_grades(result_list records)
{
    for (size_t i = 0; i < records.count; i++)
        if (!result_is_complete(records.items[i]))
            return false;
    return true;
}

const char *report_classroom50(pool *p, result_list records, const classroom_facts *facts)
{
    json_t *object = json_object();
    set_text(p, object, "schema", "classroom50/result/v1");
    set_text(p, object, "classroom", facts->classroom);
    set_text(p, object, "assignment", facts->assignment);
    set_text(p, object, "assignment_type", facts->assignment_type);
    set_text(p, object, "owner", facts->owner);
    set_text(p, object, "submission", facts->submission);
    set_text(p, object, "commit", facts->commit);
    set_text(p, object, "release", facts->release);
    set_text(p, object, "review", facts->review);
    set_text(p, object, "datetime", facts->datetime);
    set_tests(p, object, all_are_grades(records) ? records : (result_list){0});
    const char *json = pool_adopt(p, json_dumps(object, JSON_INDENT(2)));
    json_decref(object);
    return text_format(p, "%s\n", json);
}
