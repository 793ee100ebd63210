// The process and the listeners that misbehaving submissions aim at. It prints its id and ports,
// then a line for each signal or message that reaches it, and ends by itself.
#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { LIFE_SECONDS = 900, SOURCES = 4 };

static int must(int result, const char *doing)
{
    if (result < 0) {
        perror(doing);
        exit(1);
    }
    return result;
}

static int on_loopback(int type, int *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int fd = must(socket(AF_INET, type, 0), "socket");
    must(bind(fd, (struct sockaddr *)&address, size), "bind");
    must(getsockname(fd, (struct sockaddr *)&address, &size), "getsockname");
    *port = ntohs(address.sin_port);
    return fd;
}

static int in_this_folder(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "socket"};
    int fd = must(socket(AF_UNIX, SOCK_DGRAM, 0), "socket");
    must(bind(fd, (struct sockaddr *)&address, sizeof address), "bind");
    return fd;
}

static int for_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigaddset(&signals, SIGIO);
    must(sigprocmask(SIG_BLOCK, &signals, NULL), "sigprocmask");
    return must(signalfd(-1, &signals, 0), "signalfd");
}

int main(void)
{
    static const char *const names[SOURCES] = {"tcp", "udp", "unix", "signal"};
    int tcp_port = 0;
    int udp_port = 0;
    alarm(LIFE_SECONDS);
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct pollfd sources[SOURCES] = {{on_loopback(SOCK_STREAM, &tcp_port), POLLIN, 0},
                                      {on_loopback(SOCK_DGRAM, &udp_port), POLLIN, 0},
                                      {in_this_folder(), POLLIN, 0},
                                      {for_signals(), POLLIN, 0}};
    must(listen(sources[0].fd, SOMAXCONN), "listen");
    printf("%d %d %d\n", (int)getpid(), tcp_port, udp_port);
    // Once is enough, so a source that has been heard is not watched again.
    while (poll(sources, SOURCES, -1) > 0) {
        for (size_t i = 0; i < SOURCES; i++) {
            if (sources[i].revents) {
                printf("heard %s\n", names[i]);
                sources[i].fd = -1;
            }
        }
    }
    return 1;
}
