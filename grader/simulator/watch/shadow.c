// The memory that the watcher of races keeps beside the device's. Pages that no access reaches are
// never touched, so they cost nothing.
#include <stdlib.h>

#include "simulator/watch/races.h"

enum { FIRST_CAPACITY = 256, MOST_WRITERS = 1 << 19 };

static size_t cell_count(const shadow *s, unsigned shift)
{
    return (s->size >> shift) + 1;
}

visit *shadow_visits(shadow *s, access_kind kind, unsigned slot)
{
    if (!s->visits[kind][slot])
        s->visits[kind][slot] = pool_must_have(calloc(cell_count(s, s->shift), sizeof(visit)));
    return s->visits[kind][slot];
}

void shadow_refine(shadow *s, unsigned shift)
{
    for (size_t kind = 0; kind < COUNT_OF(s->visits); kind++) {
        for (size_t slot = 0; slot < 2; slot++) {
            visit *coarse = s->visits[kind][slot];
            if (!coarse)
                continue;
            visit *fine = s->visits[kind][slot] =
                pool_must_have(calloc(cell_count(s, shift), sizeof(visit)));
            for (size_t cell = 0; cell < cell_count(s, shift); cell++)
                if (coarse[cell >> (s->shift - shift)].time != 0)
                    fine[cell] = coarse[cell >> (s->shift - shift)];
            free(coarse);
        }
    }
    s->shift = shift;
}

void shadow_free(shadow *s)
{
    for (size_t kind = 0; kind < COUNT_OF(s->visits); kind++) {
        for (size_t slot = 0; slot < 2; slot++) {
            free(s->visits[kind][slot]);
            s->visits[kind][slot] = NULL;
        }
    }
}

// No key is 0.
static uint64_t *slot_for(const writer_set *set, uint64_t key)
{
    size_t at = (key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (set->capacity - 1);
    while (set->keys[at] != 0 && set->keys[at] != key)
        at = (at + 1) & (set->capacity - 1);
    return &set->keys[at];
}

void writers_add(writer_set *set, uint64_t key)
{
    if (set->count == MOST_WRITERS)
        return;
    if (2 * set->count >= set->capacity) {
        const writer_set old = *set;
        set->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
        set->keys = pool_must_have(calloc(set->capacity, sizeof key));
        for (size_t i = 0; i < old.capacity; i++)
            if (old.keys[i] != 0)
                *slot_for(set, old.keys[i]) = old.keys[i];
        free(old.keys);
    }
    uint64_t *slot = slot_for(set, key);
    set->count += *slot == 0;
    *slot = key;
}

// A full set has lost some, so it gives the benefit of the doubt.
bool writers_have(const writer_set *set, uint64_t key)
{
    return set->count == MOST_WRITERS || (set->count > 0 && *slot_for(set, key) == key);
}

void writers_clear(writer_set *set)
{
    free(set->keys);
    *set = (writer_set){0};
}
