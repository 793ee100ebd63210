// Moves the folders of a handout's labs that were renumbered, withdrawn or handed out again. A
// folder moves whole, so no work is lost, and git takes a student's own commits along with it.
#ifndef SHIP_MOVES_H
#define SHIP_MOVES_H

#include "ship/handout.h"
#include "ship/originals.h"

#define WITHDRAWN_FOLDER "withdrawn"

typedef struct {
    const char *from; // such as "labs/04-grid-rounding"
    const char *to;
} lab_move;

typedef LIST_OF(lab_move) lab_moves;

// Writes nothing. `labs` becomes the course's labs that the handout is to have.
bool moves_plan(pool *p, const course *source, const delivery_request *request, const marker *m,
                lab_moves *moves, text_list *labs, fault *f);

// Changes the marker to match, and stores it.
bool moves_make(pool *p, const char *folder, lab_move move, marker *m, fault *f);

// A starter and its copy in .starter/ look alike to git, so the merge of a move may put a student's
// work in the copy. This exchanges each such pair, and returns a sentence on them, or NULL.
const char *moves_recover_work(pool *p, const char *folder);

#endif
