// policy.csv. Under any policy a score stays in range, and later work never earns more.
#include "class/export/policy.h"

#include "fuzz.h"

void fuzz_policy(pool *p, bytes input)
{
    const char *lab = FUZZ_LAB;
    const char *student = "5102";
    fault f = {0};
    policy rules = {0};
    policy all = {0};
    if (!policy_parse(p, "policy.csv", input, (text_list){&lab, 1}, &all, &f) ||
        !policy_for_lab(p, &all, lab, &rules, &f)) {
        REQUIRE(is_refusal(&f));
        return;
    }
    policy_case work = {.ids = {&student, 1}, .has_score = true, .score = 90, .has_time = true};
    double earlier = 100;
    for (int64_t day = 0; day < 8; day++) {
        work.submitted = 1772400000 + day * 86400; // from the eve of 2 March 2026
        final_grade outcome = policy_apply(p, &rules, &work);
        REQUIRE(outcome.has_score && outcome.score >= 0 && outcome.score <= earlier);
        REQUIRE(outcome.score == work.score || outcome.remark);
        earlier = outcome.score;
    }
}
