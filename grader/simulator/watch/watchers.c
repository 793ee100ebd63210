#include "simulator/watch/watchers.h"

// Races come before unset values and arithmetic, since they explain some of those. Unset values
// come before bounds, since one may have led an access astray.
const watcher *const all_watchers[] = {
    &barriers_watcher,
    &races_watcher,
    &unset_watcher,
    &bounds_watcher,
    &arithmetic_watcher,
    &arguments_watcher,
    &stores_watcher,
    &touches_watcher,
    &counts_watcher,
    &trace_watcher,
    NULL,
};
