// What the reference*.c files share. A lab needs only reference.h.
#ifndef REFERENCE_CASE_H
#define REFERENCE_CASE_H

#include <stdbool.h>

#include "case_format.h"
#include "reference.h"

enum { REF_PATH_BYTES = 4096, REF_NAME_BYTES = 64, REF_MOST_SPECIALS = 16 };

// Each role has a subfolder of the case, but for local arrays, which have only a size.
typedef enum { REF_INPUT, REF_EXPECTED, REF_TOLERANCE, REF_SUSPECT, REF_LOCAL } ref_role;

typedef struct ref_item {
    struct ref_item *next;
    ref_role role;
    char name[REF_NAME_BYTES];
    ocl_array array;
} ref_item;

// An argument that is an image or a sampler.
typedef struct {
    char name[REF_NAME_BYTES];
    launch_argument argument;
} ref_special;

// Texts are on the heap, and NULL while they are empty.
struct ref_case {
    char **parameters; // each is NAME=NUMBER
    size_t parameter_count;
    uint64_t random_state;
    ref_item *items;
    size_t suspect_count;
    char *launch_arguments;
    ref_grid grid;
    bool backwards;
    ref_special specials[REF_MOST_SPECIALS];
    size_t special_count;
    char *build_options;
    char *notes;
    char *simulated; // the lines given to ref_simulate
};

// reference_case.c
const ocl_array *ref_find(const ref_case *c, ref_role role, const char *name); // or NULL
const launch_argument *ref_find_special(const ref_case *c, const char *name);  // or NULL
void ref_free_case(ref_case *c);

// reference.c
_Noreturn void ref_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void ref_path(char path[REF_PATH_BYTES], const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool ref_parse_number(const char *text, uint64_t *number);
bool ref_is_array_file(const char *file_name);

// reference_save.c. It cuts up the case's texts, so a case is saved once.
void ref_save_case(ref_case *c, const char *folder);

// reference_stand_in.c. Prints an empty kernel for each stand-in, one to a line.
void ref_print_stand_ins(void);

// reference_compare.c. Returns whether every output is right.
bool ref_compare(const char *folder);

#endif
