// Pools own memory. Whatever is allocated from a pool lives until the pool is freed, so code that
// builds a lab or a result has nothing to clean up on its way out. Threads may share a pool.
// Running out of memory aborts.
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <stddef.h>

typedef struct pool pool;

pool *pool_new(void);
void pool_free(pool *p);

// Declares a new pool that is freed when its block is left.
#define LOCAL_POOL(name) pool *(name) __attribute__((cleanup(pool_free_local))) = pool_new()
void pool_free_local(pool **p);

void *pool_alloc(pool *p, size_t size);  // zeroed
void *pool_adopt(pool *p, void *memory); // takes over memory from malloc, and returns it

// Returns `memory`, or aborts if it is NULL. For allocations that no pool owns.
void *pool_must_have(void *memory);

// A list is any struct with `items` and `count`. Appending may move the items, so neither a pointer
// into a list nor a copy of the list may be used after an append. The sanitized build checks that.
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }
#define LIST_ITEM_SIZE(list) sizeof(__typeof__(*(list).items))
#define LIST_APPEND(p, list, item)                                                                 \
    ((list).items = pool_make_room((p), (list).items, (list).count, LIST_ITEM_SIZE(list)),         \
     (list).items[(list).count++] = (item))
#define LIST_SORT(list, compare)                                                                   \
    pool_sort((list).items, (list).count, LIST_ITEM_SIZE(list), compare)

// A loop in which `item` points at each item in turn. The list must not grow meanwhile.
#define LIST_EACH(type, item, list)                                                                \
    for (__typeof__(type) *(item) = (list).items; (item) && (item) < (list).items + (list).count;  \
         (item)++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *pool_make_room(pool *p, void *items, size_t count, size_t item_size);
void pool_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
