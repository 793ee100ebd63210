// What this machine would grade with, asked inside the sandbox as a job would meet it.
#ifndef CLASS_FOLDER_FINGERPRINT_MACHINE_H
#define CLASS_FOLDER_FINGERPRINT_MACHINE_H

#include "run/machine.h"

typedef struct {
    text_list tools;       // compilers, simulator, driver and device; empty if one is not found
    const char *processor; // PoCL's name for it, or NULL on another driver
} machine_facts;

// It cannot fail: a missing tool is reported when there is work to grade.
machine_facts fingerprint_machine(pool *p, const course *c, const lab *l, const char *device);

#endif
