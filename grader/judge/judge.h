// The judge: evidence in, a result out. It starts no process and reads no file.
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include <jansson.h>

#include "judge/advice.h"
#include "result/result.h"
#include "run/evidence.h"

// What the commands that feedback offers must name, for the same files to be graded again.
typedef struct {
    const char *from;   // a folder, or NULL
    const char *device; // a spec, or NULL
} replay_options;

// It cannot fail: a fault of the machine becomes an `error` in the result.
result *judge_evidence(pool *p, const evidence *e, const replay_options *replay);

// For the evidence of `clkit inspect`. The result has one check.
result *judge_inspection(pool *p, const evidence *e);

// Likewise for `clkit run`. `file` is the user's name for kernel.cl. With NULL, lines stay as the
// compilers number them.
result *judge_own_launch(pool *p, const evidence *e, const char *file);

// Why the events of one of these runs may leave something out, or NULL.
const char *gap_in_runs(run_list runs);

// Rewrites "host.c:N" and "kernel.cl:N", and "line N" as a line of `file`, where they stand for
// lines of a student's own headers. NULL stays NULL.
const char *header_lines_in_text(pool *p, const evidence *e, const char *file, const char *text);

// "1024 work-items, 16 groups of 64"
const char *launch_text(pool *p, const launch *l);

// What the simulator counted in a kernel's run.
launch_counts counts_of_run(const case_run *r);

// ---- Real times, which are information and change no score ----

// Whether the kernel has a `timed` case, and has passed its output and safety checks.
bool timing_is_wanted(const lab *l, const lab_suite *suite, const result *r);

void timing_add(pool *p, const lab_suite *suite, const timed_launch *timed, result *r);

// ---- The page of `clkit trace` ----

// A small run that has something to show, and that fails if any does. NULL if none was made.
const case_run *trace_choose(pool *p, const evidence *e);

// What the checks say of this one run.
const result *trace_judge(pool *p, const evidence *e, const case_run *r,
                          const replay_options *replay);

// What a page says of the launch that it draws. Any of the pointers may be NULL.
typedef struct {
    const char *title, *kernel, *case_name, *launch, *source;
    const char *file; // what to call the source, if not kernel.cl
    uint64_t seed;
    bool finished;
    const result *judged;
    const case_run *run;      // for its counts, and for its case's roles, shapes and answers
    const evidence *evidence; // for the places of lines in headers
} trace_subject;

// The JSON that the page draws, or NULL if the recording is not sound.
const char *trace_page_data(pool *p, const char *recording, const trace_subject *s);

// The same, for a run of a lab's case.
const char *trace_data(pool *p, const evidence *e, const case_run *recorded, const result *judged);

// Any text is safe to pass. Returns NULL unless every part has the right form, every number is in
// range, and there are no other keys. The caller releases the result.
json_t *recording_parse(const char *text);

#endif
