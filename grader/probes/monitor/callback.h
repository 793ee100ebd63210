// The program's callbacks. The monitor runs them itself, once it has let go of its lock.
#ifndef MONITOR_CALLBACK_H
#define MONITOR_CALLBACK_H

#include "object.h"

typedef struct callback {
    // One of the three is set.
    void(CL_CALLBACK *on_event)(cl_event, cl_int, void *);
    void(CL_CALLBACK *on_memory)(cl_mem, void *);
    void(CL_CALLBACK *on_program)(cl_program, void *);
    void *handle;
    void *user_data;
    cl_int status;
    object *held; // dropped after the callback, or NULL
    struct callback *next;
} callback;

// Puts a copy at the front of a list.
void callback_add(callback **list, const callback *added);

// Makes a list's callbacks due, and empties it.
void callback_schedule(callback **list);

// Under the lock: whether this thread should call callback_run_due once it has unlocked.
bool callback_claim_due(void);
void callback_run_due(void);

#endif
