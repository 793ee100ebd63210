// Writes a handout into a folder, or brings one up to date, and never loses anybody's work.
#ifndef SHIP_DELIVERY_H
#define SHIP_DELIVERY_H

#include "course/course.h"

typedef struct {
    bool is_first;
    text_list added_labs;
    text_list changed_labs; // of those that were there
    text_list labs;         // all that the handout has now
    size_t written;
    size_t removed;
    text_list notes; // a sentence for each thing that was kept, set aside or left out
} delivery;

// `labs` are folder names. The labs that are there already stay, and are refreshed too.
bool delivery_make(pool *p, const course *source, text_list labs, const char *folder,
                   delivery *done, fault *f);

#endif
