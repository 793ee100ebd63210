// clkit check --save: cases as folders of .npy files, and the commands that run them by hand.
#ifndef CLI_SAVED_CASES_H
#define CLI_SAVED_CASES_H

#include <stdio.h>

#include "run/engine.h"

// Saves the cases that --case chose, or else those that the result names. Says so on `out`.
bool saved_cases_write(FILE *out, pool *p, const evidence *e, const result *r,
                       const engine_options *options, const char *folder, fault *f);

#endif
