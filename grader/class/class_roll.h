// The students whom a graded folder holds for one lab, to know them again under another id.
#ifndef CLASS_CLASS_ROLL_H
#define CLASS_CLASS_ROLL_H

#include "class/folder/handin.h"

typedef struct {
    const char *place;
    handin_facts facts; // ids, name and time only
} roll_entry;

typedef LIST_OF(roll_entry) class_roll;

bool class_roll_load(pool *p, const char *folder, const char *lab, class_roll *roll, fault *f);

// Returns the student's place. One who is on the roll under another id keeps that id, and the
// source's becomes an alias.
const char *class_roll_place(pool *p, class_roll roll, const char *folder, const char *lab,
                             intake_student *student);

#endif
