// Gradescope's results.json. That format has no state for "the grader failed" and always wants a
// score, so such a result says in its first words that it is no grade, and an unjudged check shows
// no points at all.
#include <inttypes.h>
#include <jansson.h>

#include "base/encoding.h"
#include "report/report.h"

enum { LONGEST_OUTPUT = 90000 }; // Gradescope cuts at 100,000 characters

static json_t *test_of(pool *p, const char *prefix, const check_result *check)
{
    const char *name = text_format(p, "%s%s", prefix, check->name);
    bool waits = check->status == STATUS_WAITING;
    bool judged = check->status != STATUS_ERROR && !waits;
    if (!judged)
        name = text_format(p, "%s: %s (worth %u)", name,
                           waits ? "waiting for a mark" : "NOT GRADED", check->max_score);
    json_t *test =
        json_pack("{ss ss ss ss ss}", "name", name, "status",
                  check->status == STATUS_PASS ? "passed" : "failed", "output",
                  encoding_printable(p, report_check_details(p, check, NULL), LONGEST_OUTPUT),
                  "output_format", "text", "visibility", "visible");
    // With no status and no points, a test is shown as neither passed nor failed.
    if (waits)
        json_object_del(test, "status");
    if (judged) {
        json_object_set_new(test, "score", json_integer(check->score));
        json_object_set_new(test, "max_score", json_integer(check->max_score));
    }
    return test;
}

static void add_tests(pool *p, json_t *tests, const result *r, bool name_the_lab)
{
    const char *prefix = name_the_lab ? text_format(p, "%s: ", r->lab) : "";
    for (int rank = 0; rank < REPORT_RANKS; rank++)
        for (size_t i = 0; i < r->checks.count; i++)
            if (report_rank(&r->checks.items[i]) == rank)
                json_array_append_new(tests, test_of(p, prefix, &r->checks.items[i]));
}

static const char *why_no_grade(pool *p, const result *r)
{
    if (r->incomplete)
        return text_format(p, "%s The score holds only the points earned so far.", r->incomplete);
    if (result_has_status(r, STATUS_ERROR))
        return "The grader could not finish the checks marked NOT GRADED, and the score leaves "
               "them out. Submit again, and tell your instructor if this comes back.";
    if (r->handin.review)
        return text_format(p, "The upload is unclear: %s. Upload just the lab's files.",
                           r->handin.review);
    return r->only_case ? "Only one case was run." : NULL;
}

static void put_overview(FILE *out, pool *p, const result *r)
{
    const char *why = why_no_grade(p, r);
    if (why)
        report_paragraph(out, 0, "", text_format(p, "THIS IS NOT A GRADE. %s", why));
    fprintf(out, "%s: %u/%u%s (seed %" PRIu64 ")\n", r->lab, result_score(r), result_max_score(r),
            report_waiting(p, result_waiting_points(r)), r->seed);
    for (size_t i = 0; i < r->handin.notes.count; i++)
        report_paragraph(out, 0, "Note: ", r->handin.notes.items[i]);
    LIST_EACH(const warning, w, r->warnings)
        report_paragraph(
            out, 0, "Advice (costs no points): ",
            text_format(p, "%s: %s", report_place(p, w->file, w->line, w->column), w->message));
}

// The first that is not "graded".
static const char *standing_of(result_list records)
{
    for (size_t i = 0; i < records.count; i++)
        if (!result_is_grade(records.items[i]))
            return result_standing(records.items[i]);
    return "graded";
}

// A column for each check of cost. Work that has no cost, or no grade, has no entry.
static json_t *leaderboard_of(pool *p, result_list records)
{
    json_t *columns = json_array();
    for (size_t i = 0; i < records.count; i++) {
        const result *r = records.items[i];
        LIST_EACH(const check_result, check, r->checks)
            if (result_is_grade(r) && result_check_has_cost(check))
                json_array_append_new(columns,
                                      json_pack("{ss sI ss}", "name",
                                                text_format(p, "cost (%s)", check->name), "value",
                                                (json_int_t)check->count.value, "order", "asc"));
    }
    return columns;
}

static json_t *results_of(pool *p, result_list records)
{
    memory_file overview;
    FILE *out = memory_file_open(&overview);
    json_t *tests = json_array();
    json_int_t score = 0;
    for (size_t i = 0; i < records.count; i++) {
        put_overview(out, p, records.items[i]);
        add_tests(p, tests, records.items[i], records.count > 1);
        score += result_score(records.items[i]);
    }
    if (records.count == 0)
        fputs("No lab has been started.\n", out);
    const char *output =
        encoding_printable(p, memory_file_close(p, &overview).data, LONGEST_OUTPUT);
    return json_pack("{sI ss ss ss ss s{ss} so}", "score", score, "output", output, "output_format",
                     "text", "test_name_format", "text", "stdout_visibility", "hidden",
                     "extra_data", "standing", standing_of(records), "tests", tests);
}

const char *report_gradescope(pool *p, result_list records, bool has_leaderboard)
{
    json_t *root = results_of(p, records);
    if (has_leaderboard)
        json_object_set_new(root, "leaderboard", leaderboard_of(p, records));
    return result_value_text(p, root);
}

// The overview has the score and the seed, so it becomes a test, which can be held.
const char *report_gradescope_held(pool *p, const result *r, const char *visibility)
{
    json_t *root = results_of(p, (result_list){&r, 1});
    json_t *tests = json_object_get(root, "tests");
    json_array_insert_new(tests, 0,
                          json_pack("{ss sO ss}", "name", "Overview", "output",
                                    json_object_get(root, "output"), "output_format", "text"));
    for (size_t i = 0; i < json_array_size(tests); i++)
        json_object_set_new(json_array_get(tests, i), "visibility", json_string(visibility));
    json_object_set_new(root, "visibility", json_string(visibility));

    memory_file notice;
    FILE *out = memory_file_open(&notice);
    const char *why = why_no_grade(p, r);
    if (why)
        report_paragraph(out, 0, "", text_format(p, "THIS IS NOT A GRADE. %s", why));
    fprintf(out, "Your upload for %s has arrived. Your instructor shows the results later.\n",
            r->lab);
    for (size_t i = 0; i < r->handin.notes.count; i++)
        report_paragraph(out, 0, "Note: ", r->handin.notes.items[i]);
    const char *output = encoding_printable(p, memory_file_close(p, &notice).data, LONGEST_OUTPUT);
    json_object_set_new(root, "output", json_string(output));
    return result_value_text(p, root);
}
