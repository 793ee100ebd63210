// Result records. One that is accepted has a sound score, and survives being stored and loaded.
#include "fuzz.h"
#include "result/result.h"

void fuzz_record(pool *p, bytes input)
{
    fault f = {0};
    const result *r = result_from_json(p, "record.json", input, &f);
    if (!r) {
        REQUIRE(is_refusal(&f));
        return;
    }
    uint64_t most = 0;
    for (size_t i = 0; i < r->checks.count; i++)
        most += r->checks.items[i].max_score;
    REQUIRE(result_max_score(r) == most && result_score(r) <= most);
    REQUIRE(is_printable(p, r->lab) && is_printable(p, r->handin.student));
    const char *stored = result_to_json(p, r);
    const result *again = result_from_json(p, "record.json", bytes_of(stored), &f);
    REQUIRE(again && text_equal(result_to_json(p, again), stored));
}
