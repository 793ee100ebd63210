// Lab 13: builds a matrix kernel with the largest tile that fits, and launches it.
#include <stdio.h>

#include "host.h"

tiled_kernel build_tiled(const ocl_session *session, const char *name, size_t work)
{
    // TODO: build, ask what the kernel allows, and try a smaller tile if need be.
    return (tiled_kernel){0};
}

cl_event multiply(const ocl_session *session, tiled_kernel tiled, product p)
{
    // TODO: make the buffers, launch the kernel and read c.
    return NULL;
}
