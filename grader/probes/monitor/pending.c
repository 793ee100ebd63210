// Finds read-not-waited, write-not-waited and use-after-unmap, by watching the host memory of
// unfinished transfers and of maps that were undone.
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "command.h"
#include "sanitizer.h"
#include "settings.h"

// A guard catches the program touching or freeing host memory: with AddressSanitizer if the program
// has it, and otherwise by protecting whole pages.

enum { WIDEST_TYPE_BYTES = 128, STACK_REACH = 8 << 20 };

// Both may be called on any thread, at any time. The first says whether the address was guarded.
static bool on_touch(size_t address);
static void on_free(const region *block);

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

static void guard_start(void)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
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

static void guard_set(const region *host, bool is_raised)
{
    // If a protected array's function returned, the stack would grow into it and no handler could run.
    bool is_on_stack = host->start - (size_t)__builtin_frame_address(0) < STACK_REACH;
    for (size_t row = 0; row < region_row_count(host); row++) {
        if (asan_poison)
            (is_raised ? asan_poison : asan_unpoison)(region_host_row(host, row), host->width);
        else if (!is_raised || !is_on_stack)
            protect(region_row_start(host, row), host->width,
                    is_raised ? PROT_NONE : PROT_READ | PROT_WRITE);
    }
}

// Whether AddressSanitizer knows that the memory's life has ended.
static bool guard_is_dead(const region *host)
{
    return asan_poison && asan_find_poison(region_host_row(host, 0), host->width);
}

// Whether the memory is still mapped. If so it can be read, though it may have a new owner.
static bool guard_is_mapped(const region *host)
{
    size_t first = host->start - host->start % page_bytes();
    return msync((void *)first, region_end(host) - first, MS_ASYNC) == 0 || errno != ENOMEM;
}

bool guard_is_alive(const region *host)
{
    return guard_is_mapped(host) && !guard_is_dead(host);
}

void *guard_allocate(size_t bytes, size_t *guarded)
{
    size_t alignment = asan_poison ? WIDEST_TYPE_BYTES : page_bytes();
    *guarded = asan_poison ? bytes : (bytes + alignment - 1) / alignment * alignment;
    void *block = NULL;
    return pool_must_have(posix_memalign(&block, alignment, *guarded) == 0 ? block : NULL);
}

// Hardware watchpoints on the first and last words of a read's destination. They see a load from
// memory that page protection cannot guard, such as a small array or one on the stack.
// Each watchpoint logs the addresses of the instructions that hit it, so no signal is needed.

// A watchpoint costs several system calls, and a mistake in a loop shows in its first rounds.
enum { MAX_WATCHES = 1000, WIDEST_WORD = 8 };

// All zero when nothing is watched.
typedef struct {
    void *logs[2];
    pid_t process;
} watchpoints;

typedef struct {
    struct perf_event_header header;
    uint64_t instruction;
} hit;

// The widest aligned word that starts or ends at `edge` and has at most `room` bytes.
static size_t word_at(size_t edge, size_t room)
{
    size_t bytes = WIDEST_WORD;
    while (bytes > room || edge % bytes != 0)
        bytes /= 2;
    return bytes;
}

// The mapping keeps the watchpoint alive, so the program never meets the descriptor.
static void *open_log(size_t address, size_t bytes)
{
    struct perf_event_attr wanted = {.type = PERF_TYPE_BREAKPOINT,
                                     .size = sizeof wanted,
                                     .sample_period = 1,
                                     .sample_type = PERF_SAMPLE_IP,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1,
                                     .bp_type = HW_BREAKPOINT_RW,
                                     .bp_addr = address,
                                     .bp_len = bytes};
    int file = (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (file < 0)
        return NULL;
    void *log = mmap(NULL, 2 * page_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return log == MAP_FAILED ? NULL : log;
}

// Only x86 is known to report exactly the accesses that overlap a watched word.
static bool is_precise(void)
{
#ifdef __x86_64__
    return true;
#else
    return false;
#endif
}

// Watches for this thread. It does nothing if the system refuses or has no watchpoint left.
static void watch_start(watchpoints *self, const region *host)
{
    static unsigned started;
    if (!settings.journal || !is_precise() || self->process || started == MAX_WATCHES)
        return;
    started++;
    int saved_errno = errno;
    size_t end = region_end(host);
    size_t first = word_at(host->start, host->width), last = word_at(end, host->width);
    self->process = getpid();
    self->logs[0] = open_log(host->start, first);
    self->logs[1] = end - host->start > first ? open_log(end - last, last) : NULL;
    errno = saved_errno;
}

static const void *module_of(uintptr_t instruction)
{
    Dl_info info;
    return dladdr((void *)instruction, &info) ? info.dli_fbase : NULL;
}

// Nothing is ever taken out of the log, so it fills up and does not wrap round.
static bool has_hit_from(const void *log, const void *module)
{
    const volatile struct perf_event_mmap_page *control = log;
    size_t used = smaller(control->data_head, page_bytes());
    for (size_t at = 0; at + sizeof(hit) <= used;) {
        const hit *next = (const hit *)((const char *)log + page_bytes() + at);
        if (next->header.type == PERF_RECORD_SAMPLE && module_of(next->instruction) == module)
            return true;
        at += next->header.size ? next->header.size : used;
    }
    return false;
}

// Whether the executable or library that made the call has touched the memory. Other code does not
// count: the C library's string functions read past the ends of their own arguments.
static bool watch_end(watchpoints *self, const site *call)
{
    bool is_touched = false;
    // A forked child does not inherit the logs.
    for (size_t i = 0; i < COUNT_OF(self->logs); i++) {
        if (!self->logs[i] || self->process != getpid())
            continue;
        const void *caller = module_of(call->frames[0]);
        is_touched |= caller && has_hit_from(self->logs[i], caller);
        munmap(self->logs[i], 2 * page_bytes());
    }
    *self = (watchpoints){0};
    return is_touched;
}

// The transfers.

enum { MAX_TRANSFERS = 1024 };

typedef struct open_transfer {
    bool is_read;
    bool is_lost; // its memory was freed, and must not be touched again
    bool is_inherited;
    moment moment;
    site site;
    region host, guarded;
    watchpoints watch;
    unsigned char *packed;
    struct open_transfer *next;
} open_transfer;

// The guard's handlers run on any thread, even while another holds the monitor's lock and waits for
// it. So the list has a lock of its own, which is never held during a real call.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static open_transfer *transfers; // oldest first
static atomic_size_t transfer_count;

static void report(const open_transfer *self, const char *what)
{
    report_finding(self->is_read ? ID_READ_NOT_WAITED : ID_WRITE_NOT_WAITED, &self->site,
                   "%s of %zu bytes did not block, and %s before the program had waited for it.",
                   self->site.call, region_bytes(&self->host), what);
}

// The memory of the latest maps that were undone. It stays guarded, so that nothing reuses it.

enum { MAX_RETIRED = 8, MAX_RETIRED_BYTES = 16 << 20 };

static struct {
    region guarded;
    const char *map_call;
} retired[MAX_RETIRED];

void guard_retire(const region *guarded, const char *map_call)
{
    static size_t count;
    if (guarded->width > MAX_RETIRED_BYTES) {
        free(region_host_row(guarded, 0));
        return;
    }
    guard_start();
    pthread_mutex_lock(&lock);
    const size_t oldest = count++ % MAX_RETIRED;
    if (retired[oldest].map_call) {
        guard_set(&retired[oldest].guarded, false);
        free(region_host_row(&retired[oldest].guarded, 0));
    }
    retired[oldest].guarded = *guarded;
    retired[oldest].map_call = map_call;
    guard_set(guarded, true);
    pthread_mutex_unlock(&lock);
}

static bool touches_retired(const region *byte)
{
    for (size_t i = 0; i < MAX_RETIRED; i++) {
        if (!region_overlaps(&retired[i].guarded, byte))
            continue;
        const site touch = site_here(retired[i].map_call);
        report_finding(ID_USE_AFTER_UNMAP, &touch,
                       "The program used the pointer from %s after it had unmapped it.",
                       touch.call);
        return true;
    }
    return false;
}

static bool on_touch(size_t address)
{
    region byte = region_span(address, 1);
    pthread_mutex_lock(&lock);
    bool is_guarded = touches_retired(&byte);
    for (const open_transfer *self = transfers; self; self = self->next) {
        if (self->is_read && region_overlaps(&self->guarded, &byte)) {
            report(self, "its host memory was used");
            is_guarded = true;
        }
    }
    pthread_mutex_unlock(&lock);
    return is_guarded;
}

static void on_free(const region *block)
{
    if (transfer_count == 0)
        return;
    pthread_mutex_lock(&lock);
    for (open_transfer *self = transfers; self; self = self->next) {
        if (!self->is_lost && region_overlaps(&self->host, block)) {
            report(self, "its host memory was freed");
            self->is_lost = true;
        }
    }
    pthread_mutex_unlock(&lock);
}

// A plain loop, since the sanitizer would check a call to memcmp.
static bool is_unchanged(const open_transfer *self)
{
    unsigned difference = 0;
    for (size_t row = 0; row < region_row_count(&self->host); row++) {
        const unsigned char *now = region_host_row(&self->host, row);
        const unsigned char *before = self->packed + row * self->host.width;
        for (size_t i = 0; i < self->host.width; i++)
            difference |= now[i] ^ (self->is_read ? (unsigned)PENDING_POISON : before[i]);
    }
    return difference == 0;
}

static void hide(open_transfer *self)
{
    for (size_t row = 0; row < region_row_count(&self->host); row++)
        memset(region_host_row(&self->host, row), PENDING_POISON, self->host.width);
    guard_set(&self->guarded, true);
    if (!asan_poison) // then only whole pages are guarded

        watch_start(&self->watch, &self->host);
}

// Checks that the program left the memory alone, and if so gives it a read's data.
static void reveal(open_transfer *self)
{
    if (watch_end(&self->watch, &self->site))
        report(self, "its host memory was used");
    if (self->is_lost)
        return;
    bool is_there = guard_is_mapped(&self->host) && (self->is_read || !guard_is_dead(&self->host));
    if (is_there && self->is_read)
        guard_set(&self->guarded, false);
    self->is_lost = !is_there || !is_unchanged(self);
    if (self->is_lost)
        report(self, is_there ? "its host memory was changed"
                              : "its host memory was freed or went out of scope");
    else if (self->is_read)
        region_scatter(&self->host, self->packed);
}

static void end_transfer(open_transfer **slot)
{
    open_transfer *self = *slot;
    assert(self);
    reveal(self);
    *slot = self->next;
    transfer_count--;
    free(self->packed);
    free(self);
}

static void add(const open_transfer *added)
{
    guard_start();
    open_transfer *self = duplicate(added, sizeof *added);
    pthread_mutex_lock(&lock);
    if (transfer_count == MAX_TRANSFERS)
        end_transfer(&transfers);
    if (self->is_read)
        hide(self);
    open_transfer **end = &transfers;
    while (*end)
        end = &(*end)->next;
    *end = self;
    transfer_count++;
    pthread_mutex_unlock(&lock);
}

static void check_order(const open_transfer *earlier, const command *later)
{
    if (later && !earlier->is_lost && !order_is_before(earlier->moment, &later->past))
        report_finding(ID_MISSING_DEPENDENCY, &later->base.site,
                       "%s uses host memory that an earlier %s %s, and nothing makes it wait for "
                       "that command.",
                       later->base.site.call, earlier->site.call,
                       earlier->is_read ? "fills" : "sends");
}

static bool is_read_into(const open_transfer *self, const region *host)
{
    return self->is_read && !self->is_lost && region_overlaps(&self->host, host);
}

unsigned char *pending_take(const command *taker, const region *host)
{
    unsigned char *packed = allocate(region_bytes(host));
    pthread_mutex_lock(&lock);
    for (open_transfer *self = transfers; self; self = self->next) {
        if (is_read_into(self, host)) {
            check_order(self, taker);
            reveal(self);
        }
    }
    region_gather(host, packed);
    for (open_transfer *self = transfers; self; self = self->next)
        if (is_read_into(self, host))
            hide(self);
    pthread_mutex_unlock(&lock);
    return packed;
}

void pending_add_write(const command *writer, const region *host, unsigned char *packed)
{
    if (writer->asked.is_blocking || region_bytes(host) == 0)
        free(packed);
    else
        add(&(open_transfer){
            .moment = writer->moment, .site = writer->base.site, .host = *host, .packed = packed});
}

void pending_add_read(const command *reader, const region *host, const region *guarded,
                      unsigned char *packed)
{
    pending_settle(reader, host);
    if (reader->asked.is_blocking || region_bytes(host) == 0) {
        region_scatter(host, packed);
        free(packed);
        return;
    }
    add(&(open_transfer){.is_read = true,
                         .moment = reader->moment,
                         .site = reader->base.site,
                         .host = *host,
                         .guarded = *guarded,
                         .packed = packed});
}

// A write whose source is still hidden by some read cannot be compared with it.
static bool meets_hidden_read(const open_transfer *write)
{
    for (const open_transfer *self = transfers; self; self = self->next)
        if (is_read_into(self, &write->host))
            return true;
    return false;
}

void pending_settle(const command *replacer, const region *host)
{
    pthread_mutex_lock(&lock);
    for (open_transfer **slot = &transfers; *slot;) {
        open_transfer *self = *slot;
        if (!region_overlaps(&self->host, host)) {
            slot = &self->next;
            continue;
        }
        check_order(self, replacer);
        self->is_lost |= !self->is_read && meets_hidden_read(self);
        end_transfer(slot);
    }
    pthread_mutex_unlock(&lock);
}

void pending_use_now(const region *host)
{
    pthread_mutex_lock(&lock);
    for (open_transfer **slot = &transfers; *slot;) {
        if (is_read_into(*slot, host)) {
            report(*slot, "its host memory was given to a new buffer");
            end_transfer(slot);
        } else {
            slot = &(*slot)->next;
        }
    }
    pthread_mutex_unlock(&lock);
}

void pending_deliver(void)
{
    pthread_mutex_lock(&lock);
    for (open_transfer **slot = &transfers; *slot;) {
        open_transfer *self = *slot;
        if (!order_is_known(self->moment)) {
            slot = &self->next;
            continue;
        }
        self->is_lost |= !self->is_read && meets_hidden_read(self);
        end_transfer(slot);
    }
    pthread_mutex_unlock(&lock);
}

void pending_disown_all(void)
{
    for (open_transfer *self = transfers; self; self = self->next)
        self->is_inherited = true;
}

void pending_report_at_exit(void)
{
    for (const open_transfer *self = transfers; self; self = self->next)
        if (self->is_read && !self->is_inherited)
            report_finding(ID_READ_NOT_WAITED, &self->site,
                           "%s of %zu bytes did not block, and the program never waited for it.",
                           self->site.call, region_bytes(&self->host));
}
