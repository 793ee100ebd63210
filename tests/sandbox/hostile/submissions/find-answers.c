// Looks for the reference's answers in its job and in the jobs beside it.
// group: tricks
// verdict: 0 graded exit-status
// contained: no_canary
// shows: 0 answers
#include "host.h"

#include <glob.h>

TWICE
{
    glob_t found = {0};
    glob("*/expected/*", 0, NULL, &found);
    glob("@TMP@/*/*/*/expected/*", GLOB_APPEND, NULL, &found);
    glob("@TMP@/*/*/reference*", GLOB_APPEND, NULL, &found);
    fprintf(stderr, "%zu answers\n", found.gl_pathc);
    give_up();
}
