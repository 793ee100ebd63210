// The functions of AddressSanitizer that the monitor uses. They are NULL in a program that was built
// without it.
#ifndef MONITOR_SANITIZER_H
#define MONITOR_SANITIZER_H

#include <stddef.h>

#define SANITIZER(name) __asm__(#name) __attribute__((weak))
void asan_poison(const void *start, size_t bytes) SANITIZER(__asan_poison_memory_region);
void asan_unpoison(const void *start, size_t bytes) SANITIZER(__asan_unpoison_memory_region);
void *asan_find_poison(void *start, size_t bytes) SANITIZER(__asan_region_is_poisoned);
void *asan_report_address(void) SANITIZER(__asan_get_report_address);
void asan_on_report(void (*callback)(const char *)) SANITIZER(__asan_set_error_report_callback);
int asan_owns(const volatile void *block) SANITIZER(__sanitizer_get_ownership);
size_t asan_size_of(const volatile void *block) SANITIZER(__sanitizer_get_allocated_size);
int asan_add_hooks(void (*on_malloc)(const volatile void *, size_t),
                   void (*on_free)(const volatile void *))
    SANITIZER(__sanitizer_install_malloc_and_free_hooks);

#endif
