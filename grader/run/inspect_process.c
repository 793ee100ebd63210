#include "run/inspect_process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int stopping_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static volatile sig_atomic_t running;

// What a terminal sends has reached the command already.
static void pass_on(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (running > 0 && info->si_code <= 0)
        kill(running, number);
}

static int wait_for(pid_t child)
{
    struct sigaction before[COUNT_OF(stopping_signals)];
    const struct sigaction relay = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    running = child;
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        sigaction(stopping_signals[i], &relay, &before[i]);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    running = 0;
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        sigaction(stopping_signals[i], &before[i], NULL);
    return status;
}

// In the child. If it cannot become the command, it writes errno to `complaints`.
static _Noreturn void become(pool *p, text_list argv, text_list variables, int output,
                             int complaints)
{
    char **words = (char **)pool_alloc(p, (argv.count + 1) * sizeof *words);
    for (size_t i = 0; i < argv.count; i++)
        words[i] = text_format(p, "%s", argv.items[i]);
    for (size_t i = 0; i < variables.count; i++)
        putenv(text_format(p, "%s", variables.items[i]));
    if (words[0] && (output == STDOUT_FILENO || dup2(output, STDOUT_FILENO) >= 0))
        execvp(words[0], words);
    int error = errno;
    _exit(write(complaints, &error, sizeof error) < 0 ? 126 : 127);
}

bool process_run(pool *p, text_list argv, text_list variables, int output, int *status, fault *f)
{
    int complaints[2];
    if (pipe2(complaints, O_CLOEXEC) != 0)
        return fault_machine(f, "cannot make a pipe: %s", strerror(errno));
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become(p, argv, variables, output, complaints[1]);
    int error = errno;
    close(complaints[1]);
    if (child > 0)
        *status = wait_for(child);
    bool started = read(complaints[0], &error, sizeof error) <= 0;
    close(complaints[0]);
    if (child < 0)
        return fault_machine(f, "cannot start a process: %s", strerror(error));
    const char *name = argv.items[0];
    bool is_here = error == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0;
    return started || fault_input(f, "cannot run %s: %s%s", name, strerror(error),
                                  is_here ? text_format(p, "; did you mean ./%s?", name) : "");
}
