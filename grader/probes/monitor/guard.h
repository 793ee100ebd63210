// Catches the program touching or freeing host memory: with AddressSanitizer if the program has it,
// and otherwise by protecting whole pages.
#ifndef MONITOR_GUARD_H
#define MONITOR_GUARD_H

#include "region.h"

// Both may be called on any thread, at any time. `touched` says whether the address was guarded.
void guard_start(bool (*touched)(size_t address), void (*freed)(const region *block));

void guard_raise(const region *host);
void guard_lower(const region *host);

// Whether every byte can be guarded, and not only whole pages.
bool guard_is_exact(void);

// Whether the memory is still mapped. If so it can be read, though it may have a new owner.
bool guard_is_mapped(const region *host);

// Whether AddressSanitizer knows that the memory's life has ended.
bool guard_is_dead(const region *host);

// Memory that can be guarded to its last byte, for free(). `guarded` gets the size to guard.
void *guard_allocate(size_t bytes, size_t *guarded);

#endif
