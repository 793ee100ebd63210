// A kit is one lab made ready for one seed: the course's side of the program compiled, and every
// case generated. A class shares one.
#ifndef RUN_CASE_SET_H
#define RUN_CASE_SET_H

#include "course/case_data.h"
#include "run/machine.h"

typedef struct {
    const machine *machine;
    const lab *lab;
    uint64_t seed;
    const char *only_case;                 // or NULL
    const char *folder;                    // main.o and the lab's headers
    const char *main_object;               // NULL where the host file has a main() of its own
    LIST_OF(case_data) cases;              // smallest first, and the hidden ones after the rest
    const struct own_headers *own_headers; // of one submission, after headers_attach()
} case_set;

// `only_case` keeps just the cases of that name.
const case_set *case_set_prepare(pool *p, const machine *w, const lab *l, uint64_t seed,
                                 const char *only_case, fault *f);

// The suite's `timed` case. It is large, so it is made only when it is wanted.
const case_data *case_set_make_timed_case(pool *p, const case_set *k, const lab_suite *suite,
                                          fault *f);

// The compiler and the flags that host code is built with.
text_list case_set_compiler(pool *p, const case_set *k);

// Whether the cases' simulated devices count. A plain run drops them for a task, unless it launches
// nothing and so may be about the device's limits.
bool case_set_limits_device(const machine *w, const lab_suite *suite);

// Whether lab.ini says so, or a case has doubles that a kernel must take or give. A task's output
// does not count, since the host may work out a time or a ratio itself.
bool case_set_needs_doubles(const case_set *k);

#endif
