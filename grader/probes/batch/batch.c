// Forks a child for each run of a plan, and records how it ended.
//
// A sandbox may refuse kill(), so each child carries its own limits: RLIMIT_CPU and an alarm. The
// parent tries kill() only on a child that has outlived its alarm.
#include "probes/batch/batch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/event.h"

enum { BAD_PLAN = 2, MACHINE_FAULT = 3, MOST_SECONDS = 86400, GRACE_SECONDS = 1 };

typedef struct {
    char *name;
    char *folder;
    bool hung;
} planned_run;

typedef struct {
    planned_run *runs;
    size_t count;
} run_plan;

typedef struct {
    int status;
    bool overdue;
    double cpu_seconds;
} child_end;

bool clkit_batch_parse_seconds(const char *text, unsigned *seconds)
{
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    if (*end != '\0' || value < 1 || value > MOST_SECONDS)
        return false;
    *seconds = (unsigned)value;
    return true;
}

static int fail(const char *what, const char *where)
{
    fprintf(stderr, "batch: cannot %s %s: %s\n", what, where, strerror(errno));
    return MACHINE_FAULT;
}

// The folder is the rest of the line, so it may hold spaces.
static int add_run(run_plan *plan, const char *line)
{
    const char *space = strchr(line, ' ');
    if (space == NULL || space == line || space[1] == '\0') {
        fprintf(stderr, "batch: plan.txt has the line \"%s\", which is not NAME FOLDER\n", line);
        return BAD_PLAN;
    }
    planned_run *runs = realloc(plan->runs, (plan->count + 1) * sizeof *runs);
    if (runs == NULL)
        return fail("hold", "plan.txt");
    plan->runs = runs;
    char *name = strdup(line);
    if (name == NULL)
        return fail("hold", "plan.txt");
    name[space - line] = '\0';
    runs[plan->count++] = (planned_run){.name = name, .folder = name + (space - line) + 1};
    return 0;
}

// The file is closed before the first fork, since a child's exit() would move its position.
static int read_plan(run_plan *plan)
{
    FILE *file = fopen("plan.txt", "r");
    if (file == NULL) {
        fail("open", "plan.txt");
        return BAD_PLAN;
    }
    char line[PATH_MAX];
    int status = 0;
    while (status == 0 && fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "\r\n")] = '\0';
        if (*line != '\0')
            status = add_run(plan, line);
    }
    fclose(file);
    return status;
}

static bool join_path(char path[PATH_MAX], const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

// Whatever an earlier run left under this name is removed first: it could be a link or a pipe.
static int create_file(const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (!join_path(path, folder, name))
        return -1;
    remove(path);
    return open(path, O_WRONLY | O_CREAT | O_EXCL, 0644);
}

static bool redirect(int stream, const char *folder, const char *name)
{
    const int file = create_file(folder, name);
    return file >= 0 && dup2(file, stream) >= 0 && (file == stream || close(file) == 0);
}

// The path is absolute, so that it still holds in a program that changes its directory.
static bool export_path(const char *variable, const char *folder, const char *name)
{
    char absolute[PATH_MAX];
    char path[PATH_MAX];
    return join_path(path, realpath(folder, absolute) != NULL ? absolute : folder, name) &&
           setenv(variable, path, 1) == 0;
}

static bool limit_time(const clkit_batch *batch)
{
    // A warm OpenCL compiler has put in handlers of its own.
    signal(SIGALRM, SIG_DFL);
    signal(SIGXCPU, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    alarm(batch->wall_seconds);

    struct rlimit limit;
    if (getrlimit(RLIMIT_CPU, &limit) != 0)
        return false;
    if (limit.rlim_max > batch->cpu_seconds + GRACE_SECONDS)
        limit.rlim_max = batch->cpu_seconds + GRACE_SECONDS;
    limit.rlim_cur = batch->cpu_seconds < limit.rlim_max ? batch->cpu_seconds : limit.rlim_max;
    return setrlimit(RLIMIT_CPU, &limit) == 0;
}

static _Noreturn void be_child(const clkit_batch *batch, const planned_run *run)
{
    if (!redirect(STDOUT_FILENO, run->folder, "stdout.txt") ||
        !redirect(STDERR_FILENO, run->folder, "stderr.txt") ||
        !export_path("CLKIT_EVENTS", run->folder, "events.jsonl") ||
        !export_path("CLKIT_SETTINGS", run->folder, "settings.txt") || !limit_time(batch))
        _exit(fail("prepare the run in", run->folder));
    // What a program printed before it crashed or hung is worth having.
    setvbuf(stdout, NULL, _IOLBF, 0);
    exit(batch->run(run->name, run->folder, batch->data));
}

static volatile sig_atomic_t alarm_rang;

static void note_alarm(int number)
{
    (void)number;
    alarm_rang = 1;
}

static bool wait_for(pid_t child, unsigned wall_seconds, child_end *end)
{
    const struct sigaction interrupt = {.sa_handler = note_alarm};
    sigaction(SIGALRM, &interrupt, NULL);
    alarm_rang = 0;
    alarm(wall_seconds + GRACE_SECONDS);

    struct rusage usage;
    while (wait4(child, &end->status, 0, &usage) < 0) {
        if (errno != EINTR)
            return false;
        if (alarm_rang)
            kill(child, SIGKILL);
    }
    alarm(0);
    end->overdue = alarm_rang;
    end->cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    return true;
}

static const char *limit_passed(const clkit_batch *batch, const child_end *end)
{
    const int number = WIFSIGNALED(end->status) ? WTERMSIG(end->status) : 0;
    if (number == SIGXCPU || (number == SIGKILL && end->cpu_seconds >= batch->cpu_seconds))
        return "cpu-limit";
    if (number == SIGALRM || end->overdue)
        return "wall-limit";
    return number == SIGXFSZ ? "file-limit" : NULL;
}

static int write_ending(const planned_run *run, const char *ending)
{
    const int file = create_file(run->folder, "ending.txt");
    if (file < 0)
        return fail("write ending.txt in", run->folder);
    const int status =
        dprintf(file, "%s\n", ending) < 0 ? fail("write ending.txt in", run->folder) : 0;
    close(file);
    return status;
}

static int perform(const clkit_batch *batch, planned_run *run)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        be_child(batch, run);
    child_end end;
    if (child < 0 || !wait_for(child, batch->wall_seconds, &end))
        return fail("run", run->folder);

    const char *limit = limit_passed(batch, &end);
    const bool exited = WIFEXITED(end.status);
    const int number = exited ? WEXITSTATUS(end.status) : WTERMSIG(end.status);
    run->hung = limit != NULL || (exited && number == EXIT_KERNEL_HANG);

    char ending[32];
    snprintf(ending, sizeof ending, "%s %d", exited ? "exit" : "signal", number);
    return write_ending(run, limit != NULL ? limit : ending);
}

static bool hung_before(const run_plan *plan, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (plan->runs[i].hung && strcmp(plan->runs[i].name, plan->runs[index].name) == 0)
            return true;
    return false;
}

int clkit_batch_run(const clkit_batch *batch)
{
    run_plan plan = {0};
    int status = read_plan(&plan);
    for (size_t i = 0; status == 0 && i < plan.count; i++)
        status = hung_before(&plan, i) ? write_ending(&plan.runs[i], "skipped")
                                       : perform(batch, &plan.runs[i]);
    for (size_t i = 0; i < plan.count; i++)
        free(plan.runs[i].name);
    free(plan.runs);
    return status;
}
