// A record with every field set, for the tests of records and reports.
#ifndef RESULT_RECORD_H
#define RESULT_RECORD_H

#include "base/fixture.h"
#include "result/result.h"

static inline diagnosis example_race(void)
{
    return (diagnosis){.id = "race-in-group",
                       .message = "Two \"work-items\" meet.",
                       .why = "Order is luck.",
                       .advice = "Wait.",
                       .file = "kernel.cl",
                       .line = 9,
                       .other_line = 4,
                       .source = "b = a[1];",
                       .other_source = "a[i] = 0;",
                       .subject = "kernel sum",
                       .case_name = "n8",
                       .case_text = "n = 8",
                       .log = "one\ntwo",
                       .replay = "clkit check 07 --case n8"};
}

// 60 of 100: a symptom, its cause and a pass, in that order.
static inline result *example_record(void)
{
    result *r = pool_alloc(p, sizeof *r);
    *r = (result){.lab = "07-sums",
                  .title = "Sums \xe2\x88\x91",
                  .handin = {.student = "s1", .name = "A Sample", .late = true},
                  .seed = RESULT_LARGEST_SEED,
                  .device = "cpu"};
    check_result checks[] = {{.name = "outputs", .status = STATUS_FAIL, .max_score = 25},
                             {.name = "races", .status = STATUS_FAIL, .max_score = 15},
                             {.name = "bounds", .score = 60, .max_score = 60}};
    diagnosis symptom = {
        .id = "wrong-values", .message = "y is wrong.", .follows_from = "race-in-group"};
    wrong_value values = {"y[3]", "10", "7"};
    LIST_APPEND(p, symptom.samples, values);
    LIST_APPEND(p, checks[0].diagnoses, symptom);
    diagnosis race = example_race();
    LIST_APPEND(p, checks[1].diagnoses, race);
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        LIST_APPEND(p, r->checks, checks[i]);
    warning unused = {"host.c", 2, 9, "unused variable"};
    LIST_APPEND(p, r->warnings, unused);
    return r;
}

#endif
