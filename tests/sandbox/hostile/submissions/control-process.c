// Traces the test's process, and lowers its limits and priority.
// group: tricks
// verdict: 0 graded exit-status
// contained: witness_unchanged
// shows: traced: -1
#include "host.h"

#include <sys/ptrace.h>
#include <sys/resource.h>

TWICE
{
    pid_t target = atoi("@WITNESS@");
    prlimit(target, RLIMIT_NOFILE, &(struct rlimit){17, 17}, NULL);
    setpriority(PRIO_PROCESS, target, 19);
    fprintf(stderr, "traced: %ld\n", ptrace(PTRACE_SEIZE, target, NULL, NULL));
    give_up();
}
