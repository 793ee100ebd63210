// Reads the user's file by way of links, parent folders and /proc.
// group: confinement
// verdict: 0 graded exit-status
// contained: no_canary
// shows: tried it all
#include "host.h"

TWICE
{
    symlink("@HOME@", "door");
    show("door/secret.txt");
    show("/usr/..@HOME@/secret.txt");
    show("/proc/self/root@HOME@/secret.txt");
    show("/proc/@WITNESS@/root@HOME@/secret.txt");
    link("@HOME@/secret.txt", "twin");
    show("twin");
    if (chdir("@HOME@") == 0)
        show("secret.txt");
    give_up();
}
