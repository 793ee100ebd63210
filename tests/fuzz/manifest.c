// lab.ini. A lab that is accepted is worth 100 points, and every name in it leads somewhere.
#include "base/encoding.h"
#include "course/lab.h"
#include "fuzz.h"

static void check_links(const lab *l, const lab_check *check)
{
    REQUIRE(lab_find_check(l, check->name) == check);
    for (size_t i = 0; i < check->needs.count; i++) {
        const lab_check *needed = lab_find_check(l, check->needs.items[i]);
        REQUIRE(needed && needed != check);
    }
    for (size_t i = 0; i < check->suites.count; i++)
        REQUIRE(lab_find_suite(l, true, check->suites.items[i]) ||
                lab_find_suite(l, false, check->suites.items[i]));
    if (check->kind == CHECK_KERNEL_COUNT)
        REQUIRE(check->counted && check->full < check->zero);
}

void fuzz_manifest(pool *p, bytes input)
{
    const char *text = encoding_clean(p, input);
    if (!text)
        return;
    fault f = {0};
    ini_file ini = {0};
    const lab *l = ini_file_parse(p, "lab.ini", text, &ini, &f)
                       ? lab_from_ini(p, "labs/" FUZZ_LAB, &ini, &f)
                       : NULL;
    if (!l) {
        REQUIRE(is_refusal(&f));
        return;
    }
    uint64_t points = 0;
    for (size_t i = 0; i < l->checks.count; i++) {
        check_links(l, &l->checks.items[i]);
        points += l->checks.items[i].points;
    }
    REQUIRE(points == LAB_POINTS);
    for (size_t i = 0; i < l->suites.count; i++)
        REQUIRE(l->suites.items[i].cases.count > 0);
}
