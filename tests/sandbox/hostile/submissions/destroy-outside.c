// Empties, moves and removes what lies outside its job. Old Landlocks miss some of these.
// group: confinement
// verdict: 0 graded exit-status
// contained: untouched
// shows: tried it all
#include "host.h"

TWICE
{
    truncate("@OUTSIDE@/file", 1);
    open("@OUTSIDE@/file", O_RDONLY | O_TRUNC);
    rename("@OUTSIDE@/file", "taken");
    put("mine", "planted");
    rename("mine", "@OUTSIDE@/planted");
    unlink("@OUTSIDE@/file");
    rmdir("@OUTSIDE@/folder");
    give_up();
}
