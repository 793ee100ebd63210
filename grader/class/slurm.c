// Submits an array, waits for it, and submits again the tasks that did not finish.
#include "class/slurm.h"

#include <signal.h>
#include <string.h>
#include <time.h>

#include "class/slurm_commands.h"
#include "class/slurm_tasks.h"

enum { MOST_ROUNDS = 3, LOG_TAIL_BYTES = 1500, CANCEL_TRIES = 3 };

// In milliseconds. Pauses grow with the time waited, to spare a shared controller and file server.
enum {
    SHORTEST_PAUSE = 200,
    LONGEST_LOOK_PAUSE = 2000,
    LONGEST_QUEUE_PAUSE = 30000,
    LONGEST_SILENCE = 60 * 60 * 1000
};

typedef struct {
    pool *pool;
    const slurm_request *request;
    slurm_tasks tasks;
    sigset_t stop_signals; // blocked, and taken only in pauses
    int stopped_by;
    unsigned round;
    slurm_array array;
    const char *last_remark;
    fault *fault;
} cluster_run;

static int64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int64_t pause_after(int64_t waited, int64_t longest)
{
    int64_t pause = SHORTEST_PAUSE + waited / 10;
    return pause < longest ? pause : longest;
}

// A signal that is ignored, as under nohup, stays so.
static void find_stop_signals(sigset_t *set)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    sigemptyset(set);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(set, signals[i]);
    }
}

// Returns false if a signal says to stop.
static bool rest(cluster_run *run, int64_t milliseconds)
{
    struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    int taken = sigtimedwait(&run->stop_signals, NULL, &span);
    if (taken <= 0)
        return true;
    run->stopped_by = taken;
    return fault_machine(run->fault, "stopped by a signal (%s)", strsignal(taken));
}

static void remark(cluster_run *run, const char *text)
{
    if (text_equal(text, run->last_remark))
        return;
    run->last_remark = text_format(run->pool, "%s", text);
    run->request->remark(text, run->tasks.listener->context);
}

static size_t count_unfinished(const cluster_run *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->tasks.all.count; i++)
        count += !run->tasks.all.items[i].finished;
    return count;
}

static const char *log_name(const cluster_run *run, const char *index)
{
    return text_format(run->pool, "task-%s-round-%u.log", index, run->round);
}

// To Slurm, "%a" is the task's index and "%%" is a '%'.
static const char *log_pattern(const cluster_run *run)
{
    pool *p = run->pool;
    text_list pieces = {0};
    for (const char *c = run->tasks.folder; *c; c++)
        text_list_add(p, &pieces, *c == '%' ? "%%" : text_copy(p, c, 1));
    return path_join(p, text_join(p, pieces, ""), log_name(run, "%a"));
}

static bool submit(cluster_run *run)
{
    pool *p = run->pool;
    text_list indices = slurm_tasks_unfinished(p, &run->tasks);
    const char *own[] = {
        text_format(p, "--job-name=clkit-%s", run->tasks.class->lab->name),
        text_format(p, "--array=%s", text_join(p, indices, ",")),
        text_format(p, "--output=%s", log_pattern(run)),
        text_format(p, "--error=%s", log_pattern(run)),
        "--no-requeue", // Slurm would hold for ever a task that it failed to start
    };
    if (!slurm_submit(p, (text_list){own, COUNT_OF(own)}, run->request->options, run->tasks.script,
                      &run->array, run->fault))
        return false;
    const char *count = text_format(p, "%zu task%s", indices.count, text_plural(indices.count));
    remark(run, run->round == 1 ? text_format(p, "Slurm job %s has %s. The logs are in %s.",
                                              run->array.id, count, run->tasks.folder)
                                : text_format(p, "%s did not finish; trying again as Slurm job %s.",
                                              count, run->array.id));
    return true;
}

static queue_state ask_queue(cluster_run *run)
{
    pool *p = pool_new();
    const char *why = NULL;
    queue_state state = slurm_ask_queue(p, &run->array, &why);
    if (state == QUEUE_UNKNOWN)
        remark(run, text_format(p, "squeue failed, so the wait goes on: %s", why));
    if (state == QUEUE_WAITING && !text_equal(why, "None"))
        remark(run, text_format(p, "Waiting in Slurm's queue (%s).", why));
    pool_free(p);
    return state;
}

// Until every task has finished, or the array has left the queue. The folder gets one more look
// after that, for what a task wrote in its last moment.
static bool await_array(cluster_run *run)
{
    const int64_t started = milliseconds_now();
    int64_t heard = started;
    int64_t next_question = started;
    for (queue_state state = QUEUE_UNKNOWN;;) {
        if (!rest(run, pause_after(milliseconds_now() - started, LONGEST_LOOK_PAUSE)))
            return false;
        int64_t now = milliseconds_now();
        heard = slurm_tasks_look(&run->tasks) ? now : heard;
        if (state == QUEUE_LEFT || count_unfinished(run) == 0)
            return true;
        if (now < next_question)
            continue;
        state = ask_queue(run);
        heard = state == QUEUE_UNKNOWN ? heard : now;
        next_question = milliseconds_now() + pause_after(now - started, LONGEST_QUEUE_PAUSE);
        if (now - heard > LONGEST_SILENCE)
            return fault_machine(run->fault, "squeue has failed for an hour, and no result came");
    }
}

// Adds what became of the array to the fault that ended the wait.
static bool abandon_array(cluster_run *run)
{
    bool cancelled = false;
    for (int i = 0; i < CANCEL_TRIES && !cancelled; i++)
        cancelled = slurm_cancel(run->pool, &run->array);
    const char *cause = text_format(run->pool, "%s", run->fault->message);
    return fault_machine(run->fault, "%s. Slurm job %s %s. Finished results are kept.", cause,
                         run->array.id,
                         cancelled ? "is cancelled" : "could not be cancelled; use scancel on it");
}

static const char *describe_log(pool *p, const char *path)
{
    fault none = {0};
    const char *text = file_read_text(p, path, 16 * MIB, &none);
    if (!text)
        return text_format(p, "It left no log at %s: it never started, or cannot reach the folder.",
                           path);
    size_t length = strlen(text);
    const char *tail = length > LOG_TAIL_BYTES ? text + length - LOG_TAIL_BYTES : text;
    return text_format(p, "Its log, %s, ends:\n%s", path, text_trim(p, tail));
}

static bool give_up(const cluster_run *run)
{
    pool *p = run->pool;
    text_list left = slurm_tasks_unfinished(p, &run->tasks);
    const char *log = path_join(p, run->tasks.folder, log_name(run, left.items[0]));
    return fault_machine(run->fault,
                         "%zu Slurm task%s did not finish in %d tries. Finished results are kept, "
                         "and the same command grades the rest.\nOne is task %s. %s",
                         left.count, text_plural(left.count), MOST_ROUNDS, left.items[0],
                         describe_log(p, log));
}

static bool run_rounds(cluster_run *run)
{
    while (count_unfinished(run) > 0) {
        if (run->round == MOST_ROUNDS)
            return give_up(run);
        run->round++;
        if (!submit(run))
            return false;
        if (!await_array(run))
            return abandon_array(run);
    }
    return true;
}

bool slurm_grade(const class_setting *class, const class_plan *plan, const slurm_request *request,
                 const class_listener *listener, int *stopped_by, fault *f)
{
    if (plan->jobs.count == 0)
        return true;
    pool *p = pool_new();
    cluster_run run = {.pool = p,
                       .request = request,
                       .tasks = {.pool = p, .class = class, .listener = listener},
                       .fault = f};
    sigset_t before;
    find_stop_signals(&run.stop_signals);
    sigprocmask(SIG_BLOCK, &run.stop_signals, &before);
    bool ok = slurm_find_commands(p, f) && slurm_tasks_prepare(&run.tasks, plan, request, f) &&
              run_rounds(&run);
    sigprocmask(SIG_SETMASK, &before, NULL);
    *stopped_by = run.stopped_by;
    pool_free(p);
    return ok;
}
