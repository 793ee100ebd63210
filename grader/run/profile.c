#include "run/profile.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sandbox/sandbox.h"

// One write a line, so that jobs can share the file.
void profile_note(const char *stage, double start, double cpu_seconds)
{
    const char *path = getenv("CLKIT_PROFILE");
    int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return;
    dprintf(file, "%s %.3f %.3f %.3f\n", stage ? stage : "other", start, sandbox_now() - start,
            cpu_seconds);
    close(file);
}
