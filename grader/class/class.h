// Grading a class: its work is taken into a graded folder, what has changed is graded, here or in
// Slurm, and the reports are written. What the instructor should hear of goes to standard output.
#ifndef CLASS_CLASS_H
#define CLASS_CLASS_H

#include "class/folder/folder.h"

enum { SLURM_MOST_TASKS = 1000 }; // the highest index that Slurm allows by default

typedef struct {
    unsigned tasks;    // or 0 to choose by the size of the plan
    unsigned parallel; // in each task, or 0 for one a processor that Slurm gives it
    unsigned at_once;  // the most tasks that run together, or 0 for no limit
    text_list wrapper; // the words in front of each task's clkit
    text_list options; // the user's, for sbatch
} slurm_request;

// Splits a command at spaces, with a shell's quotes and backslashes but none of its expansions.
bool slurm_read_wrapper(pool *p, const char *command, text_list *words, fault *f);

// Refuses the sbatch options that would break the array.
bool slurm_check_options(text_list options, fault *f);

typedef struct {
    const course *course;
    const lab *lab;
    const char *source; // a download, or NULL to grade the work that the folder holds
    const char *folder;
    uint64_t seed;
    bool seed_is_given; // else it is a random one, and the folder's own comes first
    bool allow_weak_sandbox;
    bool no_reports;
    const char *device; // a spec, or NULL for PoCL
    unsigned parallel;
    bool is_shard;
    unsigned shard; // from 0
    unsigned shards;
    const slurm_request *slurm; // or NULL to grade here
} class_setting;

// Hears how far the grading has got.
typedef struct {
    void *context;
    void (*started)(size_t students, void *context);
    // `kept_earlier` means that `r` is no grade, and the student's earlier record is still in place.
    void (*graded)(const result *r, bool kept_earlier, void *context);
    void (*remark)(const char *text, void *context);
    void (*ended)(void *context);
} class_listener;

// Grades the class from start to end. If a signal stops the wait for Slurm, it is left in
// `*stopped_by`.
bool class_run(pool *p, class_setting class, const class_listener *listener, int *stopped_by,
               fault *f);

// ---- The students of a graded folder (students.c) ----

// Stores the attempts in the setting's source. `*lock` is the folder's once there is one to store.
bool class_take_source(pool *p, const class_setting *class, int *lock, fault *f);

// The place of the one student who has this id, alias or name.
const char *class_find_student(pool *p, const char *folder, const lab *l, const char *wanted,
                               fault *f);

// ---- Grading (grading.c) ----

// One submission, and everyone who handed in just that.
typedef struct {
    const char *fingerprint;
    text_list places;
    uint64_t shard_key; // its shard is this, modulo the number of shards
} class_job;

typedef struct {
    const char *setting; // its fingerprint
    LIST_OF(class_job) jobs;
    size_t due;        // students in those jobs
    size_t current;    // students whose record still holds
    text_list remarks; // on mends, each with the student's id
} class_plan;

// Keeps the mends, finds what this shard must grade, and brings names and times in the other
// records up to date. The caller holds the folder's lock.
bool class_make_plan(pool *p, const class_setting *class, class_plan *plan, fault *f);

// Others' code runs only where this holds, unless the user has accepted the risk.
bool class_sandbox_is_strong(fault *f);

// Stores each record as soon as it is made. No submission can cause a fault.
bool class_grade(const class_setting *class, const class_plan *plan, const class_listener *listener,
                 fault *f);

// ---- Reports (reports.c) ----

// Writes every report of a graded folder from its records, and says where they are.
bool class_reports_write(pool *p, const char *folder, fault *f);

// Before a regrade: takes the scores that no longer hold out of the reports, if there are reports.
bool class_reports_withdraw(pool *p, const char *folder, fault *f);

// Names each score of the lab that has fallen or gone since the last such call.
bool class_name_lower_scores(const char *folder, const char *lab_name, fault *f);

// Each prints one line, which may hold a student's text: a sentence, or a warning on stderr.
void class_say(const char *sentence);
void class_warn(const char *text);

#endif
