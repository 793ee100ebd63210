// What a sandboxed command needs around it to reach its OpenCL implementation.
#ifndef RUN_ENVIRONMENT_H
#define RUN_ENVIRONMENT_H

#include "run/machine.h"

#define CACHE_FOLDER "cache"

// A simulated program has one too: the monitor keeps only its kernels from it.
bool environment_has_device(const command *c);

text_list environment_variables(pool *p, const machine *w, const command *c);
text_list environment_readable(pool *p, const machine *w, const command *c);

#endif
