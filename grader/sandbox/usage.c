// What the command's processes use at this moment, read from /proc.
#include "sandbox/job.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Fields of /proc/PID/stat, numbered as in proc(5).
enum { STATE = 3, FIRST_TIME = 14, LAST_TIME = 17, THREADS = 20, RESIDENT_PAGES = 24 };

enum { OPEN_FOLDER = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

typedef struct {
    bool zombie;
    size_t fields[RESIDENT_PAGES + 1];
} process_status;

typedef struct {
    bool share_pages; // count a shared page in parts, which is exact but slow
    session_usage usage;
} tally;

static bool read_status(int process, process_status *status)
{
    char text[1024];
    // The process chooses its name, so the fields start after the last parenthesis.
    char *next = read_small_file(process, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    if (!next || strlen(next) < strlen(") S"))
        return false;
    status->zombie = next[2] == 'Z';
    next += strlen(") S");
    for (int field = STATE + 1; field <= RESIDENT_PAGES; field++)
        status->fields[field] = strtoull(next, &next, 10);
    return true;
}

static size_t proportional_bytes(int thread, size_t otherwise)
{
    char text[1024];
    const char *line =
        read_small_file(thread, "smaps_rollup", text, sizeof text) ? strstr(text, "\nPss:") : NULL;
    return line ? strtoull(line + strlen("\nPss:"), NULL, 10) * 1024 : otherwise;
}

static size_t unnamed_bytes(int thread)
{
    size_t total = 0;
    listing descriptors = {.fd = openat(thread, "fd", OPEN_FOLDER)};
    if (descriptors.fd < 0)
        return 0;
    for (const char *name; (name = listing_next(&descriptors));) {
        struct stat file;
        if (fstatat(descriptors.fd, name, &file, 0) == 0 && S_ISREG(file.st_mode) &&
            file.st_nlink == 0)
            total += (size_t)file.st_blocks * 512;
    }
    close(descriptors.fd);
    return total;
}

static void add_holdings(tally *total, int thread, const process_status *status)
{
    const size_t resident = status->fields[RESIDENT_PAGES] * (size_t)getpagesize();
    if (resident > total->usage.largest_process_bytes)
        total->usage.largest_process_bytes = resident;
    total->usage.memory_bytes +=
        total->share_pages ? proportional_bytes(thread, resident) : resident;
    total->usage.unnamed_bytes += unnamed_bytes(thread);
}

// A process whose first thread has ended shows its memory and files only under another thread.
static void add_living_thread(tally *total, int process)
{
    listing threads = {.fd = openat(process, "task", OPEN_FOLDER)};
    bool found = false;
    for (const char *name; !found && (name = listing_next(&threads));) {
        const int thread = openat(threads.fd, name, OPEN_FOLDER);
        process_status status;
        found = read_status(thread, &status) && !status.zombie;
        if (found)
            add_holdings(total, thread, &status);
        close(thread);
    }
    close(threads.fd);
}

static void add_process(tally *total, int process)
{
    process_status status;
    if (!read_status(process, &status))
        return;
    total->usage.threads += (unsigned)status.fields[THREADS];
    for (int field = FIRST_TIME; field <= LAST_TIME; field++)
        total->usage.cpu_seconds += (double)status.fields[field] / (double)sysconf(_SC_CLK_TCK);
    if (status.zombie)
        add_living_thread(total, process);
    else
        add_holdings(total, process, &status);
}

static tally add_session(pid_t session, bool share_pages)
{
    tally total = {.share_pages = share_pages};
    listing processes = {.fd = open("/proc", OPEN_FOLDER)};
    for (const char *name; (name = listing_next(&processes));) {
        const pid_t id = (pid_t)strtol(name, NULL, 10);
        if (id <= 0 || getsid(id) != session)
            continue;
        const int process = openat(processes.fd, name, OPEN_FOLDER);
        add_process(&total, process);
        close(process);
    }
    close(processes.fd);
    return total;
}

session_usage usage_measure(const sandbox_job *job, pid_t session)
{
    if (job->user != 0)
        identity_look_as(job->user);
    tally total = add_session(session, false);
    // Forked processes share most pages, so the quick sum alone must not end the command.
    if (total.usage.memory_bytes > job->limits.memory_bytes &&
        total.usage.threads <= job->limits.processes)
        total = add_session(session, true);
    if (job->user != 0)
        identity_look_as(0);
    return total.usage;
}
