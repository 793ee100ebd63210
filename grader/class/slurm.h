// Grading a class as a Slurm job array. Each task is this same program on one shard, and tasks
// speak only through the graded folder, so the cluster needs no accounting.
#ifndef CLASS_SLURM_H
#define CLASS_SLURM_H

#include "class/class.h"

// Like class_grade, for the plan of a whole class. The caller must not hold the folder's lock.
// A signal to stop cancels the array, gives a fault, and is left in `*stopped_by`.
bool slurm_grade(const class_setting *class, const class_plan *plan, const class_listener *listener,
                 int *stopped_by, fault *f);

// ---- sbatch, squeue and scancel (slurm_commands.c) ----

typedef struct {
    const char *id;
    const char *cluster; // or NULL for the local one
} slurm_array;

typedef enum { QUEUE_UNKNOWN, QUEUE_WAITING, QUEUE_RUNNING, QUEUE_LEFT } queue_state;

// Whether all three are on the PATH.
bool slurm_find_commands(pool *p, fault *f);

bool slurm_submit(pool *p, text_list own_options, text_list user_options, const char *script,
                  slurm_array *array, fault *f);

// `*why` is Slurm's reason for a wait, or squeue's complaint when the state is unknown.
queue_state slurm_ask_queue(pool *p, const slurm_array *array, const char **why);

bool slurm_cancel(pool *p, const slurm_array *array);

#endif
