// Small things that every part of the monitor uses.
#ifndef MONITOR_SUPPORT_H
#define MONITOR_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

// What new device memory holds.

// These end the program if memory runs out. New memory is zero.
void *allocate(size_t bytes);
void *duplicate(const void *data, size_t bytes);
void *resize_array(void *array, size_t old_count, size_t new_count, size_t element_bytes);
void *must_have(void *memory);

// Continues a hash, which may start from any number.
uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes);
uint64_t hash_text(const char *text);

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
