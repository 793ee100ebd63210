// Finds leaked-memory, and what the program's static variables still hold at its end.
//
// LeakSanitizer needs ptrace, blames the program for PoCL's leaks, and trusts stale words on the
// stack. So the monitor follows the blocks that the executable's own code allocates, through
// AddressSanitizer's hooks, and searches from the executable's variables alone.
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <unwind.h>

#include "monitor.h"
#include "sanitizer.h"
#include "settings.h"

// Each block costs a walk of the stack. A program that allocates more is not judged.
enum { MOST_BLOCKS = 20000 };

typedef struct heap_block {
    uintptr_t start, end;
    site site;
    bool is_settled; // freed, reached from a variable, or reported
    struct heap_block *next_to_search;
} heap_block;

typedef struct {
    uintptr_t start, end;
} address_range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static heap_block blocks[MOST_BLOCKS]; // oldest first
static size_t block_count;
static void *living; // a tree of those not freed, by address
static address_range program_code, sanitizer_code;

static _Thread_local bool is_watched; // the other threads are the driver's
static _Thread_local bool holds_lock; // the tree allocates too

static void heap_lock(void)
{
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

static void heap_unlock(void)
{
    holds_lock = false;
    pthread_mutex_unlock(&lock);
}

static bool is_within(address_range range, uintptr_t address)
{
    return range.start <= address && address < range.end;
}

static int compare_places(const void *a, const void *b)
{
    const heap_block *x = a, *y = b;
    return x->end <= y->start ? -1 : y->end <= x->start;
}

static heap_block *block_around(uintptr_t address)
{
    const heap_block byte = {.start = address, .end = address + 1};
    heap_block *const *found = (heap_block *const *)tfind(&byte, &living, compare_places);
    return found ? *found : NULL;
}

// ---- Following the blocks ----

typedef struct {
    bool has_met_sanitizer;
    size_t count;
    site site;
} stack_walk;

// Takes the frames that called the allocator, for as long as they are the executable's.
static _Unwind_Reason_Code add_own_frame(struct _Unwind_Context *context, void *data)
{
    stack_walk *walk = data;
    const uintptr_t address = _Unwind_GetIP(context) - 1;
    const bool is_sanitizer = is_within(sanitizer_code, address);
    walk->has_met_sanitizer |= is_sanitizer;
    if (is_sanitizer || !walk->has_met_sanitizer)
        return _URC_NO_REASON;
    if (!is_within(program_code, address))
        return _URC_END_OF_STACK;
    walk->site.frames[walk->count++] = address;
    return walk->count == SITE_FRAMES ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void after_malloc(const volatile void *start, size_t bytes)
{
    // The sanitizer gives malloc(0) one byte, and nothing is lost with that.
    if (!is_watched || holds_lock || call_is_inside() || bytes <= 1 || block_count == MOST_BLOCKS)
        return;
    heap_lock();
    stack_walk walk = {0};
    _Unwind_Backtrace(add_own_frame, &walk);
    if (walk.count > 0) {
        heap_block *added = &blocks[block_count++];
        *added = (heap_block){
            .start = (uintptr_t)start, .end = (uintptr_t)start + bytes, .site = walk.site};
        pool_must_have(tsearch(added, &living, compare_places));
    }
    heap_unlock();
}

static void before_free(const volatile void *start)
{
    if (holds_lock)
        return;
    heap_lock();
    heap_block *freed = block_around((uintptr_t)start);
    if (freed) {
        tdelete(freed, &living, compare_places);
        freed->is_settled = true;
    }
    heap_unlock();
}

static address_range range_of(const struct dl_phdr_info *module, size_t segment)
{
    const uintptr_t start = module->dlpi_addr + module->dlpi_phdr[segment].p_vaddr;
    return (address_range){start, start + module->dlpi_phdr[segment].p_memsz};
}

// The executable comes first.
static int find_code(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        if (module->dlpi_phdr[i].p_type != PT_LOAD || !(module->dlpi_phdr[i].p_flags & PF_X))
            continue;
        if (!program_code.end)
            program_code = range_of(module, i);
        if (is_within(range_of(module, i), (uintptr_t)asan_add_hooks))
            sanitizer_code = range_of(module, i);
    }
    return 0;
}

static void watch_child(void)
{
    static bool has_hooks;
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    living = NULL;
    block_count = 0;
    is_watched = true;
    if (!has_hooks)
        asan_add_hooks(after_malloc, before_free);
    has_hooks = true;
}

// Each run is a child of its batch, and does not answer for what that allocated.
__attribute__((constructor)) static void watch_children(void)
{
    if (!asan_add_hooks)
        return;
    dl_iterate_phdr(find_code, NULL);
    pthread_atfork(NULL, NULL, watch_child);
}

// ---- Searching ----

typedef struct {
    void (*visit)(const void *value);
    heap_block *to_search;
    bool has_found_block;
} heap_search;

static void search_range(heap_search *self, address_range range)
{
    const size_t word = sizeof(uintptr_t);
    for (uintptr_t at = (range.start + word - 1) / word * word; at + word <= range.end;
         at += word) {
        const uintptr_t value = *(const uintptr_t *)at;
        if (value == 0)
            continue;
        self->visit((const void *)value);
        heap_block *reached = block_around(value);
        if (!reached || reached->is_settled)
            continue;
        reached->is_settled = self->has_found_block = true;
        reached->next_to_search = self->to_search;
        self->to_search = reached;
    }
}

static int search_variables(struct dl_phdr_info *executable, size_t size, void *search)
{
    (void)size;
    for (size_t i = 0; i < executable->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &executable->dlpi_phdr[i];
        const uintptr_t of_thread = (uintptr_t)executable->dlpi_tls_data;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            search_range(search, range_of(executable, i));
        else if (segment->p_type == PT_TLS && of_thread)
            search_range(search, (address_range){of_thread, of_thread + segment->p_memsz});
    }
    return 1; // the libraries follow
}

// Reports the block with all the later ones from its site.
static void report_lost(heap_block *first)
{
    size_t count = 0, bytes = 0;
    for (heap_block *lost = first; lost < blocks + block_count; lost++) {
        if (lost->is_settled || !site_equals(&lost->site, &first->site))
            continue;
        lost->is_settled = true;
        count++;
        bytes += lost->end - lost->start;
    }
    if (count == 1)
        report_finding(ID_LEAKED_MEMORY, &first->site,
                       "A block of %zu bytes was allocated here and never freed.", bytes);
    else
        report_finding(ID_LEAKED_MEMORY, &first->site,
                       "%zu blocks, of %zu bytes in all, were allocated here and never freed.",
                       count, bytes);
}

bool heap_report_at_exit(void (*visit)(const void *value))
{
    heap_search search = {.visit = visit};
    heap_lock();
    dl_iterate_phdr(search_variables, &search);
    while (search.to_search) {
        const heap_block *next = search.to_search;
        search.to_search = next->next_to_search;
        search_range(&search, (address_range){next->start, next->end});
    }
    // A whole program may leave its memory to the system, so `clkit inspect` does not mind.
    for (size_t i = 0; !settings.journal && block_count < MOST_BLOCKS && i < block_count; i++)
        if (!blocks[i].is_settled)
            report_lost(&blocks[i]);
    heap_unlock();
    return search.has_found_block;
}
