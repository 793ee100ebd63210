// The grader's side of the sandbox: prepares a job, forks its supervisor and reads the report.
//
// Theory of operation
//
//     grader --- supervisor -+- command --- whatever it starts
//                            `- init (only with namespaces)
//
// The supervisor is trusted and unconfined. It collects the output, measures the command every few
// milliseconds, and kills it at a limit or when the grader is gone. It has a session of its own,
// so Ctrl-C does not stop it from cleaning up.
//
// The command confines itself between fork and exec, in layers:
//
//   - A new session, which seccomp forbids it to leave. So the session id finds all its processes,
//     and one kill() ends them together, however fast they fork.
//   - Resource limits, as a backstop between two measurements.
//   - Namespaces for process ids, mounts, the network and IPC, where the system allows them.
//   - As root, a user id that no other process has.
//   - Landlock, where the kernel has it, for which files it may read and write. Elsewhere the
//     supervisor opens files for it, by the same rules: see broker.c.
//   - A seccomp list of allowed system calls. It closes what Landlock leaves open: sockets,
//     changes to files' attributes, and calls that act on other processes.
//
// The first, second and last are always there. Namespaces, the user id and a recent Landlock each
// keep signals inside; with none of them, questions.c does.
//
// CLKIT_SANDBOX_WITHOUT switches layers off, to test what other machines would do. It is a list
// with commas of `namespaces`, `landlock`, `broker`, `user` and `landlock-abi=N`.
#include "sandbox/job.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_OUTPUT_BYTES = 256 << 20 };

// The child starts with all signals blocked, so that none of the grader's handlers runs in it.
static pid_t fork_quietly(void)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const pid_t child = fork();
    if (child != 0)
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return child;
}

static int wait_for(pid_t child)
{
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static bool works_in_child(bool (*attempt)(const sandbox_job *), const sandbox_job *job)
{
    const pid_t child = fork_quietly();
    if (child == 0)
        _exit(attempt(job) ? 0 : 1);
    return child > 0 && wait_for(child) == 0;
}

static bool broker_works(void)
{
    static atomic_int known = -1;
    const sandbox_job trial = {.broker = true};
    if (known < 0)
        known = works_in_child(questions_reach_broker, &trial);
    return known;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

static bool switch_off(sandbox_job *job, const char *word, size_t length)
{
    static const char abi_prefix[] = "landlock-abi=";
    if (is_word(word, length, "namespaces")) {
        job->namespaces = false;
    } else if (is_word(word, length, "landlock")) {
        job->landlock_abi = 0;
    } else if (is_word(word, length, "broker")) {
        job->broker = false;
    } else if (is_word(word, length, "user")) {
        job->may_change_user = false;
    } else if (strncmp(word, abi_prefix, strlen(abi_prefix)) == 0) {
        const char *digits = word + strlen(abi_prefix);
        char *end;
        const long abi = strtol(digits, &end, 10);
        if (end == digits || end != word + length || abi < 0)
            return false;
        if (abi < job->landlock_abi)
            job->landlock_abi = (int)abi;
    } else {
        return length == 0;
    }
    return true;
}

// Returns false if CLKIT_SANDBOX_WITHOUT holds an unknown word.
static bool choose_layers(sandbox_job *job)
{
    job->landlock_abi = landlock_abi();
    job->may_change_user = geteuid() == 0;
    job->namespaces = true;
    job->broker = true;
    bool understood = true;
    for (const char *word = getenv("CLKIT_SANDBOX_WITHOUT"); word && *word;) {
        const size_t length = strcspn(word, ",");
        understood = switch_off(job, word, length) && understood;
        word += length + (word[length] == ',');
    }
    job->broker = job->broker && job->landlock_abi == 0 && broker_works();
    const bool judges_by_names = job->broker || job->landlock_abi == 1;
    job->namespaces =
        job->namespaces && namespaces_available() && (!judges_by_names || namespaces_keep_names());
    return understood;
}

static sandbox_limits without_zeros(sandbox_limits limits)
{
    const size_t any_size = SIZE_MAX / 4;
    const unsigned any_count = INT_MAX / 4;
    const bool output_fits = limits.output_bytes && limits.output_bytes < MAX_OUTPUT_BYTES;
    return (sandbox_limits){
        .cpu_seconds = limits.cpu_seconds ? limits.cpu_seconds : any_count,
        .wall_seconds = limits.wall_seconds ? limits.wall_seconds : any_count,
        .memory_bytes = limits.memory_bytes ? limits.memory_bytes : any_size,
        .processes = limits.processes ? limits.processes : any_count,
        .file_bytes = limits.file_bytes ? limits.file_bytes : any_size,
        .disk_bytes = limits.disk_bytes ? limits.disk_bytes : any_size,
        .output_bytes = output_fits ? limits.output_bytes : MAX_OUTPUT_BYTES,
    };
}

static void free_strings(char **strings)
{
    for (size_t i = 0; strings && strings[i]; i++)
        free(strings[i]);
    free((void *)strings);
}

// Appends NAME=value unless NAME is set. The list has room.
static bool add_default(char **environment, const char *name_equals, const char *value)
{
    for (; *environment; environment++)
        if (strncmp(*environment, name_equals, strlen(name_equals)) == 0)
            return true;
    if (asprintf(environment, "%s%s", name_equals, value) >= 0)
        return true;
    *environment = NULL;
    return false;
}

static bool build_environment(sandbox_job *job, const char *const *given)
{
    const char *const defaults[][2] = {{"PATH=", SANDBOX_PATH},
                                       {"HOME=", job->folder},
                                       {"TMPDIR=", job->folder},
                                       {"LC_ALL=", "C"}};
    const size_t count = count_strings(given);
    job->environment = (char **)calloc(count + COUNT_OF(defaults) + 1, sizeof(char *));
    bool built = job->environment != NULL;
    for (size_t i = 0; built && i < count; i++) {
        job->environment[i] = strdup(given[i]);
        built = job->environment[i] != NULL;
    }
    for (size_t i = 0; built && i < COUNT_OF(defaults); i++)
        built = add_default(job->environment, defaults[i][0], defaults[i][1]);
    return built;
}

static bool fail(sandbox_job *job, const char *action, const char *subject)
{
    report_fault(job->report, action, subject);
    return false;
}

static bool resolve_paths(sandbox_job *job, const sandbox_request *request)
{
    job->folder = realpath(request->folder, NULL);
    if (!job->folder)
        return fail(job, "find the folder", request->folder);
    const size_t count = count_strings(request->readable);
    job->readable = (char **)calloc(count + 1, sizeof(char *));
    if (!job->readable)
        return fail(job, "list", "the readable paths");
    for (size_t i = 0; i < count; i++) {
        job->readable[i] = realpath(request->readable[i], NULL);
        if (!job->readable[i])
            return fail(job, "find", request->readable[i]);
    }
    return true;
}

static bool prepare(sandbox_job *job, const sandbox_request *request)
{
    const bool understood = choose_layers(job);
    errno = 0;
    if (!understood)
        return fail(job, "understand CLKIT_SANDBOX_WITHOUT:",
                    "its words are namespaces, landlock, broker, user and landlock-abi=N");
    if (!request->argv || !request->argv[0] || !request->folder)
        return fail(job, "run", "a request that lacks a command or a folder");
    if (!resolve_paths(job, request))
        return false;
    if (!build_environment(job, request->environment))
        return fail(job, "build", "the environment");
    job->filter = filter_prepare(job->allow_gpu);
    return job->filter || fail(job, "build", "the seccomp filter");
}

static void supervise(sandbox_job *job)
{
    const pid_t supervisor = fork_quietly();
    if (supervisor == 0)
        supervisor_run(job);
    if (supervisor < 0) {
        fail(job, "start", "the sandbox's supervisor");
        return;
    }
    wait_for(supervisor);
    errno = 0;
    if (!job->report->finished)
        fail(job, "finish:", "the sandbox's supervisor was killed");
}

static sandbox_outcome out_of_memory(void)
{
    return (sandbox_outcome){
        .ending = SANDBOX_FAULT, .output = calloc(1, 1), .fault = "no memory for the output"};
}

static sandbox_outcome read_report(const job_report *report)
{
    sandbox_outcome outcome = report->outcome;
    outcome.output = calloc(outcome.output_size + 1, 1);
    if (!outcome.output)
        return out_of_memory();
    memcpy(outcome.output, report->output, outcome.output_size);
    if (outcome.ending == SANDBOX_FAULT && report->fault_errno != 0) {
        char text[128];
        const size_t used = strlen(outcome.fault);
        snprintf(outcome.fault + used, sizeof outcome.fault - used, ": %s",
                 strerror_r(report->fault_errno, text, sizeof text));
    }
    return outcome;
}

sandbox_outcome sandbox_run(const sandbox_request *request)
{
    sandbox_job job = {.entry = request->entry,
                       .argv = request->argv,
                       .allow_gpu = request->allow_gpu,
                       .limits = without_zeros(request->limits),
                       .grader = getpid()};
    // One byte more than the limit shows that the limit was passed.
    job.report_size = sizeof(job_report) + job.limits.output_bytes + 1;
    job.report = mmap(NULL, job.report_size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (job.report == MAP_FAILED)
        return out_of_memory();
    if (prepare(&job, request))
        supervise(&job);
    const sandbox_outcome outcome = read_report(job.report);
    munmap(job.report, job.report_size);
    free_strings(job.environment);
    free_strings(job.readable);
    free(job.folder);
    return outcome;
}

static bool try_seccomp(const sandbox_job *job)
{
    return job->filter && filter_install(job->filter);
}

static bool try_own_user(const sandbox_job *job)
{
    const uid_t user = job->may_change_user ? identity_pick() : 0;
    return user != 0 && identity_assume(user, false);
}

sandbox_protections sandbox_probe(void)
{
    sandbox_job job = {.filter = filter_prepare(false)};
    choose_layers(&job);
    return (sandbox_protections){.landlock_abi = job.landlock_abi,
                                 .broker = job.broker,
                                 .seccomp = works_in_child(try_seccomp, &job),
                                 .own_user = works_in_child(try_own_user, &job),
                                 .namespaces = job.namespaces};
}

bool sandbox_is_strong(sandbox_protections has)
{
    return has.seccomp && (has.landlock_abi > 0 || has.broker);
}
