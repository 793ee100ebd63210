// Starts commands outside the sandbox. Only the user's own programs and tools may come here.
#ifndef RUN_INSPECT_PROCESS_H
#define RUN_INSPECT_PROCESS_H

#include "base/fault.h"
#include "base/text.h"

// Runs the command with `variables` (NAME=VALUE) on top of this process's, and gives its wait
// status. `output` becomes its standard output. An interrupt ends the command and not the caller.
bool process_run(pool *p, text_list argv, text_list variables, int output, int *status, fault *f);

#endif
