// Succeeds if this machine gives a process hardware watchpoints.
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
    static uint64_t word;
    struct perf_event_attr wanted = {.type = PERF_TYPE_BREAKPOINT,
                                     .size = sizeof wanted,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1,
                                     .bp_type = HW_BREAKPOINT_RW,
                                     .bp_addr = (uintptr_t)&word,
                                     .bp_len = sizeof word};
    return syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0) < 0;
}
