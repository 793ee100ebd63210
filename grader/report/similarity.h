// The class's code in the forms that similarity tools read, under similarity/LAB/:
//
//     students/ID/, starter/     JPlag's submissions and base code, in files that end in .c
//     joined/ID.c, starter.c     the same with one file each, since Dolos compares single files
//     info.csv                   Dolos's list of those
#ifndef REPORT_SIMILARITY_H
#define REPORT_SIMILARITY_H

#include "result/result.h"

typedef struct {
    const char *name;
    const char *text;
} source_file;

typedef LIST_OF(source_file) source_list;

typedef struct similarity_tree similarity_tree;

similarity_tree *similarity_new(pool *p, const char *folder);

// `name` is the student's folder among the records. A student with no files is left out.
bool similarity_add(similarity_tree *tree, const char *name, const result *r, source_list files,
                    fault *f);

// Writes the starter and info.csv, and removes whoever was not added.
bool similarity_finish(similarity_tree *tree, source_list starter, fault *f);

#endif
