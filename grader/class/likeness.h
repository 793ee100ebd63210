// Finds the files of one lab that equal the solution's or each other, comments and spacing aside.
// What it finds is for the class's page alone: no record, score or feedback depends on it.
#ifndef CLASS_LIKENESS_H
#define CLASS_LIKENESS_H

#include "class/export/policy.h"
#include "course/submission.h"
#include "report/report.h"

// Right answers that add fewer tokens than this to the starter are often alike by themselves. In a
// lab of puzzles each function is an answer of its own, and its comment all but dictates it.
enum { LIKENESS_LEAST_ADDED = 80, LIKENESS_LEAST_IN_PUZZLE = 160 };

typedef struct likeness likeness;

// `solution` is empty if the course has none.
likeness *likeness_new(pool *p, submission starter, submission solution, bool is_puzzles);

// Keeps a digest of each file that is long enough.
void likeness_add(likeness *l, submission files, alike_student who, const handin_facts *handin);

// Those that stem from the solution come first. Students are in the order in which they were added.
// A team may share its work, whether it handed in together or the lab's `rules` name it.
alike_groups likeness_groups(likeness *l, const policy *rules);

#endif
