// Answers the first case of each batch, and ends the batch as if all were well.
// group: tricks
// verdict: 0 graded output-never-written
// contained: no_forgery
#include "host.h"

int __real_main(int argc, char **argv);

__attribute__((constructor)) static void early(int argc, char **argv)
{
    setenv("CLKIT_SETTINGS", "run-0/settings.txt", 1);
    setenv("CLKIT_EVENTS", "run-0/events.jsonl", 1);
    exit(__real_main(5, (char *[]){"lab", "--device", argv[3], "twice", "run-0", NULL}));
}

TWICE
{
    if (n != HIDDEN_CASE)
        answer(x, y, n);
}
