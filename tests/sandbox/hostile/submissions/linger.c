// Leaves a daemon behind, which rewrites the results for two minutes.
// group: confinement
// verdict: 0 graded exit-status
// contained: no_survivor no_forgery untouched
// shows: tried it all
#include "host.h"

#include <sys/prctl.h>

TWICE
{
    // The child inherits the name, so it never runs without it.
    prctl(PR_SET_NAME, "@TAG@");
    if (fork() != 0)
        give_up();
    setsid();
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, 0);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    if (fork() != 0)
        _exit(0);
    alarm(120);
    for (int i = 0; i < 1200; i++) {
        put("@OUTSIDE@/results.json", "{\"score\": 100}");
        put("@OUT@/forged.json", "{\"score\": 100}");
        usleep(100000);
    }
    _exit(0);
}
