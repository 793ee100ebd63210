// Parses a command line against a command's table of options.
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>

#include "class/folder/folder.h"
#include "class/jobs.h"
#include "cli/cli.h"
#include "report/report.h"

enum { FIRST_OPTION = 256, MOST_JOBS = 1024 };

static size_t option_count(const cli_command *command)
{
    size_t count = 0;
    while (command->options[count].name)
        count++;
    return count;
}

static const struct option *getopt_table(pool *p, const cli_command *command)
{
    size_t count = option_count(command);
    struct option *table = pool_alloc(p, (count + 1) * sizeof *table);
    for (size_t i = 0; i < count; i++)
        table[i] = (struct option){command->options[i].name,
                                   command->options[i].value ? required_argument : no_argument,
                                   NULL, FIRST_OPTION + (int)i};
    return table;
}

// The one short option is a compiler's: -D stands for --define. Returns that option's code, or 0.
static int code_of_define(const struct option *table)
{
    for (; table->name; table++)
        if (text_equal(table->name, "define"))
            return table->val;
    return 0;
}

static size_t count_after_dashes(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (text_equal(argv[i], "--"))
            return (size_t)(argc - i - 1);
    return 0;
}

bool cli_parse(cli_call *call, int argc, char **argv)
{
    const cli_command *command = call->command;
    const struct option *table = getopt_table(call->pool, command);
    call->repeats = pool_alloc(call->pool, option_count(command) * sizeof *call->repeats);
    size_t after_dashes = count_after_dashes(argc, argv); // before getopt moves them
    const int define = code_of_define(table);
    // To getopt, the error code -54 is the option -5 with the value 4.
    const char *letters = command == &explain_command ? ":0::1::2::3::4::5::6::7::8::9::"
                          : define                    ? ":D:"
                                                      : ":";
    for (int code = 0; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code >= '0' && code <= '9') {
            text_list_add(call->pool, &call->operands, argv[optind - 1]);
            continue;
        }
        if (code == ':' && optopt == 'D')
            return fault_input(&call->fault, "-D needs a value");
        code = code == 'D' ? define : code;
        if (code == ':' || (code >= FIRST_OPTION && optarg && optarg[0] == '\0'))
            return fault_input(&call->fault, "--%s needs a value",
                               command->options[(code == ':' ? optopt : code) - FIRST_OPTION].name);
        if (code < FIRST_OPTION)
            return fault_input(
                &call->fault, "'clkit %s' has no option %s; see 'clkit %s --help'", command->name,
                optopt > 0 && optopt < FIRST_OPTION ? text_format(call->pool, "-%c", optopt)
                                                    : argv[optind - 1],
                command->name);
        text_list_add(call->pool, &call->repeats[code - FIRST_OPTION], optarg ? optarg : "");
    }
    for (int i = optind; i < argc; i++)
        text_list_add(call->pool, &call->operands, argv[i]);
    call->after_dashes = after_dashes <= call->operands.count ? after_dashes : 0;
    return call->operands.count <= command->most_operands ||
           fault_input(&call->fault, "'%s' is one argument too many; see 'clkit %s --help'",
                       call->operands.items[command->most_operands], command->name);
}

const char *cli_operand(const cli_call *call, size_t index)
{
    return index < call->operands.count ? call->operands.items[index] : NULL;
}

const char *cli_value(const cli_call *call, const char *option)
{
    text_list values = cli_values(call, option);
    return values.count > 0 ? values.items[values.count - 1] : NULL;
}

text_list cli_values(const cli_call *call, const char *option)
{
    for (size_t i = 0; call->command->options[i].name; i++)
        if (text_equal(call->command->options[i].name, option))
            return call->repeats[i];
    abort(); // a command asked for an option that is not in its own table
}

bool cli_number(cli_call *call, const char *option, uint64_t lowest, uint64_t highest,
                uint64_t *number)
{
    const char *text = cli_value(call, option);
    if (!text || (text_to_number(text, number) && *number >= lowest && *number <= highest))
        return true;
    return fault_input(&call->fault,
                       "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                       option, lowest, highest, text);
}

bool cli_seed(cli_call *call, uint64_t largest, uint64_t *seed)
{
    if (getrandom(seed, sizeof *seed, 0) != sizeof *seed)
        return fault_machine(&call->fault, "the system gives no random numbers");
    *seed = *seed % largest + 1;
    return cli_number(call, "seed", 0, RESULT_LARGEST_SEED, seed);
}

bool cli_wants_json(cli_call *call, bool *json)
{
    const char *given = cli_value(call, "format");
    const char *format = given ? text_lower(call->pool, given) : "text";
    *json = text_equal(format, "json");
    return *json || text_equal(format, "text") ||
           fault_input(&call->fault, "--format takes text or json, not '%s'", given);
}

const device_profile *cli_profile(cli_call *call)
{
    const char *name = cli_value(call, "profile");
    const char *choices = NULL;
    const device_profile *profile = lab_find_device(call->pool, name ? name : "large", &choices);
    if (!profile)
        fault_input(&call->fault, "--profile takes one of %s, not '%s'", choices, name);
    return profile;
}

bool cli_page(cli_call *call, const char *option, const char **path)
{
    *path = cli_value(call, option);
    if (!*path)
        return true;
    const char *lower = text_lower(call->pool, *path);
    if (path_is_folder(*path) || !(text_ends(lower, ".html") || text_ends(lower, ".htm")))
        return fault_input(&call->fault, "--%s takes a file whose name ends in .html, not '%s'",
                           option, *path);
    return file_check_place(call->pool, *path, &call->fault);
}

bool cli_jobs(cli_call *call, unsigned *jobs)
{
    uint64_t number = jobs_processor_count();
    bool ok = cli_number(call, "jobs", 1, MOST_JOBS, &number);
    *jobs = (unsigned)number;
    return ok;
}

const lab *cli_lock_graded_lab(cli_call *call, const char *folder, int *lock)
{
    fault *f = &call->fault;
    const course *c = course_open_trusted(call->pool, NULL, f);
    const lab *l = c ? course_load_lab(call->pool, c, cli_value(call, "lab"), f) : NULL;
    return l && graded_open_existing(folder, f) && graded_lock(folder, lock, f) ? l : NULL;
}

exit_status cli_fail(cli_call *call)
{
    fflush(stdout);
    fprintf(stderr, "clkit: %s\n",
            ci_inert(call->pool, call->fault.message, sizeof call->fault.message));
    return call->fault.kind == FAULT_INPUT ? EXIT_BAD_INPUT : EXIT_MACHINE;
}
