// Keeps signals inside when no other layer does: a process may then signal only itself.
//
// A seccomp filter does not know who is calling, so it asks the supervisor. The target is a
// number in a register, which the caller cannot change after the answer.
#include "sandbox/job.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LOW_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0 };

typedef struct {
    struct msghdr header;
    struct iovec data;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} descriptor_message;

// Written by hand because it holds this process's id. The main filter checks the architecture.
static int install(uint32_t for_other_targets, unsigned flags)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_kill, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_tkill, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_tgkill, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigqueueinfo, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_tgsigqueueinfo, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + LOW_HALF),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)getpid(), 1, 0),
        BPF_STMT(BPF_RET | BPF_K, for_other_targets),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog program = {COUNT_OF(code), code};
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

static void prepare_message(descriptor_message *message)
{
    memset(message, 0, sizeof *message);
    message->data = (struct iovec){&message->byte, 1};
    message->header.msg_iov = &message->data;
    message->header.msg_iovlen = 1;
    message->header.msg_control = message->control;
    message->header.msg_controllen = sizeof message->control;
}

// Where the kernel cannot ask, only the first process can be signalled, and abort() in one of its
// children ends with another signal than SIGABRT.
bool signals_confine(int channel)
{
    const int listener = install(SECCOMP_RET_USER_NOTIF, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (listener < 0)
        return install(SECCOMP_RET_ERRNO | EPERM, 0) == 0;
    descriptor_message message;
    prepare_message(&message);
    struct cmsghdr *control = (struct cmsghdr *)message.control;
    control->cmsg_level = SOL_SOCKET;
    control->cmsg_type = SCM_RIGHTS;
    control->cmsg_len = CMSG_LEN(sizeof listener);
    memcpy(CMSG_DATA(control), &listener, sizeof listener);
    return sendmsg(channel, &message.header, 0) == 1;
}

// Reads the channel until exec closes it. Returns the listener, or -1 if none was sent.
int signals_receive_listener(int channel)
{
    for (int listener = -1;;) {
        descriptor_message message;
        prepare_message(&message);
        if (recvmsg(channel, &message.header, 0) <= 0)
            return listener;
        const struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
        if (control)
            memcpy(&listener, CMSG_DATA(control), sizeof listener);
    }
}

void signals_answer(int listener)
{
    struct seccomp_notif request = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
        return;
    // Signal 0 sends nothing, and succeeds only if the calling thread belongs to the target.
    const pid_t target = (pid_t)request.data.args[0];
    const bool itself = syscall(SYS_tgkill, target, request.pid, 0) == 0;
    struct seccomp_notif_resp allow = {.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    struct seccomp_notif_resp refuse = {.id = request.id, .error = -EPERM};
    if (!itself || ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &allow) != 0)
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &refuse);
}
