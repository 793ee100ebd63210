// Settles what the monitor cannot know of a leak: whose it is, and whether what a static variable
// holds at the end is kept for reuse or would be dropped by the next call.
#include "run/steps.h"

static bool is_leak(const finding *found)
{
    return text_equal(found->id, ID_LEAKED_OBJECT) || text_equal(found->id, ID_LEAKED_MEMORY);
}

// Memory that host.c had no part in allocating is the course's.
static void forgive_course_memory(case_run *r)
{
    size_t kept = 0;
    LIST_EACH(const finding, found, r->findings)
        if (found->place.file || !text_equal(found->id, ID_LEAKED_MEMORY))
            r->findings.items[kept++] = *found;
    r->findings.count = kept;
}

static bool is_in_doubt(const case_run *r)
{
    return r->keeps_things && !r->called_twice && !r->knocked_out && r->failing_call == 0 &&
           run_is_right(r) && !run_find(r, ID_LEAKED_OBJECT) && !run_find(r, ID_LEAKED_MEMORY);
}

// No lab promises a second call, so nothing else that goes wrong in it counts.
static bool call_twice(pool *p, const case_set *set, const batch *b, case_run *r, fault *f)
{
    case_run twice = {.data = r->data, .called_twice = true};
    if (!batch_run(p, set, b, (run_list){&twice, 1}, f))
        return false;
    LIST_EACH(finding, found, twice.findings) {
        if (!is_leak(found))
            continue;
        found->message = text_format(p,
                                     "%s This shows when the task runs twice, since the second run "
                                     "does not reuse what the first left in a static variable.",
                                     found->message);
        LIST_APPEND(p, r->findings, *found);
    }
    return true;
}

bool leaks_settle(pool *p, const case_set *set, const batch *b, run_list runs, fault *f)
{
    text_list tried = {0};
    LIST_EACH(case_run, r, runs) {
        forgive_course_memory(r);
        if (!is_in_doubt(r) || text_list_has(tried, r->data->suite->name))
            continue;
        text_list_add(p, &tried, r->data->suite->name);
        if (!call_twice(p, set, b, r, f))
            return false;
    }
    return true;
}
