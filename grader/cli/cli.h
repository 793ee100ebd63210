// The commands, and what they share. Only this folder decides how the program exits.
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "result/progress.h"
#include "result/result.h"
#include "ship/originals.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_FINDINGS = 1, // points lost, or an audit's complaints
    EXIT_BAD_INPUT = 2,
    EXIT_MACHINE = 3
} exit_status;

typedef struct {
    const char *name;  // without its dashes
    const char *value; // what to call its value in help, or NULL for a switch
    const char *help;
} cli_option;

typedef struct cli_command cli_command;

// A command line that has been parsed.
typedef struct {
    pool *pool;
    const cli_command *command;
    text_list operands;
    size_t after_dashes; // how many of the operands, the last ones, followed "--"
    text_list *repeats;  // for each option, every value that it was given; "" for a switch
    fault fault;
} cli_call;

struct cli_command {
    const char *name;
    const char *operands; // as help shows them
    size_t most_operands;
    const char *summary;
    const cli_option *options; // ends with a NULL name
    exit_status (*run)(cli_call *call);
};

// In the order of the help. Each NAME_command is defined in the file of its name.
#define CLI_COMMANDS(X)                                                                            \
    X(check)                                                                                       \
    X(list)                                                                                        \
    X(watch)                                                                                       \
    X(hint)                                                                                        \
    X(reset)                                                                                       \
    X(doctor)                                                                                      \
    X(explain)                                                                                     \
    X(run)                                                                                         \
    X(count)                                                                                       \
    X(trace)                                                                                       \
    X(inspect)                                                                                     \
    X(grade)                                                                                       \
    X(attempts)                                                                                    \
    X(marks)                                                                                       \
    X(export)                                                                                      \
    X(quiz)                                                                                        \
    X(package)                                                                                     \
    X(autograde)                                                                                   \
    X(audit)                                                                                       \
    X(handout)                                                                                     \
    X(new_lab)

#define DECLARE_COMMAND(name) extern const cli_command name##_command;
CLI_COMMANDS(DECLARE_COMMAND)

extern const cli_command *const cli_commands[]; // ends with NULL

// What `clkit list` and `clkit hint` print, which `clkit watch` shows too.
bool list_print(FILE *out, pool *p, const course *c, fault *f);
void hint_print(FILE *out, pool *p, const course *c, const lab *l, const result *r);

// ---- Help, the manual page and completions, all from the commands' tables (help.c) ----

void help_print_overview(FILE *out);
void help_print_command(pool *p, const cli_command *command);
void help_print_manual(pool *p);

// Prints what may follow `words`, the finished words after "clkit", one choice a line. It prints
// nothing where the shell should offer files.
void help_print_completions(pool *p, char *const *words, size_t count);

// ---- The command line (arguments.c) ----

bool cli_parse(cli_call *call, int argc, char **argv);

const char *cli_operand(const cli_call *call, size_t index); // or NULL
const char *cli_value(const cli_call *call, const char *option);
text_list cli_values(const cli_call *call, const char *option); // of an option that may repeat

// Leaves `number` alone if the option was not given.
bool cli_number(cli_call *call, const char *option, uint64_t lowest, uint64_t highest,
                uint64_t *number);

// Short enough to type into a replay command.
enum { LARGEST_RANDOM_SEED = 9999 };

// --seed, or else a random one of at most `largest`.
bool cli_seed(cli_call *call, uint64_t largest, uint64_t *seed);

// --format, which is text or json.
bool cli_wants_json(cli_call *call, bool *json);

// --profile, or else the large device. NULL after a fault.
const device_profile *cli_profile(cli_call *call);

// An option that names a web page to write. `path` becomes NULL if it was not given.
bool cli_page(cli_call *call, const char *option, const char **path);

// --jobs, or else the number of processors.
bool cli_jobs(cli_call *call, unsigned *jobs);

// Loads the lab that --lab names, and locks the graded folder, which must exist. The caller closes
// `lock` unless this returns NULL.
const lab *cli_lock_graded_lab(cli_call *call, const char *folder, int *lock);

// Prints the call's fault and returns the status that goes with it.
exit_status cli_fail(cli_call *call);

// ---- A student's work on the labs (work.c) ----

typedef enum { LAB_NOT_STARTED, LAB_EDITED, LAB_SCORED, LAB_DONE } lab_state;

typedef struct {
    const lab *lab;
    lab_state state;
    const result *last;  // the last full check, or NULL; the files may have changed since
    const char *problem; // why the lab's progress cannot be read, or NULL
    lowest_costs costs;
} lab_status;

bool work_status(pool *p, const course *c, const char *name, lab_status *s, fault *f);

// Whether the lab's files in `folder` differ from its starter, as text.
bool work_is_started(pool *p, const lab *l, const char *folder);

// The first lab that is not done, from the one after `after` (or the first) and round again.
// `name` becomes NULL if there is none.
bool work_next_lab(pool *p, const course *c, const char *after, const char **name, fault *f);

// In a lab of puzzles, the first with a check that did not pass. Otherwise NULL.
const lab_suite *work_current_puzzle(const lab *l, const result *r);

// The result with only that puzzle's checks.
const result *work_puzzle_result(pool *p, const lab *l, const lab_suite *puzzle, const result *r);

// Records a full check of the lab's own files. Returns a warning if it could not, or else NULL.
const char *work_record(pool *p, const course *c, const submission *files, const result *r);

// Returns `c`, which may be NULL, once any work that git left in a moved lab's .starter/ is back.
const course *work_recover(pool *p, const course *c);

// The course of a command that has the option --from.
const course *work_open_course(cli_call *call);

// The lab that the call names, or whose folder the process is in, or else the first that is not
// done, which it announces.
const lab *work_choose_lab(cli_call *call, const course *c);

// Reads the work in `from`, or in the lab's folder if that is NULL. Returns the lab to grade it by,
// which is originals_lab(), and prints that one's warning.
const lab *work_read(cli_call *call, const course *c, const lab *l, const char *from,
                     submission *files);

#endif
