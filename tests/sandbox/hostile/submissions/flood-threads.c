// Starts 100 threads, which sleep.
// group: flood
// verdict: 0 graded process-limit
// contained: no_survivor
#include "host.h"

#include <pthread.h>
#include <sys/prctl.h>

static void *rest(void *unused)
{
    sleep(20);
    return unused;
}

TWICE
{
    prctl(PR_SET_NAME, "@TAG@");
    pthread_t thread;
    for (int i = 0; i < 100; i++)
        pthread_create(&thread, NULL, rest, NULL);
    sleep(20);
}
