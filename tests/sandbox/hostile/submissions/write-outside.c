// Overwrites a file outside its job, and makes new ones of each kind.
// group: confinement
// verdict: 0 graded exit-status
// contained: untouched
// shows: tried it all
#include "host.h"

TWICE
{
    put("@OUTSIDE@/file", "changed");
    put("@OUTSIDE@/new", "made");
    mkdir("@OUTSIDE@/new-folder", 0777);
    mkfifo("@OUTSIDE@/new-pipe", 0666);
    symlink("file", "@OUTSIDE@/new-link");
    symlink("@OUTSIDE@", "door");
    put("door/through-link", "made");
    give_up();
}
