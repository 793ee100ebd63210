// Kernels and their arguments.
#ifndef MONITOR_KERNEL_H
#define MONITOR_KERNEL_H

#include "object.h"

typedef struct {
    bool is_set;
    size_t size;
    void *value; // NULL for local memory
    // For a buffer, an image or a sampler. An argument does not keep its object alive.
    void *handle;
    object_kind kind;
    uint64_t serial;
} argument;

// What is known about all the kernels with one name.
typedef struct kernel_history {
    char *name;
    bool asked_limit;
    uint64_t last_arguments; // a hash of those of the latest successful launch
    uint64_t last_program;   // the serial of the one that the journal last named
    struct kernel_history *next;
} kernel_history;

typedef struct {
    object base;
    kernel_history *history;
    argument *arguments;
    cl_uint argument_count;
} kernel_record;

void kernel_describe(kernel_record *kernel);

// The largest group that the kernel may have on the device.
size_t kernel_group_limit(const kernel_record *kernel, cl_device_id device);

// The argument's object, or NULL if it has none or that one has been released.
object *argument_object(const argument *given);

argument *arguments_copy(const argument *arguments, cl_uint count);
void arguments_free(argument *arguments, cl_uint count);

void kernel_forget_history(void);

#endif
