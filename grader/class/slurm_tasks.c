// Records alone cannot show that a task has done its work: a failed regrade leaves the earlier
// record, and a repeated error writes the same one. So a task that ends well leaves a mark.
#include "class/slurm_tasks.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "class/folder/fingerprint.h"
#include "class/folder/gradebook.h"
#include "class/folder/handin.h"

enum { USUAL_JOBS_A_TASK = 10, USUAL_MOST_TASKS = 50 };

// Changes whenever the record is written.
static const char *stamp_of(pool *p, const char *place)
{
    struct stat s;
    if (stat(gradebook_record_path(p, place), &s) != 0)
        return "";
    return text_format(p, "%ju %jd.%ld", (uintmax_t)s.st_ino, (intmax_t)s.st_mtim.tv_sec,
                       s.st_mtim.tv_nsec);
}

static unsigned usual_task_count(const class_plan *plan)
{
    size_t count = (plan->jobs.count + USUAL_JOBS_A_TASK - 1) / USUAL_JOBS_A_TASK;
    return count < USUAL_MOST_TASKS ? (unsigned)count : USUAL_MOST_TASKS;
}

static void share_out(slurm_tasks *tasks, const class_plan *plan, unsigned count)
{
    pool *p = tasks->pool;
    for (unsigned i = 1; i <= count; i++)
        LIST_APPEND(p, tasks->all, ((slurm_task){.index = i, .finished = true}));
    for (size_t j = 0; count > 0 && j < plan->jobs.count; j++) {
        const class_job *job = &plan->jobs.items[j];
        slurm_task *task = &tasks->all.items[job->lot % count];
        task->finished = false;
        for (size_t i = 0; i < job->places.count; i++) {
            awaited_record record = {.place = job->places.items[i],
                                     .fingerprint = job->fingerprint,
                                     .stamp = stamp_of(p, job->places.items[i])};
            LIST_APPEND(p, task->records, record);
        }
    }
}

// The seed is not here: tasks read it from the graded folder.
static const char *script_text(const slurm_tasks *tasks, const char *program, const char *graded,
                               unsigned parallel)
{
    pool *p = tasks->pool;
    const class_setting *class = tasks->class;
    return text_format(
        p,
        "#!/bin/sh\n"
        "# One task of 'clkit grade --slurm'.\n"
        "export CLKIT_COURSE=%s\n"
        "jobs=%s\n"
        "echo \"Task $SLURM_ARRAY_TASK_ID on $SLURMD_NODENAME grades $jobs at a time.\"\n"
        "%s grade --lab %s --out %s%s%s \\\n"
        "    --shard \"$SLURM_ARRAY_TASK_ID/%zu\" --jobs \"$jobs\" --no-reports || exit\n"
        ": >%s/\"task-$SLURM_ARRAY_TASK_ID.done\"\n",
        text_shell_word(p, class->course->root),
        parallel ? text_format(p, "%u", parallel) : "${SLURM_CPUS_ON_NODE:-1}",
        text_shell_word(p, program), text_shell_word(p, class->lab->name),
        text_shell_word(p, graded),
        class->device ? text_format(p, " --device %s", text_shell_word(p, class->device)) : "",
        class->allow_weak_sandbox ? " --allow-weak-sandbox" : "", tasks->all.count,
        text_shell_word(p, tasks->folder));
}

bool slurm_tasks_prepare(slurm_tasks *tasks, const class_plan *plan, const slurm_request *request,
                         fault *f)
{
    pool *p = tasks->pool;
    const char *program = path_real(p, "/proc/self/exe");
    const char *graded = path_real(p, tasks->class->folder);
    if (!program || !graded)
        return fault_machine(f, "cannot find %s", program ? tasks->class->folder : "this program");
    if (strchr(graded, '\\'))
        return fault_input(f, "Slurm cannot keep logs in %s, whose path has a backslash", graded);
    share_out(tasks, plan, request->tasks ? request->tasks : usual_task_count(plan));
    char moment[32] = "";
    strftime(moment, sizeof moment, "%Y%m%d-%H%M%S",
             localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    tasks->folder =
        text_format(p, "%s/slurm/%s-%s-%d", graded, tasks->class->lab->name, moment, (int)getpid());
    tasks->script = path_join(p, tasks->folder, "task.sh");
    return folder_make(tasks->folder, f) &&
           file_store(tasks->script,
                      bytes_of(script_text(tasks, program, graded, request->parallel)), f);
}

static void announce(const slurm_tasks *tasks, awaited_record *awaited, const result *r,
                     bool kept_earlier)
{
    if (!awaited->announced)
        tasks->listener->graded(r, kept_earlier, tasks->listener->context);
    awaited->announced = true;
    awaited->complete = result_is_complete(r);
}

static bool take_new_record(pool *p, const slurm_tasks *tasks, awaited_record *awaited)
{
    const char *stamp = stamp_of(p, awaited->place);
    if (text_equal(stamp, awaited->stamp))
        return false;
    fault none = {0};
    const result *r = result_load(p, gradebook_record_path(p, awaited->place), &none);
    if (r) {
        awaited->stamp = text_format(tasks->pool, "%s", stamp);
        announce(tasks, awaited, r, false);
    }
    return r != NULL;
}

// For a record that its task has left as it was.
static void take_old_record(pool *p, const slurm_tasks *tasks, awaited_record *awaited)
{
    fault none = {0};
    const result *old = result_load(p, gradebook_record_path(p, awaited->place), &none);
    if (old && fingerprint_holds_elsewhere(old->fingerprint, awaited->fingerprint)) {
        announce(tasks, awaited, old, false);
    } else if (old && result_is_complete(old)) {
        result failed = handin_blank_result(p, tasks->class->lab, STATUS_ERROR, "no new grade");
        failed.handin = old->handin;
        announce(tasks, awaited, &failed, true);
    }
}

// Listing a folder makes NFS drop what it remembers of the names in it.
static text_list fresh_names(pool *p, const char *folder)
{
    text_list names = {0};
    fault none = {0};
    folder_list(p, folder, &names, &none);
    return names;
}

// Without the mark an error does not count, since the task's own end may have caused it.
static bool look_at_task(const slurm_tasks *tasks, slurm_task *task, bool marked)
{
    pool *p = pool_new();
    bool news = false;
    task->finished = true;
    for (size_t i = 0; i < task->records.count; i++) {
        awaited_record *awaited = &task->records.items[i];
        if (marked && !awaited->announced)
            fresh_names(p, path_parent(p, awaited->place));
        if (!awaited->complete && take_new_record(p, tasks, awaited))
            news = true;
        if (marked && !awaited->announced)
            take_old_record(p, tasks, awaited);
        if (!(marked ? awaited->announced : awaited->complete))
            task->finished = false;
    }
    pool_free(p);
    return news || task->finished;
}

bool slurm_tasks_look(slurm_tasks *tasks)
{
    pool *p = pool_new();
    text_list marks = fresh_names(p, tasks->folder);
    bool news = false;
    for (size_t i = 0; i < tasks->all.count; i++) {
        slurm_task *task = &tasks->all.items[i];
        const char *mark = text_format(p, "task-%u.done", task->index);
        if (!task->finished && look_at_task(tasks, task, text_list_has(marks, mark)))
            news = true;
    }
    pool_free(p);
    return news;
}

text_list slurm_tasks_unfinished(pool *p, const slurm_tasks *tasks)
{
    text_list indices = {0};
    for (size_t i = 0; i < tasks->all.count; i++)
        if (!tasks->all.items[i].finished)
            text_list_add(p, &indices, text_format(p, "%u", tasks->all.items[i].index));
    return indices;
}
