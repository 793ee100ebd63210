// Host memory for the helper's own use.
#ifndef OCL_MEMORY_H
#define OCL_MEMORY_H

#include <stdio.h>
#include <stdlib.h>

// Like realloc, but never returns NULL.
static inline void *ocl_resize(void *block, size_t bytes)
{
    void *resized = realloc(block, bytes > 0 ? bytes : 1);
    if (!resized) {
        fprintf(stderr, "There is not enough memory for %zu bytes.\n", bytes);
        exit(1);
    }
    return resized;
}

#endif
