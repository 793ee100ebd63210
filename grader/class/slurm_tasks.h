// The tasks of an array: what each must grade, the script that they run, and how far they have got.
#ifndef CLASS_SLURM_TASKS_H
#define CLASS_SLURM_TASKS_H

#include "class/slurm.h"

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
    LIST_OF(slurm_task) all; // a shard with nothing due is finished from the start
} slurm_tasks;

// Shares out the plan, and writes the script in a new folder. The first three fields must be set.
bool slurm_tasks_prepare(slurm_tasks *tasks, const class_plan *plan, const slurm_request *request,
                         fault *f);

// Tells the listener of new records and marks finished tasks. Returns whether there was any news.
bool slurm_tasks_look(slurm_tasks *tasks);

// The indices of the tasks that have not finished.
text_list slurm_tasks_unfinished(pool *p, const slurm_tasks *tasks);

#endif
