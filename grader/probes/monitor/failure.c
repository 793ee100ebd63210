// Keeps the latest failed calls.
#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/event.h"
#include "call.h"

enum { MAX_FAILURES = 64 };

static failure failures[MAX_FAILURES];
static size_t opened;

static bool matches(const failure *failed, failure_topic topic, uint64_t subject, uint64_t detail)
{
    return failed->topic == topic && (subject == ANY || failed->subject == subject) &&
           (detail == ANY || failed->detail == detail);
}

void failure_open(failure_topic topic, uint64_t subject, uint64_t detail)
{
    failure_close(topic, subject, detail);
    failure *failed = &failures[opened++ % MAX_FAILURES];
    *failed = (failure){.topic = topic, .subject = subject, .detail = detail, .site = *call_site()};
    snprintf(failed->message, sizeof failed->message, "%s", call_failure());
}

void failure_close(failure_topic topic, uint64_t subject, uint64_t detail)
{
    for (size_t i = 0; i < smaller(opened, MAX_FAILURES); i++)
        if (matches(&failures[i], topic, subject, detail))
            failures[i].topic = 0;
}

const failure *failure_find(failure_topic topic, uint64_t subject, uint64_t detail)
{
    for (size_t i = 0; i < smaller(opened, MAX_FAILURES); i++)
        if (matches(&failures[i], topic, subject, detail))
            return &failures[i];
    return NULL;
}

void failure_ignored(const failure *failed, const char *format, ...)
{
    if (!failed)
        return;
    char sequel[MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sequel, sizeof sequel, format, arguments);
    va_end(arguments);
    report_finding(ID_FAILED_CALL_IGNORED, &failed->site, "%s The program carried on and %s.",
                   failed->message, sequel);
}

void failure_forget_all(void)
{
    opened = 0;
}
