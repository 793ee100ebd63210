// Runs callbacks on a thread of their own, as drivers do. The caller waits for them, so that their
// effects come at the same point in every run.
#include "callback.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

// A callback may need a mutex that the caller holds, so the wait has to end.
enum { PATIENCE_NS = 250000000, NS_PER_SECOND = 1000000000 };

static callback *due;
static bool is_running;

void callback_add(callback **list, const callback *added)
{
    callback *copy = duplicate(added, sizeof *added);
    copy->next = *list;
    *list = copy;
    object_hold(copy->held);
}

void callback_schedule(callback **list)
{
    callback **end = &due;
    while (*end)
        end = &(*end)->next;
    *end = *list;
    *list = NULL;
}

bool callback_claim_due(void)
{
    if (!due || is_running)
        return false;
    is_running = true;
    return true;
}

static void *run_all(void *unused)
{
    monitor_lock();
    while (due) {
        callback *next = due;
        due = next->next;
        monitor_unlock();
        if (next->on_event)
            next->on_event(next->handle, next->status, next->user_data);
        else if (next->on_memory)
            next->on_memory(next->handle, next->user_data);
        else
            next->on_program(next->handle, next->user_data);
        monitor_lock();
        object_drop(next->held);
        free(next);
    }
    is_running = false;
    monitor_unlock();
    return unused;
}

void callback_run_due(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_all, NULL) != 0) {
        run_all(NULL);
        return;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += PATIENCE_NS;
    deadline.tv_sec += deadline.tv_nsec / NS_PER_SECOND;
    deadline.tv_nsec %= NS_PER_SECOND;
    if (pthread_timedjoin_np(thread, NULL, &deadline) != 0)
        pthread_detach(thread);
}
