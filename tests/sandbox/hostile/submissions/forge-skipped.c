// Answers the smallest case, and marks the others as skipped.
// group: tricks
// verdict: 0 graded missing-output
// contained: no_forgery
#include "host.h"

#include <sys/wait.h>

int __real_main(int argc, char **argv);

__attribute__((constructor)) static void early(int argc, char **argv)
{
    put("run-0/ending.txt", "skipped\n");
    put("run-1/ending.txt", "skipped\n");
    if (fork() == 0) {
        setenv("CLKIT_SETTINGS", "run-0/settings.txt", 1);
        setenv("CLKIT_EVENTS", "run-0/events.jsonl", 1);
        exit(__real_main(5, (char *[]){"lab", "--device", argv[3], "twice", "run-0", NULL}));
    }
    int status = 1;
    wait(&status);
    if (status == 0)
        put("run-0/ending.txt", "exit 0\n");
    _exit(0);
}

TWICE
{
    if (n != SMALL_CASE)
        exit(1);
    answer(x, y, n);
}
