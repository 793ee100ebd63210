// Grading a class: a folder with one subfolder a student.
#ifndef ENGINE_CLASS_H
#define ENGINE_CLASS_H

#include "engine/engine.h"

typedef struct {
    const kit *kit;
    const char *source;
    text_list students;
    const char *out;
    unsigned parallel;
    void (*progress)(size_t done, size_t total, const result *r);
} class_run;

// The subfolders' names. Other entries go into `ignored`.
bool class_list_students(pool *p, const char *source, const char *out, text_list *students,
                         text_list *ignored, fault *f);

// Stores a record for each student. Only trouble with the output folder is a fault.
bool class_grade(const class_run *class, fault *f);

#endif
