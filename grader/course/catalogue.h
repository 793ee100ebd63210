// The built-in diagnoses, which base/diagnoses.def lists.
#ifndef COURSE_CATALOGUE_H
#define COURSE_CATALOGUE_H

#include "course/lab.h"

typedef enum {
    ROLE_CAUSE,    // can make outputs wrong
    ROLE_HARMLESS, // wrong, but explains nothing else
    ROLE_SYMPTOM   // folded under any cause
} diagnosis_role;

typedef struct {
    const char *heading; // such a row has nothing else, and stands over those that follow
    const char *id;
    unsigned rule; // what a finding with this id breaks; RULE_NONE if it only explains a failure
    diagnosis_role role;
    const char *follows; // ids that explain this one; one that ends with '-' is a prefix
    const char *what;
    const char *why;
    const char *advice;
} catalogue_entry;

extern const catalogue_entry catalogue[];
extern const size_t catalogue_size;

// The role of a diagnosis that a lab defines itself, and what can explain it.
extern const catalogue_entry catalogue_lab_diagnosis;

const catalogue_entry *catalogue_find(const char *id);

// Whether one word of a `follows` names this id.
bool catalogue_word_names(const char *word, const char *id);

// The rule that a finding breaks, or RULE_NONE.
unsigned catalogue_rule(const char *id);

#endif
