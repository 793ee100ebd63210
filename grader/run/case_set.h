// A case set is one lab made ready on a machine for one seed: the course's side of the program
// compiled, and every case generated. A class shares one.
#ifndef RUN_CASE_SET_H
#define RUN_CASE_SET_H

#include "course/submission.h"
#include "run/evidence.h"
#include "run/machine.h"

// How host code is built.
typedef struct {
    const char *sanitizers; // gcc's option
    const char *library;    // the helper and the harness, built with that option
} host_recipe;

extern const host_recipe sanitized_host;

typedef struct {
    const machine *machine;
    const lab *lab;
    uint64_t seed;
    const char *only_case; // keeps just the cases of that name, unless it is NULL
    const char
        *kernel_cache;      // a folder in which builds for the device outlast the command, or NULL
    bool has_small_numbers; // for a trace (harness/reference.h)
    host_recipe host;
    const char *folder;        // main.o and the lab's headers
    const char *main_object;   // NULL where the host file has a main() of its own
    case_list cases;           // smallest first, and the hidden ones after the rest
    text_list stand_ins;       // the kernels that have one
    const char *empty_kernels; // OpenCL C that has those kernels, with nothing in them
    bytes reference;           // the text of reference.c
} case_set;

// For grading: makes the set with sanitized host code, and checks its diagnoses.
const case_set *case_set_prepare(pool *p, const machine *m, const lab *l, uint64_t seed,
                                 const char *only_case, fault *f);

// `wanted` has the fields up to `host`, and this fills in the rest.
const case_set *case_set_make(pool *p, case_set wanted, fault *f);

// Fails if the lab names a diagnosis that neither it nor the catalogue defines.
bool case_set_check_diagnoses(const case_set *set, fault *f);

// The suite's `timed` case. It is large, so it is made only when it is wanted.
const case_data *case_set_make_timed_case(pool *p, const case_set *set, const lab_suite *suite,
                                          fault *f);

// A shared library of the stand-ins, which holds no recipe. Its folder is the caller's to remove.
const char *case_set_build_stand_ins(pool *p, const case_set *set, fault *f);

// The compiler and the flags that host code is built with.
text_list case_set_compiler(pool *p, const case_set *set);

// Whether lab.ini says so, or a case has doubles that a kernel must take or give. A task's output
// does not count, since the host may work out a time or a ratio itself.
bool case_set_needs_doubles(const case_set *set);

#endif
