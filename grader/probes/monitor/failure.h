// Failed calls that the program has not made good. The monitor cannot see whether a status was
// tested, so it reports one only when a later call depends on what failed.
#ifndef MONITOR_FAILURE_H
#define MONITOR_FAILURE_H

#include "report.h"

#define ANY UINT64_MAX

typedef enum {
    // Topic            subject              detail
    FAILED_CREATION = 1, // a kind of object
    FAILED_BUILD,        // a program
    FAILED_ARGUMENT,     // a kernel           the argument's index
    FAILED_QUERY,        // a handle           the parameter
    FAILED_LAUNCH,       // a writable buffer  a hash of the kernel's name
    FAILED_WRITE,        // a buffer
    FAILED_READ,         // a buffer
} failure_topic;

typedef struct {
    failure_topic topic;
    uint64_t subject, detail;
    site site;
    char message[MESSAGE_BYTES];
} failure;

// Notes that the current call failed.
void failure_open(failure_topic topic, uint64_t subject, uint64_t detail);
void failure_close(failure_topic topic, uint64_t subject, uint64_t detail);
const failure *failure_find(failure_topic topic, uint64_t subject, uint64_t detail);

// Reports the failure, if it is not NULL. The text continues "The program carried on and".
void failure_ignored(const failure *failed, const char *format, ...) PRINTF_LIKE(2, 3);

void failure_forget_all(void);

#endif
