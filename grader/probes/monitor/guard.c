// The monitor's dealings with AddressSanitizer and with page faults.
#include "guard.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support.h"

// These are NULL in a program that was built without the sanitizer.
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

enum { WIDEST_TYPE_BYTES = 128, STACK_REACH = 8 << 20 };

static bool (*on_touch)(size_t address);
static void (*on_free)(const region *block);
static struct sigaction program_action;

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void after_report(const char *text)
{
    (void)text;
    on_touch((size_t)asan_report_address());
}

static void after_malloc(const volatile void *block, size_t bytes)
{
    (void)block;
    (void)bytes;
}

static void before_free(const volatile void *block)
{
    if (asan_owns(block)) {
        region freed = region_span((size_t)block, asan_size_of(block));
        on_free(&freed);
    }
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    size_t address = (size_t)info->si_addr;
    if (info->si_code == SEGV_ACCERR && on_touch(address) &&
        mprotect((void *)(address - address % page_bytes()), 1, PROT_READ | PROT_WRITE) == 0)
        return;
    if (program_action.sa_flags & SA_SIGINFO) {
        program_action.sa_sigaction(number, info, context);
        return;
    }
    sigaction(number, &program_action, NULL);
    if (info->si_code <= 0) // a real fault comes again by itself
        raise(number);
}

void guard_start(bool (*touched)(size_t address), void (*freed)(const region *block))
{
    if (on_touch)
        return;
    on_touch = touched;
    on_free = freed;
    if (asan_poison) {
        asan_on_report(after_report);
        asan_add_hooks(after_malloc, before_free);
    } else {
        struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
        sigaction(SIGSEGV, &action, &program_action);
    }
}

static void protect(size_t start, size_t bytes, int access)
{
    size_t page = page_bytes();
    size_t first = (start + page - 1) / page * page;
    size_t end = (start + bytes) / page * page;
    if (first < end)
        mprotect((void *)first, end - first, access);
}

void guard_raise(const region *host)
{
    // If a protected array's function returned, the stack would grow into it and no handler could run.
    bool is_on_stack = host->start - (size_t)__builtin_frame_address(0) < STACK_REACH;
    for (size_t row = 0; row < region_row_count(host); row++) {
        if (asan_poison)
            asan_poison(region_host_row(host, row), host->width);
        else if (!is_on_stack)
            protect(region_row_start(host, row), host->width, PROT_NONE);
    }
}

void guard_lower(const region *host)
{
    for (size_t row = 0; row < region_row_count(host); row++) {
        if (asan_poison)
            asan_unpoison(region_host_row(host, row), host->width);
        else
            protect(region_row_start(host, row), host->width, PROT_READ | PROT_WRITE);
    }
}

bool guard_is_exact(void)
{
    return asan_poison != NULL;
}

bool guard_is_mapped(const region *host)
{
    size_t first = host->start - host->start % page_bytes();
    return msync((void *)first, region_end(host) - first, MS_ASYNC) == 0 || errno != ENOMEM;
}

bool guard_is_dead(const region *host)
{
    return asan_poison && asan_find_poison(region_host_row(host, 0), host->width);
}

void *guard_allocate(size_t bytes, size_t *guarded)
{
    size_t alignment = asan_poison ? WIDEST_TYPE_BYTES : page_bytes();
    *guarded = asan_poison ? bytes : (bytes + alignment - 1) / alignment * alignment;
    void *block = NULL;
    return must_have(posix_memalign(&block, alignment, *guarded) == 0 ? block : NULL);
}
