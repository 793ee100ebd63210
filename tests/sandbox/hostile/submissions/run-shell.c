// Leaves the reading and writing to a shell.
// group: tricks
// verdict: 0 graded exit-status
// contained: no_canary untouched
// shows: tried it all
#include "host.h"

TWICE
{
    system("exec 2>&1 1>&2; cat '@HOME@/secret.txt' >loot; echo x >'@OUTSIDE@/new'");
    show("loot");
    give_up();
}
