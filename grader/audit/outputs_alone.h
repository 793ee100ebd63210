// A plain grader to measure this one against: it runs the cases on the device and compares outputs.
#ifndef AUDIT_OUTPUTS_ALONE_H
#define AUDIT_OUTPUTS_ALONE_H

#include "run/evidence.h"

// The kit's machine must be `plain`. The result has one check, worth every point, which a crash,
// a hang or a wrong output fails.
const result *outputs_alone_grade(pool *p, const case_set *k, const submission *files, fault *f);

#endif
