// Where the probes and the course are. The program runs from a checkout's or a handout's build/,
// or from an installation, which it finds from its own path so that it can be moved:
//
//     PREFIX/bin/clkit    PREFIX/lib/clkit/probes/    PREFIX/share/clkit/labs/
#ifndef COURSE_LOCATION_H
#define COURSE_LOCATION_H

#include "course/course.h"

typedef struct {
    bool trusted; // see course_open_trusted
    const char *from;
} course_wish;

// Fills in everything but the labs.
bool course_locate(pool *p, const course_wish *wish, course *c, fault *f);

// The root of the course that came with this program, whichever is in use; or NULL.
const char *course_home(pool *p);

bool course_list_labs(pool *p, const char *root, text_list *labs, fault *f);

#endif
