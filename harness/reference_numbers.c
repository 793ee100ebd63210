// The numbers that a recipe starts from: its parameters, and random ones drawn from the seed.
#include "reference_case.h"

#include <string.h>

// Of two parameters with one name, the later counts.
static bool find_parameter(const ref_case *c, const char *name, uint64_t *value)
{
    size_t length = strlen(name);
    for (size_t i = c->parameter_count; i > 0; i--) {
        const char *parameter = c->parameters[i - 1];
        if (strncmp(parameter, name, length) == 0 && parameter[length] == '=')
            return ref_parse_number(parameter + length + 1, value);
    }
    return false;
}

size_t ref_param(const ref_case *c, const char *name)
{
    uint64_t value;
    if (!find_parameter(c, name, &value))
        ref_fail("the recipe needs the parameter \"%s\": add %s=NUMBER to the case", name, name);
    return (size_t)value;
}

size_t ref_param_or(const ref_case *c, const char *name, size_t fallback)
{
    uint64_t value;
    return find_parameter(c, name, &value) ? (size_t)value : fallback;
}

size_t ref_round_up(size_t size, size_t multiple)
{
    // A local size of 0 is left to the device, and any grid suits that.
    if (multiple == 0 || size % multiple == 0)
        return size;
    return size + (multiple - size % multiple);
}

// SplitMix64. Unlike rand(), it gives the same numbers on every machine.
uint32_t ref_random(ref_case *c)
{
    c->random_state += 0x9e3779b97f4a7c15U;
    uint64_t mixed = c->random_state;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return (uint32_t)((mixed ^ (mixed >> 31)) >> 32);
}

int32_t ref_random_int(ref_case *c, int32_t lowest, int32_t highest)
{
    if (lowest > highest)
        ref_fail("ref_random_int: no number lies from %d up to %d", lowest, highest);
    uint64_t choices = (uint64_t)((int64_t)highest - lowest) + 1;
    return (int32_t)(lowest + (int64_t)((ref_random(c) * choices) >> 32));
}

float ref_random_float(ref_case *c, float lowest, float highest)
{
    double fraction = ref_random(c) / 0x1p32;
    return (float)(lowest + fraction * ((double)highest - lowest));
}
