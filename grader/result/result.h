// The result record: all that is known about one submission to one lab. Every report is a function
// of this alone. docs/results.md describes its JSON form.
//
// Text in a record is printable UTF-8. An optional string is NULL, an unknown line or column 0.
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "base/file.h"

enum { RESULT_FORMAT = 1 };

// The largest whole number that every JSON reader holds exactly.
#define RESULT_LARGEST_SEED ((UINT64_C(1) << 53) - 1)

typedef enum {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_SKIP,   // something that it needs failed or is not installed
    STATUS_ERROR,  // the grader or the machine is at fault
    STATUS_WAITING // for a mark by hand
} check_status;

typedef struct {
    const char *element; // "y[960]"
    const char *expected;
    const char *actual;
} wrong_value;

// A wrong output that is a picture. The three are PNG files in base64.
typedef struct {
    const char *caption; // NULL if there are no pictures
    const char *expected;
    const char *actual;
    const char *difference;
} picture_set;

typedef struct {
    const char *id;
    const char *message; // what happened
    const char *why;
    const char *advice; // what to try
    const char *file;
    unsigned line;
    unsigned column;     // on that line, in bytes from 1
    unsigned other_line; // the second half of a race
    const char *source;  // the text of `line`
    const char *other_source;
    const char *subject; // "kernel saxpy" or "task saxpy"
    const char *case_name;
    const char *case_text; // "n = 1000, local = 64"
    const char *log;       // lines to show as they are, such as a compiler's
    LIST_OF(wrong_value) samples;
    picture_set pictures;
    const char *replay;
    const char *trace;        // the command that draws this case of a kernel
    const char *follows_from; // the id of the diagnosis that explains this one
} diagnosis;

typedef LIST_OF(diagnosis) diagnosis_list;

// What a kernel-count check measured, and its thresholds.
typedef struct {
    const char *measure; // NULL if nothing was counted
    uint64_t value;
    uint64_t full;
    uint64_t zero;
    uint64_t solution; // what the lab's solution measures, or 0 if the lab does not say
    uint64_t best;     // likewise for the best kernel that is known
} check_count;

// What a marker wrote.
typedef struct {
    const char *file; // one of the student's, or NULL if the comment is on the work as a whole
    unsigned line;
    const char *text;
} mark_comment;

typedef LIST_OF(mark_comment) mark_comments;

typedef struct {
    const char *name;
    check_status status;
    unsigned score;
    unsigned max_score;
    const char *reason; // for a check that did not pass and has no diagnosis of its own
    diagnosis_list diagnoses;
    check_count count;
    const char *rubric;  // set if, and only if, a person marks this check
    unsigned hundredths; // of a point, on top of `score`; only a mark has them or comments
    mark_comments comments;
} check_result;

// A compiler's warning, or the monitor's advice. It costs no points.
typedef struct {
    const char *file;
    unsigned line, column;
    const char *message;
} warning;

typedef LIST_OF(warning) warning_list;

// What the source of a class says about one student's work. It plays no part in the score.
typedef struct {
    const char *student; // the id that the source uses
    const char *name;
    text_list aliases;     // other ids, such as an e-mail address
    const char *submitted; // ISO 8601, with an offset only if the source gives one
    bool late;             // as the source marks it
    const char *review;    // why a person must look before this is a grade
    text_list notes;       // how the files were found
} handin_facts;

// One large launch on a real device. It earns no points.
typedef struct {
    const char *kernel;
    const char *case_text;
    const char *problem; // why there are no figures
    double ms;
    double gb_per_s;
    bool on_cpu;
} timing;

typedef struct {
    const char *lab;
    const char *title;
    handin_facts handin;
    const char *fingerprint; // of all that the grade depends on
    bool stalled;            // a limit on the clock ended a run, which a busy machine can cause
    uint64_t seed;
    const char *device;
    text_list protections;    // the sandbox's layers that were in force
    bool weak_sandbox;        // they did not keep the code from other files
    const char *only_case;    // set when one case was replayed, so that the score is no grade
    const char *incomplete;   // why some checks could not run on this machine
    const char *device_fault; // where the device failed on right code, and the simulator decided
    const char *stand_ins;    // says which kernels were replaced while the host was judged
    const int *exit_status;   // of the program that `clkit inspect` ran, else NULL
    LIST_OF(check_result) checks;
    warning_list warnings;
    LIST_OF(timing) timings;
} result;

typedef LIST_OF(const result *) result_list;

void result_list_add(pool *p, result_list *list, const result *r);

// A mark by hand may hold a part of a point, which result_score() leaves out.
double result_points(const result *r);
double result_check_points(const check_result *check);
unsigned result_score(const result *r);
unsigned result_waiting_points(const result *r); // the most that marks by hand can still add
unsigned result_max_score(const result *r);
bool result_has_status(const result *r, check_status status);
const diagnosis *result_find_diagnosis(const result *r, const char *id);

// The distinct ids of the diagnoses that no other explains.
text_list result_causes(pool *p, const result *r);

// The check's first diagnosis that no other explains, or NULL.
const diagnosis *result_check_cause(const check_result *check);

// Whether the check has a cost to set beside the solution's. Only a right and safe kernel is counted.
bool result_check_has_cost(const check_result *check);

const char *result_status_name(check_status status);

// Whether every check was judged.
bool result_is_complete(const result *r);

// And nothing waits for a person's review.
bool result_is_grade(const result *r);

// And no check waits for its mark, so that the grade can be exported.
bool result_is_final(const result *r);

// Whether a point was lost. Those that wait for a mark are not.
bool result_lost_points(const result *r);

// Whether no point was lost, with no check left out.
bool result_has_full_marks(const result *r);

// "graded", "review", "incomplete" or "error". Only the first is a grade.
const char *result_standing(const result *r);

// The same for a class's reports, where a grade that is not final is "unmarked".
const char *result_final_standing(const result *r);

const char *result_to_json(pool *p, const result *r);
const result *result_from_json(pool *p, const char *name, bytes json, fault *f);

// The same as jansson's values, for a file that holds a record or a diagnosis among other things.
// The caller releases a new value.
struct json_t *result_to_value(const result *r);
struct json_t *result_diagnosis_to_value(const diagnosis *d);
const result *result_from_value(pool *p, const char *name, const struct json_t *value, fault *f);

// Releases the value, and returns its text as records are written: indented, with a last newline.
const char *result_value_text(pool *p, struct json_t *value);

bool result_store(const result *r, const char *path, fault *f);
const result *result_load(pool *p, const char *path, fault *f);

#endif
