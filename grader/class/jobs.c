// Each job is a fork that leaves its record, or why it has none, in a file.
#include "class/jobs.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid; // 0 while the slot is free
    size_t index;
} slot;

typedef struct {
    const job_list *jobs;
    const char *folder; // where children leave what they have to say
    slot *slots;
    unsigned running;
    bool stopped;
} workers;

unsigned jobs_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static const char *output_path(pool *p, const workers *c, size_t index, const char *kind)
{
    return text_format(p, "%s/%zu.%s", c->folder, index, kind);
}

// A worker's end is no ending of the program, so it runs no exit handlers and flushes nothing.
_Noreturn static void work(const workers *c, size_t index, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    pool *p = pool_new();
    fault f = {0};
    const result *r = c->jobs->grade(p, index, c->jobs->context, &f);
    bool told =
        r && file_write(output_path(p, c, index, "json"), bytes_of(result_to_json(p, r)), &f);
    if (!told)
        file_write(output_path(p, c, index, "txt"), bytes_of(f.message), &f);
    _exit(told ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void hand_over(workers *c, size_t index, const result *r, const char *problem)
{
    if (!c->jobs->take(index, r, problem, c->jobs->context))
        c->stopped = true;
}

static void start(workers *c, size_t index)
{
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0)
        work(c, index, parent);
    if (pid < 0) {
        hand_over(c, index, NULL, "cannot start a process");
        return;
    }
    slot *s = c->slots;
    while (s->pid != 0)
        s++;
    *s = (slot){pid, index};
    c->running++;
}

static void collect(workers *c, size_t index, int status)
{
    LOCAL_POOL(p);
    fault f = {0};
    const char *record = output_path(p, c, index, "json");
    const char *complaint = output_path(p, c, index, "txt");
    const result *r = status == 0 ? result_load(p, record, &f) : NULL;
    const char *problem = f.message;
    if (WIFSIGNALED(status))
        problem =
            text_format(p, "the grader was ended by a signal (%s)", strsignal(WTERMSIG(status)));
    else if (status != 0)
        problem = file_read_text(p, complaint, MIB, &f);
    hand_over(c, index, r, r ? NULL : problem ? problem : "the grader failed");
    remove(record);
    remove(complaint);
}

static void wait_for_one(workers *c)
{
    int status = 0;
    pid_t pid = wait(&status);
    if (pid < 0 && errno == ECHILD)
        abort();
    for (unsigned i = 0; pid > 0 && i < c->jobs->parallel; i++) {
        if (c->slots[i].pid == pid) {
            c->slots[i].pid = 0;
            c->running--;
            collect(c, c->slots[i].index, status);
        }
    }
}

bool jobs_run(const machine *w, const job_list *jobs)
{
    LOCAL_POOL(p);
    fault f = {0};
    workers c = {.jobs = jobs,
                 .folder = scratch_new_folder(p, &w->scratch, &f),
                 .slots = pool_alloc(p, jobs->parallel * sizeof(slot))};
    for (size_t next = 0; c.running > 0 || (next < jobs->count && !c.stopped);) {
        if (!c.folder)
            hand_over(&c, next++, NULL, f.message);
        else if (next < jobs->count && !c.stopped && c.running < jobs->parallel)
            start(&c, next++);
        else
            wait_for_one(&c);
    }
    if (c.folder)
        folder_remove(c.folder);
    return !c.stopped;
}
