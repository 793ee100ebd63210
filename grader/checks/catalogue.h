// The built-in diagnoses. An id is part of the public contract: add, but never rename or remove.
#ifndef CHECKS_CATALOGUE_H
#define CHECKS_CATALOGUE_H

#include "lab/lab.h"

typedef enum {
    ROLE_CAUSE,    // can make outputs wrong
    ROLE_HARMLESS, // wrong, but explains nothing else
    ROLE_SYMPTOM   // folded under any cause
} diagnosis_role;

typedef struct {
    const char *id;
    unsigned rule; // what a finding with this id breaks; RULE_NONE if it only explains a failure
    diagnosis_role role;
    const char *follows; // ids that explain this one; one that ends with '-' is a prefix
    const char *what;
    const char *why;
    const char *advice;
} catalogue_entry;

typedef struct {
    const char *title;
    const catalogue_entry *entries; // ends with a NULL id
} catalogue_part;

extern const catalogue_entry kernel_diagnoses[];
extern const catalogue_entry host_diagnoses[];
extern const catalogue_entry launch_diagnoses[];
extern const catalogue_entry output_diagnoses[];
extern const catalogue_entry cost_diagnoses[];
extern const catalogue_entry run_diagnoses[];

extern const catalogue_part catalogue[]; // ends with a NULL title

const catalogue_entry *catalogue_find(const char *id);

// The rule that a finding breaks, or RULE_NONE.
unsigned catalogue_rule(const char *id);

#endif
