// Why something could not be done. A function that can fail takes a fault as its last argument,
// fills it in, and returns false or NULL. A caller that does not care why passes NULL.
#ifndef BASE_FAULT_H
#define BASE_FAULT_H

#include <stdbool.h>

typedef enum {
    FAULT_NONE,
    FAULT_INPUT,  // a wrong call or a bad file: the user can mend it
    FAULT_MACHINE // the grader or the machine
} fault_kind;

typedef struct {
    fault_kind kind;
    char message[4096];
} fault;

// Both return false, so that a caller can write `return fault_input(...)`.
bool fault_input(fault *f, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool fault_machine(fault *f, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
