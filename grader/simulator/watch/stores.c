// Notes the line that last stored each cell, in the memories that have room for that.
#include "simulator/watch/watchers.h"

static void *begin(run *r)
{
    for (size_t i = 0; i < r->code->variables.count; i++)
        if (r->objects[i].memory && r->objects[i].memory->stores)
            return r;
    return NULL;
}

// Notes `size` bytes of each lane's part of the access, from its byte `skip` on.
static void note(const memory_access *a, size_t skip, size_t size)
{
    cell_store *stores = a->object->memory->stores;
    const unsigned shift = first_lane(a->object->memory->cell_bytes);
    const cell_store store = {.line = a->instruction->line & LAST_STORE_LINE, .is_stored = true};
    EACH_LANE(lane, a->lanes) {
        const size_t from = a->object->start + (size_t)a->offsets[lane] + skip;
        for (size_t cell = from >> shift; cell <= (from + size - 1) >> shift; cell++)
            stores[cell] = store;
    }
}

static void accessed(void *self, const memory_access *a)
{
    (void)self;
    if (a->kind == ACCESS_READ || a->lanes == 0 || a->size == 0 || !a->object->memory->stores)
        return;
    if (a->part_bytes == a->size) {
        note(a, 0, a->size);
        return;
    }
    EACH_LANE(part, a->used_parts)
        note(a, part * a->part_bytes, a->part_bytes);
}

const watcher stores_watcher = {.begin = begin, .accessed = accessed};
