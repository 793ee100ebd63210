// The parts of spirv_compile.
#ifndef SPIRV_PARTS_H
#define SPIRV_PARTS_H

#include "probes/spirv/spirv.h"

// tools.c

typedef enum { CHILD_ENDED, CHILD_FAILED, CHILD_CRASHED, CHILD_PASSED_LIMIT } child_ending;

typedef struct {
    child_ending ending; // CHILD_ENDED also where the program's owner has taken the status
    bytes output;
    const char *errors;
} child_result;

// Fails only if the machine is at fault.
bool child_run(pool *p, text_list words, bytes input, child_result *result, fault *f);

// Where temporary files can be made.
const char *child_scratch_folder(void);

// dialects.c

// clang's log, in which errors about OpenCL C 2.0 and CUDA say so, and give the way of 1.2.
const char *dialects_explain(pool *p, const char *log);

// assembly.c

// An error in clang's form for the first thing in LLVM's text that is not OpenCL C, or
// NULL if there is none. `complaint` is what llvm-spirv said.
const char *foreign_find(pool *p, const char *assembly, const char *complaint);

// LLVM's text with its constant arrays in constant memory, or NULL if it has none.
const char *initialisers_move(pool *p, const char *assembly);

#endif
