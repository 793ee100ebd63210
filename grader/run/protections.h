// The sandbox's protections in words, for records and for people.
#ifndef RUN_PROTECTIONS_H
#define RUN_PROTECTIONS_H

#include "base/text.h"
#include "sandbox/sandbox.h"

#define PROTECTIONS_WEAK                                                                           \
    "the sandbox is weak here: this machine has neither Landlock (Linux 5.13) nor the seccomp "    \
    "notifications that stand in for it (Linux 5.9), so the code can use files outside its job"

#define PROTECTIONS_WARNING "Warning: " PROTECTIONS_WEAK ". Check only code that you trust."

// As a record lists them: "limits", "seccomp", "landlock-6" and so on.
text_list protections_in_force(pool *p, sandbox_protections has);

// A line for those that are in force, one for those that are not, and a warning if they are weak.
const char *protections_describe(pool *p, sandbox_protections has);

#endif
