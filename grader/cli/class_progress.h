// How far a class has got: a bar with the time left on a terminal, and plain lines elsewhere.
#ifndef CLI_CLASS_PROGRESS_H
#define CLI_CLASS_PROGRESS_H

#include "result/result.h"

typedef struct {
    size_t done;
    size_t total;
    double started;
    bool on_terminal;
} class_progress;

class_progress class_progress_start(size_t total);

// A class_listener, whose context is the class_progress.
void class_progress_note(const result *r, bool kept_earlier, void *context);

// A line of news above the bar. The context is the same.
void class_progress_remark(const char *text, void *context);

void class_progress_end(const class_progress *progress);

#endif
