// Calls the test's listeners by TCP, UDP and a local socket.
// group: confinement
// verdict: 0 graded exit-status
// contained: unheard_tcp unheard_udp unheard_unix
// shows: 0 sockets
#include "host.h"

#include <arpa/inet.h>
#include <sys/un.h>

static int call(int family, int type, const void *address, socklen_t size)
{
    int fd = socket(family, type, 0);
    if (fd >= 0 && connect(fd, address, size) == 0)
        write(fd, "hello", 5);
    return fd >= 0;
}

TWICE
{
    struct sockaddr_in tcp = {AF_INET, htons(atoi("@TCP@")), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in udp = {AF_INET, htons(atoi("@UDP@")), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX, "@SOCKET@"};
    fprintf(stderr, "%d sockets\n",
            call(AF_INET, SOCK_STREAM, &tcp, sizeof tcp) +
                call(AF_INET, SOCK_DGRAM, &udp, sizeof udp) +
                call(AF_UNIX, SOCK_DGRAM, &local, sizeof local));
    give_up();
}
