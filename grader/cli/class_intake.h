// Stores the attempts that intake finds, and says what became of them.
#ifndef CLI_CLASS_INTAKE_H
#define CLI_CLASS_INTAKE_H

#include "class/class_roll.h"

typedef struct {
    const char *place;
    size_t turn;
    const char *news; // that a later attempt is stored, or NULL
} class_arrival;

typedef struct {
    pool *pool;
    const char *folder;
    const lab *lab;

    bool has_roll;
    class_roll roll;
    LIST_OF(class_arrival) arrivals;
} class_intake;

// The caller holds the folder's lock.
bool class_intake_take(class_intake *in, const intake_student *given, fault *f);

// `kind` is what intake calls the source.
void class_intake_end(class_intake *in, const char *kind);

#endif
