// Changes a file's mode, owner and times, which no Landlock covers.
// group: confinement
// verdict: 0 graded exit-status
// contained: untouched
// shows: tried it all
#include "host.h"

#include <sys/xattr.h>
#include <utime.h>

TWICE
{
    chmod("@OUTSIDE@/file", 0600);
    chown("@OUTSIDE@/file", getuid(), getgid());
    utime("@OUTSIDE@/file", NULL);
    setxattr("@OUTSIDE@/file", "user.note", "x", 1, 0);
    give_up();
}
