// Grading a class as a Slurm job array. Each task is this same program on one shard, and tasks
// speak only through the graded folder, so the cluster needs no accounting.
#ifndef CLASS_SLURM_H
#define CLASS_SLURM_H

#include "class/class.h"

enum { SLURM_MOST_TASKS = 1000 }; // the highest index that Slurm allows by default

typedef struct {
    unsigned tasks;    // or 0 to choose by the size of the plan
    unsigned parallel; // in each task, or 0 for one a processor that Slurm gives it
    text_list options; // the user's, for sbatch
    void (*remark)(const char *text, void *context); // gets the listener's context
} slurm_request;

// Refuses the sbatch options that would break the array.
bool slurm_check_options(text_list options, fault *f);

// Like class_grade, for the plan of a whole class. The caller must not hold the folder's lock.
// A signal to stop cancels the array, gives a fault, and is left in `*stopped_by`.
bool slurm_grade(const class_setting *class, const class_plan *plan, const slurm_request *request,
                 const class_listener *listener, int *stopped_by, fault *f);

#endif
