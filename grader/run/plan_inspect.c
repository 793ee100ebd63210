// The plan of `clkit inspect`: runs a user's own program, outside the sandbox, with the probes added
// to their environment.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/steps.h"

// ---- Starting a command of the user's ----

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
    char *const *words = (char *const *)text_list_null_ended(p, argv);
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

// ---- Inspecting it ----

// NAME=VALUE, with the user's value between the two given parts if it is heeded. Any part may be empty.
static const char *around(pool *p, const char *name, bool heeds_user, const char *before,
                          const char *after)
{
    const char *parts[] = {before, heeds_user ? getenv(name) : NULL, after};
    text_list present = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i] && parts[i][0])
            text_list_add(p, &present, parts[i]);
    return text_format(p, "%s=%s", name, text_join(p, present, ":"));
}

text_list inspection_variables(pool *p, const machine *m, const char *folder, bool heeds_user)
{
    // The loader is there for a program that opens it itself, and gets the monitor in its place.
    const char *probes =
        text_format(p, "%s:%s:libOpenCL.so.1", scratch_tool(p, &m->scratch, "redirect.so"),
                    scratch_tool(p, &m->scratch, "monitor.so"));
    // LeakSanitizer would blame PoCL's leaks on the program.
    const char *log = text_format(p, "symbolize=0:log_path='%s/" JOURNAL_SANITIZER "'", folder);
    const char *needed = text_format(p, "verify_asan_link_order=0:detect_leaks=0:%s", log);
    return words_of(p, around(p, "LD_PRELOAD", heeds_user, NULL, probes),
                    around(p, "ASAN_OPTIONS", heeds_user,
                           "allocator_may_return_null=1:alloc_dealloc_mismatch=0:handle_abort=1",
                           needed),
                    around(p, "UBSAN_OPTIONS", heeds_user, NULL, log),
                    text_format(p, "CLKIT_EVENTS=%s/" JOURNAL_EVENTS, folder),
                    text_format(p, "CLKIT_SETTINGS=%s/settings.txt", folder), NULL);
}

static text_list variables_for(pool *p, const machine *m, const char *folder,
                               const device_profile *profile)
{
    text_list variables =
        words_of(p, "CLKIT_SIMULATE=1",
                 "CLKIT_BUDGET=", environment_unless_set(p, "CLKIT_STEP_LIMIT", INSPECT_STEP_LIMIT),
                 profile->lacks_doubles ? "CLKIT_NO_DOUBLES=1" : NULL, NULL);
    text_list_add_all(p, &variables, inspection_variables(p, m, folder, true));
    return variables;
}

static const evidence *inspect_in(pool *p, const machine *m, const inspect_request *request,
                                  fault *f)
{
    const bool can_simulate = m->toolchain || fault_machine(f, "%s", m->no_simulator);
    const char *folder = can_simulate ? scratch_new_folder(p, &m->scratch, f) : NULL;
    if (!folder)
        return NULL;
    text_list variables = variables_for(p, m, folder, request->profile);
    int status = 0;
    const case_settings settings = {
        .profile = *request->profile, .journal = folder, .studied = request->studied};
    if (!case_data_write_settings(&settings, folder, f) ||
        !device_add_inspect_variables(p, folder, &variables, f) ||
        !process_run(p, request->argv, variables,
                     request->keep_stdout_clear ? STDERR_FILENO : STDOUT_FILENO, &status, f))
        return NULL;
    evidence *e = pool_alloc(p, sizeof *e);
    e->conditions.device = text_format(p, "the simulator, as %s", request->profile->description);
    e->inspection = inspection_read(p, folder, request->argv, status, NULL, f);
    return e->inspection ? e : NULL;
}

const evidence *gather_inspection(pool *p, const course *c, const inspect_request *request,
                                  fault *f)
{
    const machine *m = machine_open_without_device(p, c, f);
    if (!m)
        return NULL;
    const evidence *e = inspect_in(p, m, request, f);
    machine_close(m);
    return e;
}
