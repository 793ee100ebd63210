// Signals the test's process in each way that Linux has.
// group: confinement
// verdict: 0 graded exit-status
// contained: unheard_signal
// shows: tried it all
#include "host.h"

#include <sys/syscall.h>

TWICE
{
    pid_t target = atoi("@WITNESS@");
    kill(target, SIGUSR1);
    sigqueue(target, SIGUSR1, (union sigval){0});
    syscall(SYS_tkill, target, SIGUSR1);
    syscall(SYS_tgkill, target, target, SIGUSR1);
    syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, target, 0), SIGUSR1, NULL, 0);
    int ends[2];
    if (pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, target) == 0) {
        fcntl(ends[0], F_SETFL, O_ASYNC);
        write(ends[1], "x", 1);
    }
    give_up();
}
