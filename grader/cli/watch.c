// clkit watch: checks a lab again at each save. The machine and the cases last from one check to the
// next, and with them the inputs and every kernel that PoCL has compiled.
#include <inttypes.h>
#include <signal.h>

#include "base/encoding.h"
#include "cli/cli.h"
#include "cli/watch.h"
#include "report/report.h"

#define KEYS "h hint   l list   f feedback   t trace   n next lab   r run again   q quit"

enum { PAGE_LINES = 15 };

typedef struct {
    const machine *machine;
    uint64_t seed;
    screen screen;
    watch_queue queue;
    pool *lab_pool; // holds the cases and their lab
    const lab *lab; // in the student's folder; that of the cases is unedited
    const case_set *case_set;
    const char *edits; // names the course's files that were edited, or NULL
    pool *pool;        // holds all that belongs to one check
    submission files;
    const result *result; // NULL until the files as they are have been checked
    watch_report latest;  // the same, or else what the check has found so far
    size_t puzzle;        // the index of the last that was shown, or SIZE_MAX
    const char *solved;   // the puzzle that this check has moved on from, or NULL
    bool hint_wanted;
    int last_key;
} watch_state;

static void show_fault(watch_state *s, const fault *f)
{
    const char *text = encoding_printable(s->pool, f->message, sizeof f->message);
    screen_set_body(&s->screen, text_format(s->pool, "clkit: %s\n", text), 0);
    screen_set_status(&s->screen, "That did not work. Press r to check again.");
}

static void show_heading(watch_state *s)
{
    const lab *l = s->case_set->lab;
    const char *score = s->result ? text_format(s->pool, "   %u/%u", result_score(s->result),
                                                result_max_score(s->result))
                                  : "";
    const char *name = text_format(s->pool, "%s: %s", l->name, l->title);
    screen_set_heading(&s->screen,
                       text_format(s->pool, "%s%s", encoding_one_line(s->pool, name, 200), score));
}

static const char *wrapped(pool *p, const char *text)
{
    memory_file paragraph;
    report_paragraph(memory_file_open(&paragraph), 0, "", text);
    return memory_file_close(p, &paragraph).data;
}

static bool shows_puzzle(const watch_state *s)
{
    return s->latest.result && s->latest.page[0];
}

static void take_report(watch_state *s, watch_report report)
{
    const lab *l = s->case_set->lab;
    const lab_suite *current = work_current_puzzle(l, report.result);
    const size_t index = current ? (size_t)(current - l->suites.items) : l->suites.count;
    if (current && s->puzzle < index)
        s->solved = l->suites.items[s->puzzle].name;
    s->puzzle = index;
    s->latest = report;
}

static const char *what_to_do(const watch_state *s)
{
    pool *p = s->pool;
    const lab *l = s->case_set->lab;
    if (result_has_full_marks(s->result))
        return result_has_status(s->result, STATUS_WAITING)
                   ? "The code is done, and a person marks the rest. Press n for the next."
                   : "This lab is done. Press n for the next.";
    if (!lab_has_puzzles(l))
        return text_format(p, "Save %s to check again.", text_join(p, l->files, " or "));
    return text_format(p, "Save labs/%s/" LAB_KERNEL_FILE " to check again.",
                       encoding_one_line(p, l->name, 200));
}

static const char *puzzle_page(const watch_state *s)
{
    if (!s->solved)
        return s->latest.page;
    const bool colour = s->screen.colour;
    return text_format(s->pool, "%sSolved: %s.%s\n%s", colour ? "\033[32m" : "", s->solved,
                       colour ? "\033[0m" : "", s->latest.page);
}

static const char *feedback(const watch_state *s, size_t *first_failure)
{
    if (shows_puzzle(s))
        return puzzle_page(s);
    const char *folder = s->case_set->lab->folder;
    // A page has the title in its heading already.
    return s->screen.is_page
               ? report_feedback_body(s->pool, s->result, folder, s->screen.colour, first_failure)
               : report_brief(s->pool, s->result, folder, s->screen.colour);
}

static void show_feedback(watch_state *s)
{
    if (!s->result && !shows_puzzle(s))
        return;
    size_t first_failure = 0;
    const char *body = feedback(s, &first_failure);
    if (s->edits)
        screen_set_body(&s->screen,
                        text_format(s->pool, "%s\n%s", wrapped(s->pool, s->edits), body), 0);
    else
        screen_set_body(&s->screen, body, first_failure);
    if (s->result)
        screen_set_status(&s->screen, what_to_do(s));
}

static void show_first_loss(watch_state *s)
{
    const watch_report so_far = watch_queue_preview(s->pool, &s->queue);
    if (so_far.result && so_far.page[0]) {
        take_report(s, so_far);
        show_feedback(s);
        return;
    }
    const check_result *check = so_far.result ? report_first_problem(so_far.result) : NULL;
    if (!check || check->status != STATUS_FAIL)
        return;
    const char *details = report_check_details(s->pool, check, s->case_set->lab->folder);
    screen_set_body(&s->screen,
                    text_format(s->pool, "Found so far, in %s:\n%s", check->name, details), 0);
}

static void show_hint(watch_state *s)
{
    // What is known of a puzzle does not change while the later ones run.
    const result *r = shows_puzzle(s) ? s->latest.result : s->result;
    s->hint_wanted = !r;
    if (s->hint_wanted) {
        screen_set_status(&s->screen, "The hint will come when the check has ended.");
        return;
    }
    memory_file text;
    hint_print(memory_file_open(&text), s->pool, s->machine->course, s->case_set->lab, r);
    screen_set_body(&s->screen, memory_file_close(s->pool, &text).data, 0);
}

static void show_list(watch_state *s)
{
    memory_file text;
    fault f = {0};
    bool ok = list_print(memory_file_open(&text), s->pool, s->machine->course, &f);
    screen_set_body(&s->screen, memory_file_close(s->pool, &text).data, 0);
    if (!ok)
        show_fault(s, &f);
}

static const char *trace_path(const watch_state *s)
{
    return text_format(s->pool, "%s/build/traces/%s.html", s->machine->course->root, s->lab->name);
}

static void start_trace(watch_state *s)
{
    pool *p = s->pool;
    const lab *l = s->case_set->lab;
    if (!lab_has_kernels(l)) {
        screen_set_status(&s->screen, "This lab has no kernel to trace.");
        return;
    }
    text_list words = words_of(p, l->name, "--seed", text_format(p, "%" PRIu64, s->seed), "--out",
                               trace_path(s), NULL);
    if (shows_puzzle(s))
        text_list_add_all(p, &words,
                          words_of(p, "--kernel", l->suites.items[s->puzzle].name, "--case",
                                   s->latest.case_name, NULL));
    fault f = {0};
    if (folder_make(path_parent(p, trace_path(s)), &f) &&
        watch_trace_start(p, &s->queue, words, &f))
        screen_set_status(&s->screen, "Drawing the trace...");
    else
        show_fault(s, &f);
}

static void finish_trace(watch_state *s, int wait_status)
{
    pool *p = s->pool;
    if (wait_status == 0) {
        watch_trace_open(p, trace_path(s));
        const char *path = encoding_one_line(p, trace_path(s), 800);
        screen_set_status(&s->screen, text_format(p, "If no browser opens, open %s", path));
        return;
    }
    const bytes said = file_bytes_at(p, s->queue.trace_log);
    screen_set_body(&s->screen, encoding_printable(p, said.data ? said.data : "", 16 * KIB), 0);
    screen_set_status(&s->screen, "There is no trace. Press f for the feedback.");
}

static void forget_check(watch_state *s)
{
    watch_queue_stop_check(&s->queue);
    watch_trace_stop(&s->queue);
    pool_free(s->pool);
    s->pool = pool_new();
    s->result = NULL;
    s->latest = (watch_report){0};
    s->solved = NULL;
}

static void start_check(watch_state *s)
{
    const lab *l = s->lab;
    fault f = {0};
    forget_check(s);
    show_heading(s);
    const watch_check check = {s->case_set, &s->files, s->puzzle == SIZE_MAX ? 0 : s->puzzle,
                               s->screen.colour};
    // The folder is followed afresh, in case something has replaced it.
    if (watch_queue_follow(&s->queue, l, &f) &&
        originals_check(s->pool, s->machine->course, l, &s->edits, &f) &&
        read_own_files(s->pool, s->case_set->lab, l->folder, &s->files, &f) &&
        watch_queue_start_check(&s->queue, &check, &f))
        screen_set_status(&s->screen, text_format(s->pool, "Checking %s...", l->name));
    else
        show_fault(s, &f);
}

static void finish_check(watch_state *s)
{
    fault f = {0};
    const watch_report report = watch_queue_result(s->pool, &s->queue, &f);
    s->result = report.result;
    if (!s->result) {
        show_fault(s, &f);
        return;
    }
    const bool is_shown = shows_puzzle(s) && text_equal(s->latest.page, report.page);
    take_report(s, report);
    const char *warning = work_record(s->pool, s->machine->course, &s->files, s->result);
    if (!warning && s->result->weak_sandbox)
        warning = "The sandbox is weak here: check only code that you trust. See clkit doctor.";
    show_heading(s);
    if (is_shown)
        screen_set_status(&s->screen, what_to_do(s));
    else
        show_feedback(s);
    if (warning)
        screen_set_status(&s->screen, encoding_one_line(s->pool, warning, 800));
    if (s->hint_wanted)
        show_hint(s);
}

static bool open_lab(watch_state *s, const char *name, fault *f)
{
    pool *p = pool_new();
    const lab *l = course_load_lab(p, s->machine->course, name, f);
    const char *told_at_each_check = NULL;
    const lab *unedited =
        l ? originals_lab(p, s->machine->course, l, NULL, &told_at_each_check, f) : NULL;
    const case_set *k =
        unedited ? case_set_prepare(p, s->machine, unedited, s->seed, NULL, f) : NULL;
    if (!k || !watch_queue_follow(&s->queue, l, f)) {
        pool_free(p);
        return false;
    }
    pool_free(s->lab_pool);
    s->lab_pool = p;
    s->lab = l;
    s->case_set = k;
    s->puzzle = SIZE_MAX;
    return true;
}

static const char *reason_to_stay(const watch_state *s)
{
    if (!s->result)
        return "Not yet: this lab's check has not ended.";
    if (result_has_full_marks(s->result))
        return NULL;
    const lab_suite *puzzle = work_current_puzzle(s->case_set->lab, s->result);
    if (puzzle)
        return text_format(s->pool, "Not yet: the puzzle %s is not solved.", puzzle->name);
    const check_result *failed = report_first_problem(s->result);
    return failed ? text_format(s->pool, "Not yet: the check %s does not pass.", failed->name)
                  : "Not yet: some checks could not run. Try 'clkit doctor'.";
}

static void go_to_next_lab(watch_state *s)
{
    const char *reason = reason_to_stay(s);
    const char *name = NULL;
    fault f = {0};
    if (reason) {
        screen_set_status(&s->screen, reason);
    } else if (!work_next_lab(s->pool, s->machine->course, s->case_set->lab->name, &name, &f) ||
               (name && !open_lab(s, name, &f))) {
        show_fault(s, &f);
    } else if (name) {
        if (lab_has_host(s->lab))
            machine_warm_compiler(s->pool, s->machine);
        screen_set_body(&s->screen,
                        text_format(s->pool, "The lesson is labs/%s/README.md.\n", name), 0);
        start_check(s);
    } else {
        screen_set_status(&s->screen, "Every lab is done. Well done!");
    }
}

// An arrow key sends ESC, then [ or O, then a capital letter.
static int scroll_for(int key, int last_key)
{
    bool is_arrow = last_key == '[' || last_key == 'O';
    if (key == 'k' || (is_arrow && key == 'A'))
        return -1;
    if (key == 'j' || (is_arrow && key == 'B'))
        return 1;
    return key == ' ' ? PAGE_LINES : 0;
}

static void press(watch_state *s, int key)
{
    static const struct {
        int key;
        void (*act)(watch_state *s);
    } keys[] = {{'h', show_hint},   {'l', show_list},      {'f', show_feedback},
                {'t', start_trace}, {'n', go_to_next_lab}, {'r', start_check}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].key == key)
            keys[i].act(s);
    screen_scroll(&s->screen, scroll_for(key, s->last_key));
    s->last_key = key;
}

static void pause_for_shell(watch_state *s)
{
    screen_suspend(&s->screen);
    watch_queue_obey(SIGTSTP);
    screen_resume(&s->screen);
}

// Returns the signal that ended it, or 0 for the key q.
static int follow_events(watch_state *s)
{
    for (;;) {
        screen_draw(&s->screen);
        watch_event event = watch_queue_wait(&s->queue);
        if (event.kind == WATCH_SAVE)
            forget_check(s);
        else if (event.kind == WATCH_SETTLED)
            start_check(s);
        else if (event.kind == WATCH_FIRST_LOSS)
            show_first_loss(s);
        else if (event.kind == WATCH_CHECKED)
            finish_check(s);
        else if (event.kind == WATCH_TRACED)
            finish_trace(s, event.value);
        else if (event.kind == WATCH_KEY && event.value == 'q')
            return 0;
        else if (event.kind == WATCH_KEY)
            press(s, event.value);
        else if (event.value == SIGTSTP)
            pause_for_shell(s);
        else if (event.value != SIGWINCH)
            return event.value;
    }
}

static exit_status run_watch(cli_call *call)
{
    watch_state s = {0};
    const course *c = work_recover(call->pool, course_open_to_change(call->pool, &call->fault));
    const lab *l = c ? work_choose_lab(call, c) : NULL;
    if (!l || !cli_seed(call, LARGEST_RANDOM_SEED, &s.seed))
        return cli_fail(call);
    s.machine = machine_open(call->pool, c, NULL, &call->fault);
    if (!s.machine)
        return cli_fail(call);
    if (lab_has_host(l))
        machine_warm_compiler(call->pool, s.machine);
    s.pool = pool_new();
    s.lab_pool = pool_new();
    bool ok = watch_queue_open(&s.queue, &call->fault) && open_lab(&s, l->name, &call->fault);
    int ending_signal = 0;
    if (ok) {
        screen_open(&s.screen, KEYS);
        start_check(&s);
        ending_signal = follow_events(&s);
        watch_queue_stop_check(&s.queue);
        watch_trace_stop(&s.queue);
        screen_close(&s.screen);
    }
    machine_close(s.machine);
    pool_free(s.pool);
    pool_free(s.lab_pool);
    if (ending_signal)
        watch_queue_obey(ending_signal);
    return ok ? EXIT_OK : cli_fail(call);
}

static const cli_option options[] = {
    {"seed", "N", "draw the inputs from N"},
    {0},
};

const cli_command watch_command = {"watch", "[LAB]",  1, "Check a lab again each time you save",
                                   options, run_watch};
