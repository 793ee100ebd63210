// All that `clkit watch` waits for, as one stream of events: saves, keys, signals, and the end of
// the check that it runs in the background.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "class/jobs.h"
#include "cli/cli.h"
#include "cli/watch.h"
#include "course/project.h"

// An editor may take several steps to save, and may save several files at once. The wait can be
// short, since a later step starts the check again.
enum { SETTLE_NANOSECONDS = 25 * 1000 * 1000 };

bool watch_queue_open(watch_queue *w, fault *f)
{
    static const int wanted[] = {SIGINT,  SIGTERM,  SIGHUP,  SIGQUIT, SIGPIPE,
                                 SIGTSTP, SIGWINCH, SIGCHLD, SIGUSR1};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        sigaddset(&set, wanted[i]);
    *w = (watch_queue){.keys = STDIN_FILENO};
    if ((w->saves = inotify_init1(IN_CLOEXEC)) < 0 ||
        (w->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) < 0 ||
        (w->signals = signalfd(-1, &set, SFD_CLOEXEC)) < 0 ||
        (w->record = memfd_create("result", MFD_CLOEXEC)) < 0 ||
        (w->trace_log = memfd_create("trace", MFD_CLOEXEC)) < 0 ||
        (w->preview = memfd_create("preview", MFD_CLOEXEC)) < 0)
        return fault_machine(f, "cannot watch for saves: %s", strerror(errno));
    sigprocmask(SIG_BLOCK, &set, NULL);
    return true;
}

static bool is_among(const int *watches, size_t count, int watch)
{
    for (size_t i = 0; i < count; i++)
        if (watches[i] == watch)
            return true;
    return false;
}

// Nearest first. A student's headers may lie in any of them.
static text_list folders_in(pool *p, const char *top)
{
    text_list folders = {0};
    text_list_add(p, &folders, top);
    for (size_t n = 0; n < folders.count; n++) {
        text_list names = folder_names(p, folders.items[n]);
        for (size_t i = 0; i < names.count && folders.count < WATCH_MOST_FOLDERS; i++) {
            const char *path = path_join(p, folders.items[n], names.items[i]);
            if (names.items[i][0] != '.' && path_is_folder(path))
                text_list_add(p, &folders, path);
        }
    }
    return folders;
}

// Folders and not their files, since many editors save by renaming a new file over the old.
bool watch_queue_follow(watch_queue *w, const lab *l, fault *f)
{
    const uint32_t changes = IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE;
    int watches[WATCH_MOST_FOLDERS] = {inotify_add_watch(w->saves, l->folder, changes)};
    if (watches[0] < 0)
        return fault_machine(f, "cannot watch %s: %s", l->folder, strerror(errno));
    LOCAL_POOL(p);
    const text_list folders = folders_in(p, l->folder);
    for (size_t i = 1; i < folders.count; i++)
        watches[i] = inotify_add_watch(w->saves, folders.items[i], changes);
    for (size_t i = 0; i < w->folder_count; i++)
        if (!is_among(watches, folders.count, w->folders[i]))
            inotify_rm_watch(w->saves, w->folders[i]);
    memcpy(w->folders, watches, sizeof watches);
    w->folder_count = folders.count;
    w->lab = l;
    return true;
}

static bool is_save(const watch_queue *w, const struct inotify_event *event)
{
    if (event->len == 0 || !is_among(w->folders, w->folder_count, event->wd))
        return event->mask & IN_Q_OVERFLOW;
    if (event->mask & IN_ISDIR)
        return event->name[0] != '.';
    for (size_t i = 0; event->wd == w->folders[0] && i < w->lab->files.count; i++)
        if (strcasecmp(event->name, w->lab->files.items[i]) == 0)
            return true;
    LOCAL_POOL(p);
    if (lab_is_project(w->lab))
        return !project_ignores(p, event->name);
    return text_ends(event->name, ".h") ? event->name[0] != '.'
                                        : submission_is_header_name(p, event->name);
}

static bool read_saves(const watch_queue *w)
{
    _Alignas(struct inotify_event) char buffer[4096];
    ssize_t size = read(w->saves, buffer, sizeof buffer);
    bool saved = false;
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(buffer + at);
        saved = saved || is_save(w, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    if (saved)
        timerfd_settime(w->timer, 0, &(struct itimerspec){.it_value.tv_nsec = SETTLE_NANOSECONDS},
                        NULL);
    return saved;
}

static bool read_signal(watch_queue *w, watch_event *event)
{
    struct signalfd_siginfo info;
    if (read(w->signals, &info, sizeof info) != sizeof info)
        return false;
    *event = (watch_event){WATCH_SIGNAL, (int)info.ssi_signo};
    if (event->value == SIGUSR1)
        event->kind = WATCH_FIRST_LOSS;
    if (event->value != SIGCHLD)
        return true;
    if (w->tracer != 0 && waitpid(w->tracer, &event->value, WNOHANG) == w->tracer) {
        w->tracer = 0;
        event->kind = WATCH_TRACED;
        // One signal may stand for the checker's end too.
        raise(SIGCHLD);
        return true;
    }
    if (w->checker == 0 || waitpid(w->checker, NULL, WNOHANG) != w->checker)
        return false;
    w->checker = 0;
    event->kind = WATCH_CHECKED;
    return true;
}

static bool read_key(watch_queue *w, watch_event *event)
{
    unsigned char key = 0;
    if (read(w->keys, &key, 1) != 1)
        w->keys = -1;
    *event = (watch_event){WATCH_KEY, key};
    return w->keys >= 0;
}

watch_event watch_queue_wait(watch_queue *w)
{
    for (;;) {
        struct pollfd ready[] = {{w->saves, POLLIN, 0},
                                 {w->signals, POLLIN, 0},
                                 {w->timer, POLLIN, 0},
                                 {w->keys, POLLIN, 0}};
        watch_event event = {0};
        uint64_t ticks = 0;
        if (poll(ready, COUNT_OF(ready), -1) < 0)
            continue;
        if (ready[0].revents && read_saves(w))
            return (watch_event){WATCH_SAVE, 0};
        if (ready[1].revents && read_signal(w, &event))
            return event;
        if (ready[2].revents && read(w->timer, &ticks, sizeof ticks) > 0)
            return (watch_event){WATCH_SETTLED, 0};
        if (ready[3].revents && read_key(w, &event))
            return event;
    }
}

void watch_queue_obey(int signal_number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_number);
    raise(signal_number);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    sigprocmask(SIG_BLOCK, &one, NULL);
}

// The file gets the report's three texts, each with its closing zero.
static bool leave_report(int file, const watch_check *check, const evidence *e, const result *r)
{
    LOCAL_POOL(p);
    watch_report report = {r, "", ""};
    puzzle_draw(p, e, check->colour, &report);
    memory_file texts;
    fprintf(memory_file_open(&texts), "%s%c%s%c%s%c", result_to_json(p, r), '\0', report.page, '\0',
            report.case_name, '\0');
    const bytes all = memory_file_close(p, &texts);
    return pwrite(file, all.data, all.size, 0) == (ssize_t)all.size;
}

typedef struct {
    const watch_queue *queue;
    const watch_check *check;
    bool is_sent;
} preview;

// A puzzle that has yet to run has errors, and what fails after it must wait.
static bool has_loss(pool *p, const lab *l, const result *r)
{
    const lab_suite *puzzle = work_current_puzzle(l, r);
    return result_has_status(puzzle ? work_puzzle_result(p, l, puzzle, r) : r, STATUS_FAIL);
}

// Sends the result so far, once, as soon as a check has failed. The check always goes on.
static bool send_preview(pool *p, const evidence *so_far, void *context)
{
    preview *first_loss = context;
    const result *r = first_loss->is_sent ? NULL : judge_evidence(p, so_far, &(replay_options){0});
    if (!r || !has_loss(p, so_far->lab, r))
        return false;
    first_loss->is_sent = true;
    if (leave_report(first_loss->queue->preview, first_loss->check, so_far, r))
        kill(getppid(), SIGUSR1);
    return false;
}

_Noreturn static void be_checker(const watch_queue *w, const watch_check *check, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    pool *p = pool_new();
    const check_plan plan = {.use_two_cores = jobs_processor_count() > 1,
                             .small_cases_first = true,
                             .by_puzzle = lab_has_puzzles(check->set->lab),
                             .first_puzzle = lab_has_puzzles(check->set->lab) ? check->puzzle : 0,
                             .is_enough = send_preview,
                             .context = &(preview){.queue = w, .check = check}};
    const evidence *e = gather_check(p, check->set, check->files, &plan);
    _exit(!leave_report(w->record, check, e, judge_evidence(p, e, &(replay_options){0})));
}

bool watch_queue_start_check(watch_queue *w, const watch_check *check, fault *f)
{
    watch_queue_stop_check(w);
    pid_t parent = getpid();
    pid_t child = ftruncate(w->record, 0) == 0 && ftruncate(w->preview, 0) == 0 ? fork() : -1;
    if (child < 0)
        return fault_machine(f, "cannot start a check: %s", strerror(errno));
    if (child == 0)
        be_checker(w, check, parent);
    w->checker = child;
    return true;
}

// The sandbox ends whatever the checker was running.
void watch_queue_stop_check(watch_queue *w)
{
    if (w->checker == 0)
        return;
    kill(w->checker, SIGKILL);
    waitpid(w->checker, NULL, 0);
    w->checker = 0;
}

static watch_report read_report(pool *p, int file, fault *f)
{
    const bytes all = file_bytes_at(p, file);
    text_list texts = {0};
    for (size_t at = 0; at < all.size && memchr(all.data + at, '\0', all.size - at);
         at += strlen(all.data + at) + 1)
        text_list_add(p, &texts, all.data + at);
    if (texts.count == 3)
        return (watch_report){
            result_from_json(p, "the check's result", bytes_of(texts.items[0]), f), texts.items[1],
            texts.items[2]};
    fault_machine(f, "the grader ended without a result");
    return (watch_report){0};
}

watch_report watch_queue_result(pool *p, const watch_queue *w, fault *f)
{
    return read_report(p, w->record, f);
}

watch_report watch_queue_preview(pool *p, const watch_queue *w)
{
    return w->checker != 0 ? read_report(p, w->preview, NULL) : (watch_report){0};
}
