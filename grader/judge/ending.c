// Words for each way in which a run can end badly.
#include <string.h>

#include "base/event.h"
#include "judge/catalogue.h"
#include "judge/explain.h"

const finding *run_stopping_finding(const run *r)
{
    for (size_t i = 0; !run_succeeded(r) && i < r->findings.count; i++) {
        const finding *found = &r->findings.items[i];
        // The program can make up a finding, and feedback shows the id even for a hidden case.
        if (!catalogue_find(found->id))
            continue;
        if (catalogue_rule(found->id) == RULE_MEMORY || text_ends(found->id, "-not-waited") ||
            text_equal(found->id, ID_CRASH))
            return found;
    }
    return NULL;
}

static diagnosis of_exit(pool *p, const run *r)
{
    const finding *stopper = run_stopping_finding(r);
    if (stopper)
        return diagnosis_of_finding(stopper);
    const char *log = r->errors[0] ? r->errors : NULL;
    if (r->ending == RUN_SIGNALED)
        return (diagnosis){.id = ID_CRASH,
                           .message = text_format(p, "The program crashed with signal %d (%s).",
                                                  r->code, strsignal(r->code)),
                           .log = log};
    return (diagnosis){.id = ID_EXIT_STATUS,
                       .message = text_format(p,
                                              "The program stopped with status %d before it "
                                              "had saved its outputs.",
                                              r->code),
                       .log = log};
}

diagnosis explain_ending(pool *p, const lab *l, const run *r)
{
    switch (r->ending) {
    case RUN_CPU_LIMIT:
        return (diagnosis){.id = ID_HANG,
                           .message = text_format(p,
                                                  "The program was still running after %u "
                                                  "seconds of CPU time.",
                                                  l->cpu_seconds)};
    case RUN_WALL_LIMIT:
        return (diagnosis){.id = ID_HANG,
                           .message = "The program stood still, waiting, until its time ran out."};
    case RUN_MEMORY_LIMIT:
        return (diagnosis){.id = ID_MEMORY_LIMIT,
                           .message = text_format(p, "The program was stopped at %u MiB of memory.",
                                                  l->memory_mb)};
    case RUN_PROCESS_LIMIT:
        return (diagnosis){.id = ID_PROCESS_LIMIT,
                           .message = "The program was stopped for starting too many processes."};
    case RUN_OUTPUT_LIMIT:
        return (diagnosis){.id = ID_OUTPUT_LIMIT,
                           .message = "The program was stopped for printing or writing too much."};
    default:
        return of_exit(p, r);
    }
}
