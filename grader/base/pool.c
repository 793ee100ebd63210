// Each allocation is a block of its own, so that AddressSanitizer still sees its ends.
#include "base/pool.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// gcc and clang each have their own way to tell.
#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED __has_feature(address_sanitizer)
#else
#define SANITIZED 0
#endif

#if SANITIZED
#include <sanitizer/asan_interface.h>
#endif

typedef struct pool_block {
    struct pool_block *next;
    void *memory;
} pool_block;

struct pool {
    _Atomic(pool_block *) blocks;
};

void *pool_must_have(void *memory)
{
    if (!memory) {
        fputs("clkit: out of memory\n", stderr);
        abort();
    }
    return memory;
}

pool *pool_new(void)
{
    return pool_must_have(calloc(1, sizeof(pool)));
}

void pool_free(pool *p)
{
    pool_block *next = NULL;
    for (pool_block *b = p->blocks; b; b = next) {
        next = b->next;
        free(b->memory);
        free(b);
    }
    free(p);
}

void pool_free_local(pool **p)
{
    pool_free(*p);
}

void *pool_adopt(pool *p, void *memory)
{
    pool_block *b = pool_must_have(malloc(sizeof *b));
    b->memory = pool_must_have(memory);
    b->next = atomic_exchange(&p->blocks, b);
    return memory;
}

void *pool_alloc(pool *p, size_t size)
{
    return pool_adopt(p, calloc(1, size ? size : 1));
}

#if SANITIZED
// A short list moves at every append and its old place is poisoned, so a pointer that was kept
// into it is caught whatever size a test gives the list.
enum { ALWAYS_MOVES_BELOW = 32 };

static void retire(void *items)
{
    void *start = NULL;
    size_t size = 0;
    // A list may begin as a view of a variable, or of a part of another list.
    if (strcmp(__asan_locate_address(items, NULL, 0, &start, &size), "heap") == 0 && start == items)
        __asan_poison_memory_region(items, size);
}
#else
enum { ALWAYS_MOVES_BELOW = 1 };

static void retire(const void *items)
{
    (void)items;
}
#endif

// A list's capacity is the least power of two that holds it, so it needs no field.
void *pool_make_room(pool *p, void *items, size_t count, size_t item_size)
{
    if (count == 0)
        return pool_alloc(p, item_size);
    if ((count & (count - 1)) != 0 && count >= ALWAYS_MOVES_BELOW)
        return items;
    size_t capacity = 2;
    while (capacity <= count)
        capacity *= 2;
    void *moved = memcpy(pool_alloc(p, capacity * item_size), items, count * item_size);
    retire(items);
    return moved;
}

void pool_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
