// clkit: finds the command and runs it.
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "cli/cli.h"

#define LIST_COMMAND(name) &name##_command,
const cli_command *const cli_commands[] = {CLI_COMMANDS(LIST_COMMAND) NULL};

static const cli_command *find_command(const char *name)
{
    for (size_t i = 0; cli_commands[i]; i++)
        if (text_equal(cli_commands[i]->name, name))
            return cli_commands[i];
    return NULL;
}

static bool is_help(const char *argument)
{
    return text_equal(argument, "--help") || text_equal(argument, "-h");
}

static bool asks_for_help(int argc, char **argv)
{
    for (int i = 1; i < argc && !text_equal(argv[i], "--"); i++)
        if (is_help(argv[i]))
            return true;
    return text_equal(argv[1], "help");
}

// --manual is for `make install`, and --complete for the shell.
static bool describe_program(pool *p, int argc, char **argv)
{
    if (text_equal(argv[1], "--version"))
        puts("clkit " CLKIT_VERSION);
    else if (text_equal(argv[1], "--manual"))
        help_print_manual(p);
    else if (text_equal(argv[1], "--complete"))
        help_print_completions(p, argv + 2, (size_t)argc - 2);
    else
        return false;
    return true;
}

static exit_status dispatch(cli_call *call, int argc, char **argv)
{
    if (argc < 2) {
        help_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (describe_program(call->pool, argc, argv))
        return EXIT_OK;
    const char *name = is_help(argv[1]) || text_equal(argv[1], "help") ? argv[2] : argv[1];
    if (!name) {
        help_print_overview(stdout);
        return EXIT_OK;
    }
    call->command = find_command(name);
    if (!call->command) {
        fault_input(&call->fault, "there is no command '%s'; see 'clkit --help'", name);
        return cli_fail(call);
    }
    if (asks_for_help(argc, argv)) {
        help_print_command(call->pool, call->command);
        return EXIT_OK;
    }
    return cli_parse(call, argc - 1, argv + 1) ? call->command->run(call) : cli_fail(call);
}

int main(int argc, char **argv)
{
    // A parent that ignores SIGCHLD would pass that on, and no child could then be waited for.
    signal(SIGCHLD, SIG_DFL);
    cli_call call = {.pool = pool_new()};
    exit_status status = dispatch(&call, argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fault_machine(&call.fault, "cannot write the output: %s", strerror(errno));
        status = cli_fail(&call);
    }
    pool_free(call.pool);
    return (int)status;
}
