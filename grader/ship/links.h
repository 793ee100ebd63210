// The links from a Markdown page to other files.
#ifndef SHIP_LINKS_H
#define SHIP_LINKS_H

#include "base/text.h"

// "[label](target#part)", or the same after "!" for a picture.
typedef struct {
    size_t start; // of the whole link in the page's text
    size_t end;
    const char *label;
    const char *path; // of the target, relative to the root; NULL if it lies outside
    bool is_picture;
} page_link;

typedef LIST_OF(page_link) page_links;

// `page` is the text's own path, relative to the root. Code, and links to the web or within the
// page, are passed over.
page_links links_find(pool *p, const char *page, const char *text);

#endif
