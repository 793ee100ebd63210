// Ends a case early, with a finding about the kernel or with an error of the driver's own.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "probes/driver/driver.h"

enum { LONGEST_MESSAGE = 16384 };

void stop_with_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("driver: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(DRIVER_FAULT);
}

void stop_with(const sim_finding *finding)
{
    if (getenv("CLKIT_EVENTS") == NULL)
        stop_with_error("%s: %s", finding->id, finding->message);
    char message[LONGEST_MESSAGE];
    snprintf(message, sizeof message, "%s", finding->message);
    sim_finding brief = *finding;
    brief.message = message;
    events_write_finding(&brief);
    exit(0);
}

void stop_with_finding(const char *id, const char *kernel, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    stop_with(&(sim_finding){.id = id, .kernel = kernel, .message = message});
}
