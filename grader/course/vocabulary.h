// The fixed names that a lab.ini may use: kinds of check, rules, devices and measures.
#ifndef COURSE_VOCABULARY_H
#define COURSE_VOCABULARY_H

#include "course/lab.h"

typedef struct {
    const char *name;
    bool on_kernels;  // else on tasks
    unsigned rules;   // those that it may name
    const char *keys; // those that only this kind has
} kind_form;

extern const kind_form kind_forms[CHECK_KIND_COUNT];

extern const char *const kernel_measures[]; // ends with NULL

// Each finds a name, or returns false or NULL and lists the choices.
bool vocabulary_kind(pool *p, const char *name, lab_check_kind *kind, const char **choices);
const lab_device *vocabulary_device(pool *p, const char *name, const char **choices);
const char *vocabulary_measure(pool *p, const char *name, const char **choices);

unsigned vocabulary_rule(const char *name); // RULE_NONE if there is no such rule
const char *vocabulary_rule_names(pool *p, unsigned rules);
const lab_device *vocabulary_default_device(void);

#endif
