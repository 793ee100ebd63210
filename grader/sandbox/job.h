// What the sandbox's files share. Nothing outside this folder includes it.
//
// The grader may have threads, so code that runs after fork() must not allocate or take a lock.
// Everything declared here keeps to that, except filter_prepare() and the questions about
// namespaces.
#ifndef SANDBOX_JOB_H
#define SANDBOX_JOB_H

#include "sandbox/sandbox.h"

#include <dirent.h>
#include <limits.h>
#include <linux/filter.h>
#include <stdint.h>
#include <sys/types.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Memory shared with the grader. The command loses it before it starts, so it cannot forge a verdict.
typedef struct {
    sandbox_outcome outcome;
    int fault_errno;
    bool finished;
    char output[];
} job_report;

typedef struct {
    struct sock_fprog allowed; // the system calls that exist for the command
    struct sock_fprog refused; // the arguments that some of those may not have
} call_filter;

typedef struct {
    sandbox_entry *entry;
    const char *const *argv;
    char **environment;
    char *folder;    // absolute
    char **readable; // absolute, ends with NULL
    bool allow_gpu;
    sandbox_limits limits; // none is 0
    const call_filter *filter;
    int landlock_abi;
    bool broker; // stands in for Landlock
    bool may_change_user;
    bool namespaces;
    pid_t grader;
    uid_t user; // the command's own user and group id, or 0; the supervisor picks it
    job_report *report;
    size_t report_size;
} sandbox_job;

// supervisor.c
_Noreturn void supervisor_run(sandbox_job *job);

// command.c: confines this process and executes the command. `channel` closes at exec.
_Noreturn void command_start(const sandbox_job *job, int output, int channel);

// landlock.c
int landlock_abi(void);
bool landlock_scopes_signals(int abi);
bool landlock_confine(const sandbox_job *job, bool privileged);

// filter.c
const call_filter *filter_prepare(bool allow_gpu);
bool filter_install(const call_filter *filter);

// questions.c
bool questions_install(const sandbox_job *job, int channel);
int questions_receive_listener(int channel);
void questions_answer(const sandbox_job *job, int listener);
bool questions_reach_broker(const sandbox_job *job);

// broker.c
struct seccomp_notif;
enum { BROKER_MOST_CALLS = 16 };
size_t broker_calls(const sandbox_job *job, int calls[static BROKER_MOST_CALLS]);
bool broker_answer(const sandbox_job *job, int listener, const struct seccomp_notif *question);

// permits.c
bool permits_prepare(const sandbox_job *job, int own_folder, int output);
uint64_t permits_for(int handle, pid_t thread);

// place.c
typedef struct {
    char path[PATH_MAX + 64];
} place;

bool place_read_text(pid_t thread, uint64_t address, char text[static PATH_MAX]);
bool place_read(pid_t thread, int folder, uint64_t address, place *found);
int place_open_parent(place *p, const char **name);
place place_of_handle(int handle);

// identity.c
uid_t identity_pick(void);
bool identity_assume(uid_t user, bool allow_gpu);
void identity_look_as(uid_t user);
void identity_act_as_command(const sandbox_job *job);
void identity_act_as_supervisor(const sandbox_job *job);
bool identity_drop_capabilities(bool keep_file_access);

// namespaces.c
bool namespaces_available(void);
bool namespaces_keep_names(void);
pid_t namespaces_start(void);
void namespaces_isolate(void);
bool namespaces_count_processes(void);

// folder.c
typedef struct {
    size_t bytes;
    unsigned full_files; // those that grew until the kernel stopped them
    bool too_deep;
} folder_usage;

folder_usage folder_measure(int folder, size_t file_bytes);
bool folder_lend(int folder, uid_t user);
void folder_take_back(int folder, uid_t user, uid_t owner, gid_t group);

// usage.c
typedef struct {
    unsigned threads;
    size_t memory_bytes;
    size_t largest_process_bytes;
    size_t unnamed_bytes; // in files that are open but have no name
    double cpu_seconds;
} session_usage;

session_usage usage_measure(const sandbox_job *job, pid_t session);

// system.c
typedef struct {
    int fd;
    size_t next, size;
    _Alignas(struct dirent64) char buffer[2048];
} listing;

const char *listing_next(listing *list);
bool read_small_file(int folder, const char *path, char *text, size_t capacity);
bool write_small_file(const char *path, const char *text);
void close_descriptors_from(int first);
size_t count_strings(const char *const *strings);
bool descriptor_send(int channel, int descriptor);
bool descriptor_receive(int channel, int *descriptor);
void report_fault(job_report *report, const char *action, const char *subject);

#endif
