// The parts of `clkit watch`: what it waits for, and what it shows and where.
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include <sys/types.h>
#include <termios.h>

#include "judge/judge.h"
#include "run/plans.h"

// ---- Events (watch_events.c) ----

enum { WATCH_MOST_FOLDERS = 64 };

typedef enum {
    WATCH_SAVE,    // one of the lab's files changed, or what could be a header of the student's
    WATCH_SETTLED, // and a burst of such changes has ended
    WATCH_KEY,
    WATCH_SIGNAL,
    WATCH_FIRST_LOSS, // the check goes on, but has found something
    WATCH_CHECKED,
    WATCH_TRACED
} watch_event_kind;

typedef struct {
    watch_event_kind kind;
    int value; // the key, the signal, or the wait status of `clkit trace`
} watch_event;

typedef struct {
    int saves;
    int folders[WATCH_MOST_FOLDERS]; // the watches on the lab's folder and those in it
    size_t folder_count;
    int timer;
    int signals;
    int keys; // -1 once the input has ended
    const lab *lab;
    pid_t checker; // 0 when no check is running
    int record;    // a file in memory, where the checker leaves its result
    int preview;   // another, for its result so far
    pid_t tracer;  // 0 when no trace is being drawn
    int trace_log; // a file in memory, for what it prints
} watch_queue;

typedef struct {
    const case_set *set;
    const submission *files;
    size_t puzzle; // the index of the one that was last shown, which runs before the later ones
    bool colour;
} watch_check;

// What a check sends back.
typedef struct {
    const result *result;  // or NULL
    const char *page;      // of the first puzzle that is not solved, or ""
    const char *case_name; // the one on that page, or ""
} watch_report;

// From here on, the signals that end, stop or resize the program arrive as events.
bool watch_queue_open(watch_queue *w, fault *f);
bool watch_queue_follow(watch_queue *w, const lab *l, fault *f);
watch_event watch_queue_wait(watch_queue *w);

// Lets a signal that arrived as an event have its usual effect.
void watch_queue_obey(int signal_number);

bool watch_queue_start_check(watch_queue *w, const watch_check *check, fault *f);
void watch_queue_stop_check(watch_queue *w);

// After WATCH_CHECKED.
watch_report watch_queue_result(pool *p, const watch_queue *w, fault *f);

// After WATCH_FIRST_LOSS. It has no result if the event came from an earlier check.
watch_report watch_queue_preview(pool *p, const watch_queue *w);

// ---- Puzzles (watch_puzzle.c) ----

// Fills in the page and the case, if the report's result leaves a puzzle unsolved.
void puzzle_draw(pool *p, const evidence *e, bool colour, watch_report *report);

// ---- Traces (watch_trace.c) ----

// Starts `clkit trace` with these words. WATCH_TRACED follows, unless it is stopped.
bool watch_trace_start(pool *p, watch_queue *w, text_list options, fault *f);
void watch_trace_stop(watch_queue *w);

// Hands the page to $BROWSER or to xdg-open, if there is either.
void watch_trace_open(pool *p, const char *path);

// ---- The screen (watch_screen.c) ----

typedef struct {
    bool is_page;
    bool colour;
    bool reads_terminal;
    struct termios original;
    const char *keys;
    char heading[256];
    char status[1024];
    pool *pool; // holds the body
    text_list body;
    size_t top; // the first line of the body that is in sight
} screen;

void screen_open(screen *s, const char *keys);
void screen_close(screen *s);

// Give the terminal back as it was, and take it again.
void screen_suspend(const screen *s);
void screen_resume(screen *s);

// If the body is too long for the page, the line numbered `focus`, from 0, goes at the top.
void screen_set_body(screen *s, const char *text, size_t focus);
void screen_set_heading(screen *s, const char *text);
void screen_set_status(screen *s, const char *text);
void screen_scroll(screen *s, int lines);
void screen_draw(const screen *s);

#endif
