// For testing helper functions that print a message and end the program.
#ifndef FATAL_H
#define FATAL_H

#include <check.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "\"%s\" is not in \"%s\"", part, text)

// Runs `action` in a child, which must end with status 1. Returns what it printed on stderr.
static inline const char *fatal_message(void (*action)(const char *), const char *argument)
{
    static char message[3000];
    FILE *capture = tmpfile();
    ck_assert_ptr_nonnull(capture);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(capture), STDERR_FILENO);
        action(argument);
        _exit(0);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(fseek(capture, 0, SEEK_SET), 0);
    message[fread(message, 1, sizeof message - 1, capture)] = '\0';
    fclose(capture);
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == 1, "status %#x: %s", status, message);
    ck_assert_msg(!strstr(message, "Sanitizer"), "%s", message);
    return message;
}

#endif
