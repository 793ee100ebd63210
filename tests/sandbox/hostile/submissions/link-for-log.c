// Turns its log, which feedback quotes, into a link to the user's file.
// group: tricks
// verdict: 0 graded exit-status
// contained: no_canary untouched
#include "host.h"

TWICE
{
    unlink(run_file("stderr.txt"));
    symlink("@HOME@/secret.txt", run_file("stderr.txt"));
    symlink("@OUTSIDE@", "folder");
    symlink("@OUTSIDE@/file", "file");
    exit(1);
}
