// The key t of `clkit watch`: runs `clkit trace` in the background, and opens the page.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/watch.h"

// In a child: takes it off the terminal, and lets it have the signals that `watch` blocks.
static void detach(int output)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(output >= 0 ? output : nothing, STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

static void become(pool *p, const char *program, text_list argv)
{
    execvp(program, (char *const *)text_list_null_ended(p, argv));
}

bool watch_trace_start(pool *p, watch_queue *w, text_list options, fault *f)
{
    watch_trace_stop(w);
    const bool is_empty = ftruncate(w->trace_log, 0) == 0 && lseek(w->trace_log, 0, SEEK_SET) == 0;
    const pid_t child = is_empty ? fork() : -1;
    if (child < 0)
        return fault_machine(f, "cannot start a trace: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        detach(w->trace_log);
        text_list argv = words_of(p, "clkit", "trace", NULL);
        text_list_add_all(p, &argv, options);
        become(p, "/proc/self/exe", argv);
        perror("cannot start clkit trace");
        _exit(1);
    }
    w->tracer = child;
    return true;
}

void watch_trace_stop(watch_queue *w)
{
    if (w->tracer == 0)
        return;
    kill(w->tracer, SIGKILL);
    waitpid(w->tracer, NULL, 0);
    w->tracer = 0;
}

// BROWSER lists commands between colons, in which %s may stand for the page.
static void become_browser(pool *p, const char *path)
{
    const char *chosen = getenv("BROWSER");
    text_list commands = text_split(p, chosen ? chosen : "", ":");
    // With no display, xdg-open would start a text browser that nobody could reach.
    if (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY"))
        text_list_add(p, &commands, "xdg-open");
    for (size_t n = 0; n < commands.count; n++) {
        const char *command = commands.items[n];
        text_list argv =
            path_exists(command) ? words_of(p, command, NULL) : text_split(p, command, " ");
        for (size_t i = 0; i < argv.count; i++)
            argv.items[i] = text_replace(p, argv.items[i], "%s", path);
        if (!strstr(command, "%s"))
            text_list_add(p, &argv, path);
        if (argv.count > 1)
            become(p, argv.items[0], argv);
    }
}

// The browser is a grandchild, so that it outlives `watch` and nobody has to wait for it.
void watch_trace_open(pool *p, const char *path)
{
    const pid_t child = fork();
    if (child > 0)
        waitpid(child, NULL, 0);
    if (child != 0)
        return;
    detach(-1);
    if (fork() == 0)
        become_browser(p, path);
    _exit(0);
}
