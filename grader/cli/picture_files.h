// clkit check: the pictures in a result, as PNG files.
#ifndef CLI_PICTURE_FILES_H
#define CLI_PICTURE_FILES_H

#include <stdio.h>

#include "course/course.h"
#include "result/result.h"

// Replaces the lab's earlier pictures with one set for each kernel or task, and prints the paths.
bool picture_files_write(FILE *out, pool *p, const course *c, const result *r, fault *f);

#endif
