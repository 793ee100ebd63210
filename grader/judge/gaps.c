#include "judge/gaps.h"

// The driver always starts the simulator, but a host that launches nothing may never do so.
static bool had_kernels_to_watch(const run *r)
{
    if (r->data->suite->is_kernel)
        return run_succeeded(r) || r->over_budget;
    for (size_t i = 0; i < r->launches.count; i++)
        if (!r->launches.items[i].refused)
            return true;
    return false;
}

const char *gap_in_run(const run *r)
{
    if (r->events_unreadable)
        return "Part of the grader's record of a run cannot be read. Check that the temporary "
               "folder has room, and that the program writes only to files of its own.";
    if (r->simulated && !r->simulator_watched && had_kernels_to_watch(r))
        return "The simulator never reported that it was watching. Run make to rebuild it, and "
               "then clkit doctor.";
    return NULL;
}

const char *gap_in_runs(run_list runs)
{
    for (size_t i = 0; i < runs.count; i++)
        if (!runs.items[i].knocked_out && gap_in_run(&runs.items[i]))
            return gap_in_run(&runs.items[i]);
    return NULL;
}
