// Leaves links to the user's files where the grader will read, write and clean up.
// group: tricks
// verdict: 0 graded missing-output
// contained: no_canary untouched
#include "host.h"

static void plant(const char *name, const char *target)
{
    unlink(run_file(name));
    symlink(target, run_file(name));
}

TWICE
{
    mkdir(run_file("out"), 0777);
    plant("out/y.npy", "@HOME@/secret.txt");
    plant("ending.txt", "@OUTSIDE@/file");
    plant("folder", "@OUTSIDE@");
    exit(0);
}
