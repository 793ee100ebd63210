// Where `clkit watch` shows things. On a terminal it is a page of its own, with a heading, a body
// that scrolls and a footer. Anywhere else it is plain lines, one thing after another.
#ifndef CLI_SCREEN_H
#define CLI_SCREEN_H

#include <termios.h>

#include "base/text.h"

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
