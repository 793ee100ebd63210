// A lab, as its lab.ini describes it. docs/lab-ini.md is the reference for the format.
#ifndef COURSE_LAB_H
#define COURSE_LAB_H

#include "base/ini_file.h"
#include "case_format.h"
#include "course/submission.h"

#define LAB_HOST_FILE "host.c"
#define LAB_KERNEL_FILE "kernel.cl"

enum { LAB_FORMAT = 1, LAB_POINTS = 100 };

// What a check can hold code to. A set of rules is these bits.
typedef enum {
    RULE_NONE = 0,
    RULE_BOUNDS = 1 << 0,
    RULE_RACES = 1 << 1,
    RULE_BARRIERS = 1 << 2,
    RULE_UNSET = 1 << 3,
    RULE_CALLS = 1 << 4,
    RULE_ORDER = 1 << 5,
    RULE_LEAKS = 1 << 6,
    RULE_MEMORY = 1 << 7,
    RULE_LOCAL_SIZE = 1 << 8,
    RULE_FEWEST_GROUPS = 1 << 9,
    RULE_KERNEL_LIMIT = 1 << 10,
    RULE_FULL_GROUPS = 1 << 11,
    KERNEL_RULES = RULE_BOUNDS | RULE_RACES | RULE_BARRIERS | RULE_UNSET,
    HOST_RULES = RULE_CALLS | RULE_ORDER | RULE_LEAKS | RULE_MEMORY,
    LAUNCH_RULES = RULE_LOCAL_SIZE | RULE_FEWEST_GROUPS | RULE_KERNEL_LIMIT | RULE_FULL_GROUPS
} lab_rule;

typedef enum {
    CHECK_KERNEL_OUTPUT,
    CHECK_KERNEL_SAFETY,
    CHECK_KERNEL_COUNT,
    CHECK_PROGRAM_OUTPUT,
    CHECK_PROGRAM_SAFETY,
    CHECK_LAUNCH_SHAPE,
    CHECK_HOST_COUNT,
    CHECK_MANUAL,
    CHECK_PROJECT_BUILDS,
    CHECK_PROJECT_RUNS,
    CHECK_PROJECT_LAUNCHES,
    CHECK_PROJECT_SAFETY,
    CHECK_KIND_COUNT
} lab_check_kind;

typedef struct {
    const char *name;
    bool on_kernels;  // else on tasks
    unsigned rules;   // those that it may name
    const char *keys; // those that only this kind has
} kind_form;

extern const kind_form kind_forms[CHECK_KIND_COUNT];

typedef struct {
    const char *name;
    text_list parameters; // each "NAME=NUMBER"
    const device_profile *device;
    LIST_OF(kernel_limit) limits; // of kernels that this device allows less than the others
    const char *secret; // for a hidden case, a digest of the file that lists it; else NULL
    unsigned line;
} lab_case;

// The cases of one kernel, or of one task of the whole program.
typedef struct {
    bool is_kernel;
    const char *name;
    const char *recipe;
    const char *puzzle; // what the kernel must do, in a lab of puzzles; else NULL
    bool launches;
    bool fails_calls;      // the host's calls are made to fail in turn
    bool tidies_up;        // and what it has allocated by then must not be lost
    text_list same_groups; // kernels that the host must launch with one local size
    text_list required_kernels;
    bool names_inputs;     // that its kernels must read; or else any large one will do
    text_list read_inputs; // those
    size_t host_tail;      // the last elements, which the host may do itself
    LIST_OF(lab_case) cases;
    const lab_case *timed; // a large launch to time on a real device, or NULL
    unsigned line;
} lab_suite;

typedef struct {
    const char *name;
    lab_check_kind kind;
    unsigned points;
    text_list suites;
    text_list needs;
    text_list hints;
    const char *rubric; // in a manual check, with a line for each time that the key stands
    unsigned rules;     // 0 in a safety check: all that no other check names
    const char *measure;
    uint64_t at_least;
    uint64_t at_most;
    const char *diagnosis;
    const lab_case *counted; // in a kernel-count check, with the next four
    uint64_t full;           // at most this earns all the points
    uint64_t zero;           // at least this earns none
    uint64_t solution;       // the solution's count, or 0 if the lab does not say
    uint64_t best;           // likewise for the fastest alternative
    unsigned line;
} lab_check;

typedef struct {
    const char *id;
    const char *why; // this and the next may be NULL for a built-in id, which then keeps its own
    const char *advice;
    text_list hints;
} lab_diagnosis;

typedef struct {
    const char *name; // "04-grid-rounding"
    const char *folder;
    const char *manifest; // the path of lab.ini
    const char *title;
    text_list files;
    text_list build_options;           // the ways in which hosts build kernel.cl; never empty
    const char *make_build, *make_run; // an open project's targets; NULL in any other lab
    bool needs_doubles;
    unsigned budget; // how many times the usual work the simulator and the reference may do
    unsigned cpu_seconds;
    unsigned memory_mb;
    LIST_OF(lab_suite) suites;
    LIST_OF(lab_check) checks;
    LIST_OF(lab_diagnosis) diagnoses;
} lab;

const lab *lab_load(pool *p, const char *folder, fault *f);
const lab *lab_from_ini(pool *p, const char *folder, const ini_file *ini, fault *f);

// The lab with the cases of a hidden.ini added, if `path` exists.
const lab *lab_with_hidden_cases(pool *p, const lab *l, const char *path, fault *f);

const char *lab_number(pool *p, const lab *l); // "04"
bool lab_is_project(const lab *l); // then it has no suites, and no host.c that is the lab's
bool check_is_of_project(const lab_check *check);
bool lab_has_kernels(const lab *l);
bool lab_has_host(const lab *l);
bool lab_has_puzzles(const lab *l); // then each of its suites is one
const lab_suite *lab_find_suite(const lab *l, bool is_kernel, const char *name);
const lab_case *lab_find_case(const lab_suite *suite, const char *name);
const lab_check *lab_find_check(const lab *l, const char *name);
const lab_check *lab_cost_check(const lab *l); // the first on `cost` that has `solution`, or NULL
const lab_diagnosis *lab_find_diagnosis(const lab *l, const char *id);

bool lab_counts_case(const lab *l, const lab_case *c);
bool lab_check_covers(const lab_check *check, const lab_suite *suite);

// The rules that this check holds one of its suites to. A project's suite is NULL.
unsigned lab_check_rules(const lab *l, const lab_check *check, const lab_suite *suite);

// ---- The fixed names that a lab.ini may use ----

extern const char *const kernel_measures[]; // ends with NULL

// Finds a name in any letter case, or returns NULL and lists the choices.
const device_profile *lab_find_device(pool *p, const char *name, const char **choices);

unsigned lab_find_rule(const char *name); // RULE_NONE if there is no such rule
const char *lab_rule_names(pool *p, unsigned rules);
const device_profile *lab_default_device(void);

#endif
