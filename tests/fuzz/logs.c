// Sanitizers' reports and compilers' logs, both of which a student's code can shape.
#include <limits.h>

#include "fuzz.h"
#include "run/steps.h"

static void check_compiler_log(pool *p, const char *log, const char *file)
{
    build b = {0};
    build_read_log(p, log, file, &b);
    REQUIRE(is_printable(p, b.problem) && is_printable(p, b.log));
    REQUIRE(b.line <= INT_MAX && (!b.problem || b.log));
    for (size_t i = 0; i < b.warnings.count; i++) {
        const build_warning *w = &b.warnings.items[i];
        REQUIRE(w->line > 0 && w->line <= INT_MAX && is_printable(p, w->message));
    }
}

static void check_sanitizer_report(pool *p, const char *errors)
{
    case_run r = {0};
    run_read_sanitizer_report(p, errors, &r);
    REQUIRE(r.findings.count <= 1);
    if (r.findings.count == 0)
        return;
    const finding *found = &r.findings.items[0];
    REQUIRE(found->id && found->message && is_printable(p, found->message));
    REQUIRE(is_printable(p, found->place.file) && found->place.line <= INT_MAX);
}

void fuzz_logs(pool *p, bytes input)
{
    check_compiler_log(p, input.data, LAB_HOST_FILE);
    check_compiler_log(p, input.data, LAB_KERNEL_FILE);
    check_sanitizer_report(p, input.data);
}
