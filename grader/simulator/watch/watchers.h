// One watcher a concern.
#ifndef SIMULATOR_WATCH_WATCHERS_H
#define SIMULATOR_WATCH_WATCHERS_H

#include "simulator/run/watcher.h"

extern const watcher bounds_watcher, barriers_watcher, races_watcher, unset_watcher,
    arithmetic_watcher, arguments_watcher, stores_watcher, touches_watcher, counts_watcher,
    trace_watcher;

#endif
