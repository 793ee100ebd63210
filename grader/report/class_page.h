// index.html: how the class did on each lab. Records pass through one at a time, and each leaves
// only its table row and its share of the totals.
#ifndef REPORT_CLASS_PAGE_H
#define REPORT_CLASS_PAGE_H

#include "result/result.h"

typedef struct class_page class_page;

class_page *class_page_new(pool *p);

// `feedback` is the path of the student's page, from the folder of this one.
void class_page_add(class_page *page, const result *r, const char *feedback);

// Call it once, even after a failure: it closes the page's streams.
bytes class_page_finish(class_page *page);

#endif
