// What the grader does for a running stand-in. reference_stand_in.c passes each call of reference.h
// on to one of these, and the monitor supplies them. A lab needs only reference.h.
#ifndef REFERENCE_CALLS_H
#define REFERENCE_CALLS_H

#include "reference.h"

// An argument that is a number is read as an array of one.
struct ref_calls {
    int64_t (*read)(const ref_group *g, const char *name, size_t index);
    double (*read_real)(const ref_group *g, const char *name, size_t index);
    void (*write)(const ref_group *g, const char *name, size_t index, int64_t value);
    void (*write_real)(const ref_group *g, const char *name, size_t index, double value);
    void (*use_local)(const ref_group *g, const char *name, size_t count);
    size_t (*macro)(const ref_group *g, const char *name, size_t fallback);
    void (*broke_contract)(const ref_group *g, const char *rule); // NULL for a mere assumption
    size_t (*image_size)(const ref_group *g, const char *name, unsigned axis);
    ref_pixel (*read_pixel)(const ref_group *g, const char *name, ref_scale channels, size_t x,
                            size_t y);
    void (*write_pixel)(const ref_group *g, const char *name, ref_scale channels, size_t x,
                        size_t y, ref_pixel pixel);
    bool (*sampler_is)(const ref_group *g, const char *name, ref_scale coordinates,
                       ref_address address, ref_filter filter);
};

#endif
