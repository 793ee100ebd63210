// A record for each OpenCL object, found by its handle.
//
// The monitor counts references itself and owns one real reference. It keeps that one for a while
// after the object's death, so that no new object gets the same handle.
#ifndef MONITOR_OBJECT_H
#define MONITOR_OBJECT_H

#include "call.h"

typedef enum {
    KIND_DEVICE,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_MEMORY,
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT,
} object_kind;

typedef struct object object;

// What a kind of object adds. Any member may be NULL.
typedef struct {
    void (*at_death)(object *self); // frees what only a living object needs
    void (*at_exit)(object *self);
} object_hooks;

// The first member of each kind's record.
struct object {
    object_kind kind;
    void *handle;
    uint64_t serial; // never reused, unlike a handle
    site site;       // of its creation
    const char *noun;
    size_t references; // the program's
    size_t holders;    // objects, commands and callbacks that keep it alive
    size_t bytes;      // of device memory
    bool is_foreign;   // made by a function that the monitor does not wrap
    bool is_inherited; // made before a fork
    bool is_gone;      // released below too
    object *parent;    // which it holds
    const object_hooks *hooks;
    object *next_in_bucket, *next_dead;
};

// Makes a record of `bytes` bytes, with one reference. If the call has failed, notes that instead
// and returns NULL.
void *object_create(object_kind kind, void *handle, size_t bytes, object *parent);

// The two halves of object_create, for a record that is needed before its handle.
void *object_new(object_kind kind, size_t bytes, object *parent);
void object_register(object *self, void *handle);

// The record, alive or dead, or NULL.
void *object_find(object_kind kind, const void *handle);
bool object_is_alive(const object *self);

// The record of a handle that the program passed. Fails the call and returns NULL if it is unsound.
void *object_use(object_kind kind, void *handle);

void object_retain(object_kind kind, void *handle);
void object_release(object_kind kind, void *handle);
size_t object_reference_count(const object *self);

// Both accept NULL.
void object_hold(object *self);
void object_drop(object *self);

void object_disown_all(void);
void object_report_at_exit(void);

#endif
