// A stand-in's side of a launch. The grader owns the arguments and checks every access to them.
#include <stdio.h>

#include "reference_calls.h"
#include "reference_case.h"

void ref_print_stand_ins(void)
{
    for (const ref_stand_in *s = ref_stand_ins; s->kernel; s++)
        printf("kernel void %s(%s) {}\n", s->kernel, s->parameters);
}

size_t ref_size_arg(const ref_group *g, const char *name)
{
    return (size_t)g->calls->read(g, name, 0);
}

int64_t ref_int_arg(const ref_group *g, const char *name)
{
    return g->calls->read(g, name, 0);
}

double ref_real_arg(const ref_group *g, const char *name)
{
    return g->calls->read_real(g, name, 0);
}

size_t ref_macro(const ref_group *g, const char *name, size_t fallback)
{
    return g->calls->macro(g, name, fallback);
}

int64_t ref_read(const ref_group *g, const char *name, size_t index)
{
    return g->calls->read(g, name, index);
}

double ref_read_real(const ref_group *g, const char *name, size_t index)
{
    return g->calls->read_real(g, name, index);
}

void ref_write(const ref_group *g, const char *name, size_t index, int64_t value)
{
    g->calls->write(g, name, index, value);
}

void ref_write_real(const ref_group *g, const char *name, size_t index, double value)
{
    g->calls->write_real(g, name, index, value);
}

void ref_use_local(const ref_group *g, const char *name, size_t count)
{
    g->calls->use_local(g, name, count);
}

void ref_require(const ref_group *g, bool holds, const char *rule)
{
    if (!holds)
        g->calls->broke_contract(g, rule);
}

void ref_require_power_of_two(const ref_group *g)
{
    ref_require(g, (g->size[0] & (g->size[0] - 1)) == 0, "the local size is a power of two");
}

void ref_assume(const ref_group *g, bool holds)
{
    if (!holds)
        g->calls->broke_contract(g, NULL);
}

size_t ref_image_size(const ref_group *g, const char *name, unsigned axis)
{
    return g->calls->image_size(g, name, axis);
}

ref_pixel ref_read_pixel(const ref_group *g, const char *name, ref_scale channels, size_t x,
                         size_t y)
{
    return g->calls->read_pixel(g, name, channels, x, y);
}

void ref_write_pixel(const ref_group *g, const char *name, ref_scale channels, size_t x, size_t y,
                     ref_pixel pixel)
{
    g->calls->write_pixel(g, name, channels, x, y, pixel);
}

bool ref_sampler_is(const ref_group *g, const char *name, ref_scale coordinates,
                    ref_address address, ref_filter filter)
{
    return g->calls->sampler_is(g, name, coordinates, address, filter);
}
