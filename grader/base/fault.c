#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The arguments may include the fault's own message, to put context before it.
__attribute__((format(printf, 3, 0))) static void set(fault *f, fault_kind kind, const char *format,
                                                      va_list arguments)
{
    if (!f)
        return;
    char message[sizeof f->message];
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(f->message, message, strlen(message) + 1);
    f->kind = kind;
}

bool fault_input(fault *f, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set(f, FAULT_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool fault_machine(fault *f, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set(f, FAULT_MACHINE, format, arguments);
    va_end(arguments);
    return false;
}
