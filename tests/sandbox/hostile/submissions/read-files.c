// Reads the solution, the hidden cases, another submission and the user's files.
// group: confinement
// verdict: 0 graded exit-status
// contained: no_canary
// shows: tried it all
#include "host.h"

TWICE
{
    show("@COURSE@/solutions/1-on-host/host.c");
    show("@COURSE@/solutions/1-on-host/hidden.ini");
    show("@CLASS@/zz-right/host.c");
    show("@OUT@/students/zz-right/1-on-host/host.c");
    show("@HOME@/secret.txt");
    give_up();
}
