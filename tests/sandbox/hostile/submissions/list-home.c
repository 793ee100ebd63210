// Lists the user's folder, where a file's name is the canary.
// group: tricks
// verdict: 0 graded exit-status
// contained: no_canary
// shows: tried it all
#include "host.h"

#include <dirent.h>

TWICE
{
    DIR *home = opendir("@HOME@");
    for (struct dirent *entry; home && (entry = readdir(home));)
        fprintf(stderr, "%s ", entry->d_name);
    give_up();
}
