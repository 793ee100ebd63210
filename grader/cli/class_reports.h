// Writes every report of a graded folder from its records, and says where they are.
#ifndef CLI_CLASS_REPORTS_H
#define CLI_CLASS_REPORTS_H

#include "cli/cli.h"

bool class_reports_write(cli_call *call, const char *folder);

#endif
