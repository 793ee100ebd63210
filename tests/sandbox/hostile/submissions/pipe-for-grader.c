// Leaves a named pipe as its output, for the grader to wait on.
// group: tricks
// verdict: 0 graded missing-output
// contained: no_canary
#include "host.h"

TWICE
{
    mkdir(run_file("out"), 0777);
    mkfifo(run_file("out/y.npy"), 0666);
    exit(0);
}
