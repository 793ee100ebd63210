// Remembers host memory that the program must leave alone, to see later whether it has.
#include <stdlib.h>

#include "command.h"

enum { LARGEST_SNAPSHOT = 64 << 20 };

struct snapshot {
    region host;
    unsigned char *packed; // NULL once a command has replaced the memory
    snapshot *next;
};

static snapshot *snapshots;

snapshot *snapshot_new(const region *host, const void *packed)
{
    if (region_bytes(host) > LARGEST_SNAPSHOT)
        return NULL;
    const snapshot added = {*host, duplicate(packed, region_bytes(host)), snapshots};
    snapshots = duplicate(&added, sizeof added);
    return snapshots;
}

void snapshot_drop(snapshot **dropped)
{
    if (!*dropped)
        return;
    snapshot **slot = &snapshots;
    while (*slot != *dropped)
        slot = &(*slot)->next;
    *slot = (*dropped)->next;
    free((*dropped)->packed);
    free(*dropped);
    *dropped = NULL;
}

void snapshot_excuse(const region *replaced)
{
    for (snapshot *self = snapshots; self; self = self->next) {
        if (region_overlaps(&self->host, replaced)) {
            free(self->packed);
            self->packed = NULL;
        }
    }
}

bool snapshot_is_lost(const snapshot *self)
{
    return self && self->packed && !guard_is_alive(&self->host);
}

// A plain loop, since the sanitizer would check a call to memcmp.
size_t snapshot_next_change(const snapshot *self, size_t from)
{
    if (!self || !self->packed)
        return SIZE_MAX;
    const size_t width = self->host.width;
    for (size_t row = from / width; row < region_row_count(&self->host); row++) {
        const unsigned char *now = region_host_row(&self->host, row);
        for (size_t i = row == from / width ? from % width : 0; i < width; i++)
            if (now[i] != self->packed[row * width + i])
                return row * width + i;
    }
    return SIZE_MAX;
}
