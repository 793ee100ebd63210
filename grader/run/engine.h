// Grading one submission: gather the evidence in the sandbox, then judge it outside.
#ifndef RUN_ENGINE_H
#define RUN_ENGINE_H

#include "run/evidence.h"

typedef struct {
    const char *from;     // the folder to name in replay commands, or NULL
    const char *device;   // the spec to name there, or NULL
    bool use_two_cores;   // lets the device compile while the simulator works
    bool stop_at_loss;    // makes no more runs once a check has failed, so the score is no grade
    text_list not_before; // diagnoses that must have been given before it stops so
    bool kernels_only;    // leaves the host code alone
    // If set, gets the result so far, once, as soon as a check has failed. Its score is no grade.
    void (*at_first_loss)(const result *so_far, const void *context);
    const void *context;
} engine_options;

// A kit whose lab is known to be sound.
const case_set *engine_prepare(pool *p, const machine *w, const lab *l, uint64_t seed,
                               const char *only_case, fault *f);

const evidence *engine_gather(pool *p, const case_set *k, const submission *files,
                              const engine_options *options);

result *engine_judge(pool *p, const evidence *e, const engine_options *options);

// Gathers and judges.
// It cannot fail: a fault of the machine becomes an `error` in the result.
result *engine_grade(pool *p, const case_set *k, const submission *files,
                     const engine_options *options);

#endif
