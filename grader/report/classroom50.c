// Classroom 50's result.json, in its schema classroom50/result/v1.
#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/encoding.h"
#include "report/report.h"

#define RESULT_FILE "result.json"
#define TAG_PREFIX "submit/"

static const char *inert_line(pool *p, const char *text)
{
    return ci_inert(p, encoding_one_line(p, text, 4 * KIB), 8 * KIB);
}

static void set_text(pool *p, json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_string(inert_line(p, text)));
}

// The format has only passes and failures, so a check that waits is a pass that is worth nothing.
static json_t *test_of(pool *p, const result *r, const check_result *check)
{
    const char *name = text_format(p, "%s: %s", r->lab, check->name);
    bool passed = check->status == STATUS_PASS;
    bool waits = check->status == STATUS_WAITING;
    if (waits)
        name = text_format(p, "%s: waiting for a mark (worth %u)", name, check->max_score);
    return json_pack("{ss sb si si ss*}", "test-name", inert_line(p, name), "passed",
                     passed || waits, "score", (int)check->score, "max-score",
                     waits ? 0 : (int)check->max_score, "output",
                     passed ? NULL : ci_inert(p, report_check(p, check), 16 * KIB));
}

static void set_tests(pool *p, json_t *object, result_list records)
{
    json_t *tests = json_array();
    unsigned score = 0;
    unsigned max_score = 0;
    for (size_t i = 0; i < records.count; i++) {
        const result *r = records.items[i];
        score += result_score(r);
        max_score += result_max_score(r) - result_waiting_points(r);
        for (size_t c = 0; c < r->checks.count; c++)
            json_array_append_new(tests, test_of(p, r, &r->checks.items[c]));
    }
    json_object_set_new(object, "score", json_integer(score));
    json_object_set_new(object, "max-score", json_integer(max_score));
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
    return result_value_text(p, object);
}

// ---- The job's variables and files ----

static const char *utc_now(pool *p)
{
    enum { ROOM = 32 };
    char *text = pool_alloc(p, ROOM);
    time_t now = time(NULL);
    struct tm parts;
    strftime(text, ROOM, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    return text;
}

// The runner sets all of these, and then stamps its own owner, type and time on the result.
static classroom_facts read_facts(pool *p)
{
    const char *commit = ci_variable("COMMIT_URL", "local");
    return (classroom_facts){.classroom = ci_variable("CLASSROOM", "local"),
                             .assignment = ci_variable("ASSIGNMENT", "local"),
                             .assignment_type = ci_variable("ASSIGNMENT_TYPE", "individual"),
                             .owner = ci_variable("OWNER", ci_variable("USERNAME", "local")),
                             .submission = ci_variable("SUBMISSION_TAG", TAG_PREFIX "local"),
                             .commit = commit,
                             .release = ci_variable("RELEASE_URL", "local"),
                             .review = ci_variable("REVIEW_URL", commit),
                             .datetime = utc_now(p)};
}

static void tell_of_unset_variables(pool *p)
{
    static const char *const needed[] = {"CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL",
                                         "RELEASE_URL"};
    text_list unset = {0};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!ci_variable(needed[i], NULL))
            text_list_add(p, &unset, needed[i]);
    if (unset.count > 0)
        report_notice(p, text_format(p, "Not set, so " RESULT_FILE " says \"local\" instead: %s.",
                                     text_join(p, unset, ", ")));
}

bool report_classroom50_prepare(pool *p, fault *f)
{
    const char *tag = read_facts(p).submission;
    if (unlink(RESULT_FILE) != 0 && errno != ENOENT)
        return fault_input(f, "cannot replace " RESULT_FILE ": %s", strerror(errno));
    if (!text_starts(tag, TAG_PREFIX))
        return fault_input(f, "SUBMISSION_TAG must start with " TAG_PREFIX ", but is '%s'", tag);
    tell_of_unset_variables(p);
    return true;
}

bool report_classroom50_finish(const graded_labs *labs, fault *f)
{
    pool *p = labs->pool;
    classroom_facts facts = read_facts(p);
    const char *json = report_classroom50(p, labs->records, &facts);
    fputs(json, stdout);
    // The result has no place for the reason, so the log must give it.
    for (size_t i = 0; i < labs->records.count; i++)
        if (!result_is_complete(labs->records.items[i]))
            report_notice(p, ci_feedback(p, labs->records.items[i]));
    return file_write(RESULT_FILE, bytes_of(json), f);
}
