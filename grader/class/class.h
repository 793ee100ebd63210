// Grading a class whose work has been handed in to a graded folder.
#ifndef CLASS_CLASS_H
#define CLASS_CLASS_H

#include "run/engine.h"

typedef struct {
    const course *course;
    const lab *lab;
    const char *folder;
    uint64_t seed;
    bool allow_weak_sandbox;
    const char *device; // a spec, or NULL for PoCL
    unsigned parallel;
    unsigned shard; // from 0
    unsigned shards;
    bool on_many_machines;
} class_setting;

// One submission, and everyone who handed in just that.
typedef struct {
    const char *fingerprint;
    text_list places;
    uint64_t lot; // its shard is this, modulo the number of shards
} class_job;

typedef struct {
    const char *setting; // its fingerprint
    LIST_OF(class_job) jobs;
    size_t due;     // students in those jobs
    size_t current; // students whose record still holds
    text_list news; // on mends, each with the student's id
} class_plan;

typedef struct {
    void *context;
    // `kept_earlier` means that `r` is no grade, and the student's earlier record is still in place.
    void (*graded)(const result *r, bool kept_earlier, void *context);
} class_listener;

// Keeps the mends, finds what this shard must grade, and brings names and times in the other
// records up to date. The caller holds the folder's lock.
bool class_make_plan(pool *p, const class_setting *class, class_plan *plan, fault *f);

// Stores each record as soon as it is made. No submission can cause a fault.
bool class_grade(const class_setting *class, const class_plan *plan, const class_listener *listener,
                 fault *f);

#endif
