// All that `clkit watch` waits for, as one stream of events: saves, keys, signals, and the end of
// the check that it runs in the background.
#ifndef CLI_WATCHER_H
#define CLI_WATCHER_H

#include <sys/types.h>

#include "run/engine.h"

enum { WATCHER_MOST_FOLDERS = 64 };

typedef enum {
    WATCH_SAVE,    // one of the lab's files changed, or what could be a header of the student's
    WATCH_SETTLED, // and a burst of such changes has ended
    WATCH_KEY,
    WATCH_SIGNAL,
    WATCH_FIRST_LOSS, // the check goes on, but has found something
    WATCH_CHECKED
} watch_event_kind;

typedef struct {
    watch_event_kind kind;
    int value; // the key or the signal
} watch_event;

typedef struct {
    int saves;
    int folders[WATCHER_MOST_FOLDERS]; // the watches on the lab's folder and those in it
    size_t folder_count;
    int timer;
    int signals;
    int keys; // -1 once the input has ended
    const lab *lab;
    pid_t checker; // 0 when no check is running
    int record;    // a file in memory, where the checker leaves its result
    int preview;   // another, for its result so far
} watcher;

// From here on, the signals that end, stop or resize the program arrive as events.
bool watcher_open(watcher *w, fault *f);
bool watcher_follow(watcher *w, const lab *l, fault *f);
watch_event watcher_wait(watcher *w);

// Lets a signal that arrived as an event have its usual effect.
void watcher_obey(int signal_number);

bool watcher_start_check(watcher *w, const case_set *k, const submission *files, fault *f);
void watcher_stop_check(watcher *w);

// After WATCH_CHECKED.
const result *watcher_result(pool *p, const watcher *w, fault *f);

// After WATCH_FIRST_LOSS. NULL if the event came from an earlier check.
const result *watcher_preview(pool *p, const watcher *w);

#endif
