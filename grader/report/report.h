// Reports: text, web pages, and the formats of CI services and other programs. Each is a function
// of result records, and none trusts their text.
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/event.h"
#include "result/result.h"

// ---- Text (text.c, brief.c and summary.c) ----

// Whether this stream should get colour: a terminal, unless NO_COLOR is set or TERM is dumb.
bool report_wants_colour(FILE *out);

// Prints words in lines of at most 80 columns, each after `indent` spaces. `label` starts the first.
void report_paragraph(FILE *out, int indent, const char *label, const char *text);

// "FILE:LINE:COLUMN", as far as those are known.
const char *report_place(pool *p, const char *file, unsigned line, unsigned column);

// Feedback for a terminal, on every check or on the first cause. If the files are in `folder`, which
// may be NULL, each place has their path from the working folder.
const char *report_full(pool *p, const result *r, const char *folder, bool colour);
const char *report_brief(pool *p, const result *r, const char *folder, bool colour);

// How many lines `clkit check` prints without --all. One mistake must fit in REPORT_BRIEF_LINES.
enum { REPORT_BRIEF_LINES = 40 };
size_t report_brief_lines(pool *p, const result *r);

// Full feedback with the files' bare names, to be stored or sent.
void report_text(FILE *out, const result *r, bool colour);

// The same as a string.
const char *report_feedback(pool *p, const result *r, bool colour);

// Full feedback without its title. `first_failure` becomes the line, from 0, of the first check that
// failed or has an error, or else 0.
const char *report_feedback_body(pool *p, const result *r, const char *folder, bool colour,
                                 size_t *first_failure);

// One check of that feedback, with and without the line that has its status, name and points.
const char *report_check(pool *p, const check_result *check);
const char *report_check_details(pool *p, const check_result *check, const char *folder);

// Feedback shows checks by rank: passes, failures with a root cause, other failures, skips.
enum { REPORT_RANKS = 4 };
int report_rank(const check_result *check);

// The first check that neither passed nor waits for a mark, in the order of that feedback, or NULL.
const check_result *report_first_problem(const result *r);

// "NAME (ID)", or just the id if there is no other name, or "" for nobody.
const char *report_student(pool *p, const result *r);

// What `clkit inspect` found: diagnoses without points.
void report_inspection(FILE *out, const result *r, bool colour);

// A table with a row for each lab, and their total.
void report_summary(FILE *out, result_list records);

// Its parts: "60/100" or why there is no score, the first cause, and a sentence with the total.
const char *report_points(pool *p, const result *r);
const char *report_outcome(pool *p, const result *r);
const char *report_total(pool *p, result_list records);

// What follows a score: ", with 10 points waiting for a mark", or "" for none.
const char *report_waiting(pool *p, unsigned points);

// ---- Text that is safe in a CI job's log (ci.c) ----

// Printable text, cut near `limit` bytes, that gives no order to GitHub's runner or to GitLab.
// A space breaks up each "##[", each "[[ATTACHMENT" and each "::" that starts a line.
const char *ci_inert(pool *p, const char *text, size_t limit);

// The same for JSON, whose values stay as they are.
const char *ci_inert_json(pool *p, const char *json);

// A student's feedback, inert.
const char *ci_feedback(pool *p, const result *r);

// An inert line about the command itself, on the standard error. NULL prints nothing.
void report_notice(pool *p, const char *text);

// A variable of the job, unless it is unset or empty.
const char *ci_variable(const char *name, const char *otherwise);

// ---- The formats of `clkit check` (ci.c, and a file for each service) ----

// What one call has graded.
typedef struct {
    pool *pool;
    const char *course_root;
    result_list records;
    text_list folders; // where each record's files are
    bool is_list;      // --started, which may find any number of labs
    bool shows_all;    // --all
} graded_labs;

// A new format is a function here and a row of the table in ci.c.
typedef struct {
    const char *name;
    bool (*prepare)(pool *p, fault *f);                // before any grading; may be NULL
    void (*after_lab)(const graded_labs *labs);        // shows the newest record; may be NULL
    bool (*finish)(const graded_labs *labs, fault *f); // prints the report
    bool reports_faults;      // a lab that the machine cannot grade becomes a record with an error
    bool lost_points_succeed; // the exit status is 0 where it would be 1
} report_format;

// The one of that name, or text for NULL. NULL after a fault.
const report_format *report_find_format(pool *p, const char *name, fault *f);

// JUnit XML, with a suite for each lab and a case for each check.
const char *report_junit(pool *p, result_list records);

// Gradescope's results.json. Its leaderboard, if it has one, ranks the costs of grades.
const char *report_gradescope(pool *p, result_list records, bool has_leaderboard);

// Until `visibility` allows more, a student sees only what was made of the upload's files.
const char *report_gradescope_held(pool *p, const result *r, const char *visibility);

// GitHub's workflow commands. `paths[i]` lists the files of record i, from the repository's root.
void report_github_annotations(FILE *out, result_list records, const text_list *paths);

// Markdown for the job's summary page.
void report_github_summary(FILE *out, result_list records);

// Ends the log with the annotations, and appends the summary to $GITHUB_STEP_SUMMARY if that is set.
bool report_github_finish(const graded_labs *labs, fault *f);

// What Classroom 50 wants to be told about the submission itself.
typedef struct {
    const char *classroom;
    const char *assignment;
    const char *assignment_type;
    const char *owner;
    const char *submission;
    const char *commit;
    const char *release;
    const char *review;
    const char *datetime;
} classroom_facts;

// result.json. Unless every record is a grade it has no tests and 0 of 0 points, which is that
// system's form for an error.
const char *report_classroom50(pool *p, result_list records, const classroom_facts *facts);

// Checks the job's variables, and removes an old result.json so that it cannot pass for this run's.
bool report_classroom50_prepare(pool *p, fault *f);

// Prints the result and writes it to ./result.json.
bool report_classroom50_finish(const graded_labs *labs, fault *f);

// ---- Costs side by side (costs.c) ----

// A sentence that sets a count beside the solution's and the best known. It must have a `solution`.
const char *report_comparison(pool *p, const check_count *count);

// One student's place in a class.
typedef struct {
    const char *check;
    const char *student;
    const char *link;
    check_count count;
} ranked_cost;

typedef LIST_OF(ranked_cost) ranked_costs;

// Adds copies of the record's costs.
void report_keep_costs(pool *p, ranked_costs *costs, const result *r, const char *link);

// A card of the class's page for each check, lowest cost first. It sorts `costs`.
void report_cost_ranks(FILE *out, ranked_costs costs);

// ---- Work that is alike (alike.c) ----

typedef enum { ALIKE_SOLUTION, ALIKE_FENCES, ALIKE_EACH_OTHER } alike_kind;

typedef struct {
    const char *name;
    const char *path; // of their feedback, from the folder of the class's page
} alike_student;

// Every one of the students has every one of the files.
typedef struct {
    alike_kind kind;
    text_list files;
    LIST_OF(alike_student) students;
} alike_group;

typedef LIST_OF(alike_group) alike_groups;

// A card of the class's page, or nothing if there is no group.
void report_alike(FILE *out, alike_groups groups);

// ---- What `clkit count` prints (counts.c) ----

typedef struct {
    const char *header; // NULL for kernel.cl
    unsigned line;
    const char *source; // or NULL
    measurement_list counts;
} counted_line;

typedef struct {
    const char *limit;      // its measure
    const char *limit_name; // in words
    diagnosis cause;
    counted_line line; // its `line` is 0 if none is to blame
    const char *gain;
    uint64_t cost_after;
} counted_advice;

typedef struct {
    const char *kernel;
    const char *name;
    text_list parameters;
    unsigned warp_width;
    unsigned banks;
    bool is_right;
    bool is_given; // on the command line, so it may break the kernel's contract
    uint64_t cost;
    LIST_OF(counted_advice) advice; // the main limit first
    measurement_list totals;
    LIST_OF(check_result) checks; // those that count this case: their names and counts
    LIST_OF(counted_line) lines;
} counted_case;

typedef LIST_OF(counted_case) counted_cases;

void report_counts(FILE *out, const char *lab_number, counted_cases cases, bool with_counters);
const char *report_counts_json(pool *p, const char *lab, counted_cases cases);

// For a launch of the user's own: its advice and cost, and the same with every count as JSON.
void report_limits(FILE *out, const counted_case *c);
struct json_t *report_limits_value(const counted_case *c);

// ---- Pictures as files (pictures.c) ----

#define REPORT_DIFFERENCE_KEY                                                                      \
    "In the difference, black is right, red to yellow is more and more wrong, and blue was never " \
    "written."

// Replaces `folder` with one set of PNG files for each kernel or task, and prints their paths. If
// it is NULL or cannot be made, they go to a new folder among the temporary files.
bool report_pictures(FILE *out, pool *p, const result *r, const char *folder, bool is_brief,
                     fault *f);

// How many lines that prints when it is brief, and names only the folder.
size_t report_pictures_brief_lines(pool *p, const result *r);

// ---- Web pages, each of which stands alone (*_page.c) ----

// The page of `clkit trace`, for the JSON that trace_data() makes.
const char *report_trace_page(pool *p, const char *json);

// index.html: how the class did on each lab. Records pass through one at a time, and each leaves
// only its table row and its share of the totals.
typedef struct class_page class_page;

class_page *class_page_new(pool *p);

// `feedback` is the path of the student's page, from the folder of this one.
void class_page_add(class_page *page, const result *r, const char *feedback);

// For a lab that has had a record. The groups must last as long as the page.
void class_page_set_alike(class_page *page, const char *lab_name, alike_groups groups);

// The term's totals, as HTML that stands before the labs.
void class_page_set_term(class_page *page, const char *html);

// Call it once, even after a failure: it closes the page's streams.
bytes class_page_finish(class_page *page);

// ---- A class's files for other programs (class_files.c) ----

// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
// NULL is an empty cell, and `after` ends it.
void report_csv_cell(FILE *out, const char *text, char after);

// grades.csv. A record that is no final grade has an empty score.
void report_csv_header(FILE *out);
void report_csv_row(FILE *out, const result *r);

typedef struct {
    const char *name;
    const char *text;
} source_file;

typedef LIST_OF(source_file) source_list;

// The class's code in the forms that similarity tools read, under similarity/LAB/:
//
//     students/ID/, starter/     JPlag's submissions and base code, in files that end in .c
//     joined/ID.c, starter.c     the same with one file each, since Dolos compares single files
//     info.csv                   Dolos's list of those
typedef struct similarity_tree similarity_tree;

similarity_tree *similarity_new(pool *p, const char *folder);

// `name` is the student's folder among the records. A student with no files is left out.
bool similarity_add(similarity_tree *tree, const char *name, const result *r, source_list files,
                    fault *f);

// Writes the starter and info.csv, and removes whoever was not added.
bool similarity_finish(similarity_tree *tree, source_list starter, fault *f);

#endif
