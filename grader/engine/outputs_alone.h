// A plain grader to measure this one against: it runs the cases on the device and compares outputs.
#ifndef ENGINE_OUTPUTS_ALONE_H
#define ENGINE_OUTPUTS_ALONE_H

#include "evidence/evidence.h"

// The kit's workshop must be `plain`. The result has one check, worth every point, which a crash,
// a hang or a wrong output fails.
const result *outputs_alone_grade(pool *p, const kit *k, const submission *files, fault *f);

#endif
