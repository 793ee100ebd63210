// Each watchpoint logs the addresses of the instructions that hit it, so no signal is needed.
#include "watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "settings.h"

// A watchpoint costs several system calls, and a mistake in a loop shows in its first rounds.
enum { MAX_WATCHES = 1000, WIDEST_WORD = 8 };

typedef struct {
    struct perf_event_header header;
    uint64_t instruction;
} hit;

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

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

void watch_start(watch *self, const region *host)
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

bool watch_end(watch *self, const site *call)
{
    bool is_touched = false;
    // A forked child does not inherit the logs.
    for (size_t i = 0; i < COUNT(self->logs); i++) {
        if (!self->logs[i] || self->process != getpid())
            continue;
        const void *caller = module_of(call->frames[0]);
        is_touched |= caller && has_hit_from(self->logs[i], caller);
        munmap(self->logs[i], 2 * page_bytes());
    }
    *self = (watch){0};
    return is_touched;
}
