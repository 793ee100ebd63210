// What a lab's reference makes of one case: inputs, the answer, and what it knows of mistakes.
// It is kept in memory, so that no answer is on disk while student code runs.
#ifndef COURSE_CASE_DATA_H
#define COURSE_CASE_DATA_H

#include "course/lab.h"

typedef struct {
    const char *name;
    ocl_array values;
    bytes file; // has no data if the values came from no reference
} case_input;

// An output as one known mistake would leave it.
typedef struct {
    const char *diagnosis;
    const char *message;
    ocl_array values;
} case_suspect;

typedef struct {
    const char *name;
    ocl_array values;
    bytes file;
    const double *tolerance; // for each element, or NULL
    const ocl_array *before; // the input that this output overwrites, or NULL
    bool is_picture;         // rows x columns, or rows x columns x 4
    LIST_OF(case_suspect) suspects;
} case_answer;

// How many work-items a kernel's first launch needs.
typedef struct {
    const char *kernel;
    size_t items[2]; // the second is 0 in one dimension
} case_work;

typedef struct {
    const lab_suite *suite;
    const lab_case *spec;
    LIST_OF(case_input) inputs;
    LIST_OF(case_answer) answers;
    LIST_OF(case_work) work;
    case_launch launch; // of no dimensions, if the reference gave none
    case_settings settings;
    size_t size; // the elements of its largest array
} case_data;

bool case_data_read(pool *p, const char *folder, case_data *data, fault *f);

// Writes what a run may see: the inputs, a kernel's launch, and the settings.
bool case_data_write_inputs(const case_data *data, const char *folder, fault *f);
bool case_data_write_settings(const case_settings *settings, const char *folder, fault *f);
bool case_data_write_answers(const case_data *data, const char *folder, fault *f);

// Returns what is wrong with the file, or NULL.
const char *case_data_parse_array(pool *p, bytes file, ocl_array *array);

#endif
