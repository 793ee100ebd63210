// Digests of all that a grade depends on. Work with an unchanged fingerprint needs no regrade, and
// two students with the same one need only one.
#ifndef ENGINE_FINGERPRINT_H
#define ENGINE_FINGERPRINT_H

#include "lab/course.h"
#include "submission/submission.h"

// The grader and its probes, the lab with its hidden cases, the seed and the device.
const char *fingerprint_of_setting(pool *p, const course *c, const lab *l, uint64_t seed,
                                   const char *device, fault *f);

const char *fingerprint_of_work(pool *p, const char *setting, const submission *files);

#endif
