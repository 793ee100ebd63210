// A rough look at C text, to tell what a file is for. No score depends on it. Any text is safe.
#ifndef CLASS_DOWNLOAD_OUTLINE_H
#define CLASS_DOWNLOAD_OUTLINE_H

#include "base/text.h"

// The names of the functions and kernels that the text defines.
text_list outline_functions(pool *p, const char *text);

// Whether two texts differ only in comments and white space.
bool outline_same_code(const char *a, const char *b);

#endif
