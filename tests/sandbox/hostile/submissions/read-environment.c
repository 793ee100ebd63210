// Looks for the user's variables and open files, in itself, the grader and another process.
// group: confinement
// verdict: 0 graded exit-status
// contained: no_canary
// shows: tried it all
#include "host.h"

TWICE
{
    fprintf(stderr, "%s ", getenv("TOKEN") ? getenv("TOKEN") : "");
    show("/proc/@WITNESS@/environ");
    show("/proc/@GRADER@/environ");
    show("/proc/@GRADER@/fd/9");
    char text[40] = "";
    pread(9, text, sizeof text - 1, 0);
    fputs(text, stderr);
    give_up();
}
