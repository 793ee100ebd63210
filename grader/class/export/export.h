// Fills a gradebook in from a graded folder.
#ifndef CLASS_EXPORT_EXPORT_H
#define CLASS_EXPORT_EXPORT_H

#include "class/export/policy.h"
#include "class/export/roster.h"
#include "result/result.h"

// What export needs of a record.
typedef struct {
    const char *lab;
    handin_facts handin;
    const char *standing;
    double score;      // out of 100
    const char *title; // the lab's, or NULL
} export_grade;

typedef LIST_OF(export_grade) export_grade_list;

typedef struct {
    size_t filled;
    text_list remarks; // on everyone whose cell is not simply their scaled score
} export_summary;

bool export_load_grades(pool *p, const char *folder, export_grade_list *grades, fault *f);

// Sets the new text of the roster's rows. `grades` are those of one lab.
bool export_fill(pool *p, roster *r, export_grade_list grades, policy *rules,
                 export_summary *summary, fault *f);

#endif
