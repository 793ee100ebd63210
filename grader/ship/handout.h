// The students' repository: what it holds (handout.c), and writing it (delivery.c).
#ifndef SHIP_HANDOUT_H
#define SHIP_HANDOUT_H

#include "ship/contents.h"

// Adds the folder names of the labs in `choice`, such as "1-3,05,transpose", to `labs`.
bool handout_choose_labs(pool *p, const course *c, const char *choice, text_list *labs, fault *f);

// The grader, the labs, the students' pages and the handout's templates. A link to a file that stays
// behind becomes plain text.
bool handout_contents(pool *p, const course *c, text_list labs, contents *files, fault *f);

// What one run of delivery_make did.
typedef struct {
    bool is_first;
    text_list added_labs;
    text_list changed_labs; // of those that were there
    text_list labs;         // all that the handout has now
    size_t written;
    size_t removed;
    size_t moved;    // folders of labs
    text_list notes; // a sentence for each thing that was kept, set aside or left out
} delivery;

// With no lab in either list, every lab is added but those that were withdrawn.
typedef struct {
    const char *folder;
    text_list labs;      // folder names in the course
    text_list withdrawn; // numbers or names of the handout's labs
    bool adopts;         // even a handout of another course
} delivery_request;

// Writes a handout into a folder, or brings one up to date, and never loses anybody's work.
// The labs that are there already are refreshed too.
bool delivery_make(pool *p, const course *source, const delivery_request *request, delivery *done,
                   fault *f);

#endif
