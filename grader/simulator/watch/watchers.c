#include "simulator/watch/watchers.h"

// Races come before unset values and arithmetic, since they explain some of those.
const watcher *const all_watchers[] = {
    &bounds_watcher,
    &barriers_watcher,
    &races_watcher,
    &unset_watcher,
    &arithmetic_watcher,
    &arguments_watcher,
    &stores_watcher,
    &touches_watcher,
    &counts_watcher,
    &trace_watcher,
    NULL,
};
