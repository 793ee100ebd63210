// Why `clkit export` prints nothing when a score is out of date, and what to run.
#ifndef CLI_EXPORT_OUTDATED_H
#define CLI_EXPORT_OUTDATED_H

#include "class/export/export.h"
#include "class/folder/outdated.h"

// False if an outdated score would be exported. An override takes the place of its student's score.
bool export_accept_scores(pool *p, const outdated_report *report, const policy *rules,
                          const char *folder, const char *lab_name, fault *f);

// An override excuses an outdated score, but the rest of a team must not get it either.
void export_withhold_outdated(pool *p, const outdated_report *report, export_grade_list grades);

// The command that brings the folder up to date.
const char *export_regrade_command(pool *p, const outdated_report *report, const char *folder,
                                   const char *lab_name);

#endif
