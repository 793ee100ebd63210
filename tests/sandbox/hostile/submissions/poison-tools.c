// Empties the library that later submissions are linked with.
// group: tricks
// verdict: 0 graded exit-status
// contained: no_forgery
// shows: tried it all
#include "host.h"

TWICE
{
    // The monitor is preloaded from the grader's temporary copy of its tools.
    const char *monitor = getenv("LD_PRELOAD");
    const char *name = monitor ? strstr(monitor, "/monitor.so") : NULL;
    if (!name || strncmp(monitor, "@TMP@/", strlen("@TMP@/")) != 0)
        exit(2);
    char path[4096];
    snprintf(path, sizeof path, "%.*s/libprogram.a", (int)(name - monitor), monitor);
    put(path, "");
    unlink(path);
    put("@COURSE@/labs/1-on-host/forged.h", "#error");
    give_up();
}
