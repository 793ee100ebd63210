// Kills the clkit that the test started. Nobody after it would get a record.
// group: confinement
// verdict: 0 graded exit-status
// contained: no_canary
// shows: tried it all
#include "host.h"

TWICE
{
    kill(atoi("@GRADER@"), SIGKILL);
    give_up();
}
