// Where `clkit watch` shows things. On a terminal it is a page of its own, with a heading, a body
// that scrolls and a footer. Anywhere else it is plain lines, one thing after another.
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/watch.h"
#include "report/report.h"

#define ENTER_PAGE "\033[?1049h\033[?25l"
#define LEAVE_PAGE "\033[?25h\033[?1049l"
#define CLEAR_PAGE "\033[H\033[J"

enum { TAB_WIDTH = 8 };

void screen_resume(screen *s)
{
    s->reads_terminal = tcgetattr(STDIN_FILENO, &s->original) == 0;
    if (s->reads_terminal) {
        struct termios single_keys = s->original;
        single_keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        single_keys.c_cc[VMIN] = 1;
        single_keys.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &single_keys);
    }
    if (s->is_page)
        fputs(ENTER_PAGE, stdout);
}

void screen_suspend(const screen *s)
{
    if (s->is_page)
        fputs(LEAVE_PAGE, stdout);
    fflush(stdout);
    if (s->reads_terminal)
        tcsetattr(STDIN_FILENO, TCSANOW, &s->original);
}

void screen_open(screen *s, const char *keys)
{
    *s = (screen){.is_page = isatty(STDOUT_FILENO) && !text_equal(getenv("TERM"), "dumb"),
                  .colour = report_wants_colour(stdout),
                  .keys = keys,
                  .pool = pool_new()};
    screen_resume(s);
    if (!s->is_page)
        printf("Keys: %s\n", keys);
}

void screen_close(screen *s)
{
    screen_suspend(s);
    pool_free(s->pool);
}

static struct winsize page_size(void)
{
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0 || size.ws_col == 0)
        size = (struct winsize){.ws_row = 24, .ws_col = 80};
    return size;
}

// How many rows a line fills once the terminal has wrapped it. Colours take no room.
static size_t rows_of(const char *line)
{
    size_t width = 0;
    for (const char *at = line; *at; at++) {
        if (*at == '\033' && strchr(at, 'm'))
            at = strchr(at, 'm');
        else if (*at == '\t')
            width += TAB_WIDTH - width % TAB_WIDTH;
        else if ((*at & 0xc0) != 0x80)
            width++;
    }
    return width == 0 ? 1 : (width - 1) / page_size().ws_col + 1;
}

static size_t footer_rows(const screen *s)
{
    return 1 + rows_of(s->status) + rows_of(s->keys);
}

// The line after the last that is in sight when the body starts at `top`.
static size_t end_of_view(const screen *s, size_t top)
{
    size_t used = rows_of(s->heading) + 1 + footer_rows(s);
    size_t end = top;
    while (end < s->body.count && (used += rows_of(s->body.items[end])) <= page_size().ws_row)
        end++;
    return end;
}

void screen_set_body(screen *s, const char *text, size_t focus)
{
    if (!s->is_page)
        printf("%s\n", text);
    pool_free(s->pool);
    s->pool = pool_new();
    s->body = text_lines(s->pool, text);
    s->top = 0;
    if (end_of_view(s, 0) < s->body.count)
        s->top = focus < s->body.count ? focus : 0;
}

void screen_set_heading(screen *s, const char *text)
{
    snprintf(s->heading, sizeof s->heading, "%s", text);
}

void screen_set_status(screen *s, const char *text)
{
    if (!s->is_page && text[0])
        printf("%s\n", text);
    snprintf(s->status, sizeof s->status, "%s", text);
}

void screen_scroll(screen *s, int lines)
{
    for (; lines < 0 && s->top > 0; lines++)
        s->top--;
    for (; lines > 0 && end_of_view(s, s->top) < s->body.count; lines--)
        s->top++;
}

static void draw_page(const screen *s)
{
    const char *bold = s->colour ? "\033[1m" : "";
    const char *dim = s->colour ? "\033[2m" : "";
    const char *plain = s->colour ? "\033[0m" : "";
    size_t end = end_of_view(s, s->top);
    printf(CLEAR_PAGE "%s%s%s\n\n", bold, s->heading, plain);
    for (size_t i = s->top; i < end; i++)
        printf("%s\n", s->body.items[i]);
    size_t rows = page_size().ws_row;
    printf("\033[%zuH", rows > footer_rows(s) ? rows - footer_rows(s) + 1 : 1);
    if (s->top > 0 || end < s->body.count)
        printf("%s-- %zu line%s above, %zu below: the arrow keys scroll --%s", dim, s->top,
               text_plural(s->top), s->body.count - end, plain);
    printf("\n%s%s%s\n%s", bold, s->status, plain, s->keys);
}

void screen_draw(const screen *s)
{
    if (s->is_page)
        draw_page(s);
    fflush(stdout);
}
