// The autograder that an instructor uploads to Gradescope: its scripts, and under kit/ the grader,
// one lab and that lab's hidden cases.
#ifndef SHIP_AUTOGRADER_H
#define SHIP_AUTOGRADER_H

#include "course/submission.h"
#include "ship/contents.h"

#define AUTOGRADER_COURSE_FOLDER "kit"

enum {
    AUTOGRADER_USUAL_SECONDS = 600,
    AUTOGRADER_LEAST_SECONDS = 30,
    AUTOGRADER_MOST_SECONDS = 86400,
    AUTOGRADER_USUAL_MB = 768,
    AUTOGRADER_LEAST_MB = 768,
    AUTOGRADER_MOST_MB = 65536,
    // For the grader, and for what a command takes between two samples of its memory.
    AUTOGRADER_RESERVED_MB = 256
};

// As the assignment is set up on Gradescope.
typedef struct {
    unsigned timeout_seconds;
    unsigned memory_mb;
    bool has_leaderboard;
    const char *hold; // "due" or "published", or NULL to show results at once
} autograder_limits;

bool autograder_contents(pool *p, const course *c, const lab *l, autograder_limits limits,
                         contents *files, fault *f);

// Gradescope's name for the visibility that --hold's value stands for.
const char *autograder_visibility(const char *hold, fault *f);

// Adds the course's secret, which is drawn at first use. `*is_kept` is false if the course cannot
// store it, so that its next package will have another.
bool autograder_add_secret(pool *p, const course *c, contents *files, bool *is_kept, fault *f);

// A digest of the secret and the upload: the same files get the same seed, and a seed that a student
// has seen tells nothing of the next upload's. Leaves `seed` alone if the course has no secret.
void autograder_seed(pool *p, const course *c, const submission *upload, uint64_t largest,
                     uint64_t *seed);

bool autograder_has_hidden_cases(pool *p, const lab *l, contents files);

// The same files give the same bytes. A failure leaves `path` as it was.
bool zip_store(const char *path, contents files, fault *f);

#endif
