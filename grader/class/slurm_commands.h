// sbatch, squeue and scancel.
#ifndef CLASS_SLURM_COMMANDS_H
#define CLASS_SLURM_COMMANDS_H

#include "base/file.h"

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
