// Shares a plan out among the tasks of an array, submits it, waits for it, and submits again the
// tasks that did not finish.
#include "class/slurm.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "class/folder/fingerprint.h"

// ---- The tasks, and how far each has got ----

// Records alone cannot show that a task has done its work: a failed regrade leaves the earlier
// record, and a repeated error writes the same one. So a task that ends well leaves a mark.

typedef struct {
    const char *place;
    const char *fingerprint;
    const char *stamp; // of the record when it was last looked at
    bool announced;
    bool complete;
} awaited_record;

typedef struct {
    unsigned index; // in the array; also the shard, from 1
    LIST_OF(awaited_record) records;
    bool finished;
} slurm_task;

typedef struct {
    pool *pool;
    const class_setting *class;
    const class_listener *listener;
    const char *folder; // absolute; holds the script and the logs
    const char *script;
    LIST_OF(slurm_task) tasks; // a shard with nothing due is finished from the start
    sigset_t stop_signals;     // blocked, and taken only in pauses
    int stopped_by;
    unsigned round;
    slurm_array array;
    const char *last_remark;
    fault *fault;
} cluster_run;

enum { USUAL_JOBS_A_TASK = 10, USUAL_MOST_TASKS = 50 };

// Changes whenever the record is written.
static const char *stamp_of(pool *p, const char *place)
{
    struct stat s;
    if (stat(graded_record_path(p, place), &s) != 0)
        return "";
    return text_format(p, "%ju %jd.%ld", (uintmax_t)s.st_ino, (intmax_t)s.st_mtim.tv_sec,
                       s.st_mtim.tv_nsec);
}

static unsigned usual_task_count(const class_plan *plan)
{
    size_t count = (plan->jobs.count + USUAL_JOBS_A_TASK - 1) / USUAL_JOBS_A_TASK;
    return count < USUAL_MOST_TASKS ? (unsigned)count : USUAL_MOST_TASKS;
}

static void share_out(cluster_run *run, const class_plan *plan, unsigned count)
{
    pool *p = run->pool;
    for (unsigned i = 1; i <= count; i++)
        LIST_APPEND(p, run->tasks, ((slurm_task){.index = i, .finished = true}));
    for (size_t j = 0; count > 0 && j < plan->jobs.count; j++) {
        const class_job *job = &plan->jobs.items[j];
        slurm_task *task = &run->tasks.items[job->shard_key % count];
        task->finished = false;
        for (size_t i = 0; i < job->places.count; i++) {
            awaited_record record = {.place = job->places.items[i],
                                     .fingerprint = job->fingerprint,
                                     .stamp = stamp_of(p, job->places.items[i])};
            LIST_APPEND(p, task->records, record);
        }
    }
}

// A container may start with an empty environment, so the course is named again inside it.
static const char *wrapper_text(pool *p, const class_setting *class)
{
    text_list words = {0};
    for (size_t i = 0; i < class->slurm->wrapper.count; i++)
        text_list_add(p, &words, text_shell_word(p, class->slurm->wrapper.items[i]));
    if (words.count == 0)
        return "";
    return text_format(
        p,
        "command -- %s \\\n"
        "    /bin/sh -c 'export CLKIT_COURSE=\"$0\"; exec \"$@\"' \"$CLKIT_COURSE\" \\\n    ",
        text_join(p, words, " "));
}

// The seed is not here: tasks read it from the graded folder.
static const char *script_text(const cluster_run *run, const char *program, const char *graded,
                               unsigned parallel)
{
    pool *p = run->pool;
    const class_setting *class = run->class;
    return text_format(
        p,
        "#!/bin/sh\n"
        "# One task of 'clkit grade --slurm'.\n"
        "export CLKIT_COURSE=%s\n"
        "jobs=%s\n"
        "echo \"Task $SLURM_ARRAY_TASK_ID on $SLURMD_NODENAME grades $jobs at a time.\"\n"
        "%s%s grade --lab %s --out %s%s%s \\\n"
        "    --shard \"$SLURM_ARRAY_TASK_ID/%zu\" --jobs \"$jobs\" --no-reports || exit\n"
        ": >%s/\"task-$SLURM_ARRAY_TASK_ID.done\"\n",
        text_shell_word(p, class->course->root),
        parallel ? text_format(p, "%u", parallel) : "${SLURM_CPUS_ON_NODE:-1}",
        wrapper_text(p, class), text_shell_word(p, program), text_shell_word(p, class->lab->name),
        text_shell_word(p, graded),
        class->device ? text_format(p, " --device %s", text_shell_word(p, class->device)) : "",
        class->allow_weak_sandbox ? " --allow-weak-sandbox" : "", run->tasks.count,
        text_shell_word(p, run->folder));
}

// Shares out the plan, and writes the script in a new folder.
static bool prepare_tasks(cluster_run *run, const class_plan *plan, fault *f)
{
    const slurm_request *request = run->class->slurm;
    pool *p = run->pool;
    const char *program = path_real(p, "/proc/self/exe");
    const char *graded = path_real(p, run->class->folder);
    if (!program || !graded)
        return fault_machine(f, "cannot find %s", program ? run->class->folder : "this program");
    if (strchr(graded, '\\'))
        return fault_input(f, "Slurm cannot keep logs in %s, whose path has a backslash", graded);
    share_out(run, plan, request->tasks ? request->tasks : usual_task_count(plan));
    char now[32] = "";
    strftime(now, sizeof now, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    run->folder =
        text_format(p, "%s/slurm/%s-%s-%d", graded, run->class->lab->name, now, (int)getpid());
    run->script = path_join(p, run->folder, "task.sh");
    return folder_make(run->folder, f) &&
           file_store(run->script, bytes_of(script_text(run, program, graded, request->parallel)),
                      f);
}

static void announce(const cluster_run *run, awaited_record *awaited, const result *r,
                     bool kept_earlier)
{
    if (!awaited->announced)
        run->listener->graded(r, kept_earlier, run->listener->context);
    awaited->announced = true;
    awaited->complete = result_is_complete(r);
}

static bool take_new_record(pool *p, const cluster_run *run, awaited_record *awaited)
{
    const char *stamp = stamp_of(p, awaited->place);
    if (text_equal(stamp, awaited->stamp))
        return false;
    const result *r = result_load(p, graded_record_path(p, awaited->place), NULL);
    if (r) {
        awaited->stamp = text_keep(run->pool, stamp);
        announce(run, awaited, r, false);
    }
    return r != NULL;
}

// For a record that its task has left as it was.
static void take_old_record(pool *p, const cluster_run *run, awaited_record *awaited)
{
    const result *old = result_load(p, graded_record_path(p, awaited->place), NULL);
    if (old && fingerprint_holds_elsewhere(old->fingerprint, awaited->fingerprint)) {
        announce(run, awaited, old, false);
    } else if (old && result_is_complete(old)) {
        result failed = graded_blank_result(p, run->class->lab, STATUS_ERROR, "no new grade");
        failed.handin = old->handin;
        announce(run, awaited, &failed, true);
    }
}

// Without the mark an error does not count, since the task's own end may have caused it.
static bool look_at_task(const cluster_run *run, slurm_task *task, bool marked)
{
    pool *p = pool_new();
    bool progressed = false;
    task->finished = true;
    LIST_EACH(awaited_record, awaited, task->records) {
        // Listing a folder makes NFS drop what it remembers of the names in it.
        if (marked && !awaited->announced)
            folder_names(p, path_parent(p, awaited->place));
        if (!awaited->complete && take_new_record(p, run, awaited))
            progressed = true;
        if (marked && !awaited->announced)
            take_old_record(p, run, awaited);
        if (!(marked ? awaited->announced : awaited->complete))
            task->finished = false;
    }
    pool_free(p);
    return progressed || task->finished;
}

// Tells the listener of new records and marks finished tasks. Returns whether anything happened.
static bool look_at_tasks(cluster_run *run)
{
    LOCAL_POOL(p);
    text_list marks = folder_names(p, run->folder);
    bool progressed = false;
    LIST_EACH(slurm_task, task, run->tasks) {
        const char *mark = text_format(p, "task-%u.done", task->index);
        if (!task->finished && look_at_task(run, task, text_list_has(marks, mark)))
            progressed = true;
    }
    return progressed;
}

static text_list unfinished_tasks(pool *p, const cluster_run *run)
{
    text_list indices = {0};
    for (size_t i = 0; i < run->tasks.count; i++)
        if (!run->tasks.items[i].finished)
            text_list_format(p, &indices, "%u", run->tasks.items[i].index);
    return indices;
}

// ---- The array ----

enum { MOST_ROUNDS = 3, LOG_TAIL_BYTES = 1500, CANCEL_TRIES = 3 };

// In milliseconds. Pauses grow with the time waited, to spare a shared controller and file server.
enum {
    SHORTEST_PAUSE = 200,
    LONGEST_LOOK_PAUSE = 2000,
    LONGEST_QUEUE_PAUSE = 30000,
    LONGEST_SILENCE = 60 * 60 * 1000
};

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
    run->last_remark = text_keep(run->pool, text);
    run->listener->remark(text, run->listener->context);
}

static size_t count_unfinished(const cluster_run *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->tasks.count; i++)
        count += !run->tasks.items[i].finished;
    return count;
}

static const char *log_name(const cluster_run *run, const char *index)
{
    return text_format(run->pool, "task-%s-round-%u.log", index, run->round);
}

// To Slurm, "%a" is the task's index and "%%" is a '%'.
static const char *log_pattern(const cluster_run *run)
{
    return path_join(run->pool, text_replace(run->pool, run->folder, "%", "%%"),
                     log_name(run, "%a"));
}

static bool submit(cluster_run *run)
{
    pool *p = run->pool;
    text_list indices = unfinished_tasks(p, run);
    const unsigned at_once = run->class->slurm->at_once;
    const char *own[] = {
        text_format(p, "--job-name=clkit-%s", run->class->lab->name),
        text_format(p, "--array=%s%s", text_join(p, indices, ","),
                    at_once ? text_format(p, "%%%u", at_once) : ""),
        text_format(p, "--output=%s", log_pattern(run)),
        text_format(p, "--error=%s", log_pattern(run)),
        "--no-requeue", // Slurm would hold for ever a task that it failed to start
    };
    if (!slurm_submit(p, (text_list){own, COUNT_OF(own)}, run->class->slurm->options, run->script,
                      &run->array, run->fault))
        return false;
    const char *count = text_format(p, "%zu task%s", indices.count, text_plural(indices.count));
    remark(run, run->round == 1 ? text_format(p, "Slurm job %s has %s. The logs are in %s.",
                                              run->array.id, count, run->folder)
                                : text_format(p, "%s did not finish; trying again as Slurm job %s.",
                                              count, run->array.id));
    return true;
}

static queue_state ask_queue(cluster_run *run)
{
    LOCAL_POOL(p);
    const char *why = NULL;
    queue_state state = slurm_ask_queue(p, &run->array, &why);
    if (state == QUEUE_UNKNOWN)
        remark(run, text_format(p, "squeue failed, so the wait goes on: %s", why));
    if (state == QUEUE_WAITING && !text_equal(why, "None"))
        remark(run, text_format(p, "Waiting in Slurm's queue (%s).", why));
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
        heard = look_at_tasks(run) ? now : heard;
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
    return fault_machine(run->fault, "%s. Slurm job %s %s. Finished results are kept.",
                         run->fault->message, run->array.id,
                         cancelled ? "is cancelled" : "could not be cancelled; use scancel on it");
}

static const char *describe_log(pool *p, const char *path)
{
    const char *text = file_read_text(p, path, 16 * MIB, NULL);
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
    text_list left = unfinished_tasks(p, run);
    const char *log = path_join(p, run->folder, log_name(run, left.items[0]));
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

bool slurm_grade(const class_setting *class, const class_plan *plan, const class_listener *listener,
                 int *stopped_by, fault *f)
{
    if (plan->jobs.count == 0)
        return true;
    LOCAL_POOL(p);
    cluster_run run = {.pool = p, .class = class, .listener = listener, .fault = f};
    sigset_t before;
    find_stop_signals(&run.stop_signals);
    sigprocmask(SIG_BLOCK, &run.stop_signals, &before);
    bool ok = slurm_find_commands(p, f) && prepare_tasks(&run, plan, f) && run_rounds(&run);
    sigprocmask(SIG_SETMASK, &before, NULL);
    *stopped_by = run.stopped_by;
    return ok;
}
