// Runs sbatch, squeue and scancel, and reads their answers.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "class/slurm.h"

typedef struct {
    bool ok;
    const char *output;
    const char *complaint;
} slurm_reply;

static bool is_on_path(pool *p, const char *program)
{
    const char *path = getenv("PATH");
    text_list folders = text_split(p, path ? path : "/bin:/usr/bin", ":");
    for (size_t i = 0; i < folders.count; i++)
        if (access(path_join(p, folders.items[i], program), X_OK) == 0)
            return true;
    return false;
}

bool slurm_find_commands(pool *p, fault *f)
{
    static const char *const programs[] = {"sbatch", "squeue", "scancel"};
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (!is_on_path(p, programs[i]))
            return fault_machine(f,
                                 "%s is not on the PATH; run this on the cluster's login node, or "
                                 "leave out --slurm to grade here",
                                 programs[i]);
    return true;
}

// Without the user's defaults that would hide the array from squeue, or make a command wait.
static text_list plain_environment(pool *p)
{
    text_list kept = {0};
    for (char **entry = environ; *entry; entry++)
        if (!text_starts(*entry, "SQUEUE_") && !text_starts(*entry, "SCANCEL_") &&
            !text_starts(*entry, "SBATCH_WAIT="))
            text_list_add(p, &kept, *entry);
    text_list_add(p, &kept, NULL);
    return kept;
}

// Returns 0 or an errno. The command gets its own process group: if Ctrl-C ended sbatch half-way,
// there could be an array whose id nobody knows.
static int spawn(pool *p, text_list words, int output, int errors, pid_t *pid)
{
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    text_list_add(p, &words, NULL);
    int error = posix_spawnp(pid, words.items[0], &files, &attributes, (char *const *)words.items,
                             (char *const *)plain_environment(p).items);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static slurm_reply run(pool *p, text_list words)
{
    int output = memfd_create("output", MFD_CLOEXEC);
    int errors = memfd_create("errors", MFD_CLOEXEC);
    const char *program = words.items[0];
    pid_t pid = 0;
    int status = -1;
    int error = output < 0 || errors < 0 ? EMFILE : spawn(p, words, output, errors, &pid);
    while (error == 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    slurm_reply r = {status == 0, text_trim(p, file_bytes_at(p, output).data),
                     text_trim(p, file_bytes_at(p, errors).data)};
    close(output);
    close(errors);
    if (!r.ok && r.complaint[0] == '\0')
        r.complaint = text_format(p, "%s: %s", program,
                                  error ? strerror(error) : "it failed and gave no reason");
    return r;
}

// "ID" or "ID;CLUSTER". A site's wrapper may print other lines around it.
static bool read_array(pool *p, const char *output, slurm_array *array)
{
    text_list lines = text_split(p, output, "\r\n");
    for (size_t i = lines.count; i-- > 0;) {
        text_list parts = text_split(p, lines.items[i], ";");
        uint64_t id = 0;
        if (parts.count > 0 && text_to_number(parts.items[0], &id)) {
            *array = (slurm_array){parts.items[0], parts.count > 1 ? parts.items[1] : NULL};
            return true;
        }
    }
    return false;
}

bool slurm_submit(pool *p, text_list own_options, text_list user_options, const char *script,
                  slurm_array *array, fault *f)
{
    text_list words = text_split(p, "sbatch --parsable", " ");
    text_list_add_all(p, &words, own_options);
    text_list_add_all(p, &words, user_options);
    text_list_add(p, &words, script);
    slurm_reply r = run(p, words);
    if (r.ok)
        return read_array(p, r.output, array) ||
               fault_machine(f, "sbatch gave no job id. It said:\n%s\n%s", r.output, r.complaint);
    if (user_options.count == 0 || strstr(r.complaint, "Unable to contact"))
        return fault_machine(f, "sbatch refused the job:\n%s", r.complaint);
    return fault_input(f, "sbatch refused the job; check the options after '--':\n%s", r.complaint);
}

static slurm_reply run_on_array(pool *p, const char *command, const slurm_array *array)
{
    text_list words = text_split(p, command, " ");
    text_list_add(p, &words, array->id);
    if (array->cluster)
        text_list_format(p, &words, "--clusters=%s", array->cluster);
    return run(p, words);
}

queue_state slurm_ask_queue(pool *p, const slurm_array *array, const char **why)
{
    slurm_reply r = run_on_array(p, "squeue --noheader --all --format=task:%T:%r --jobs", array);
    *why = r.complaint;
    // Slurm forgets a job some minutes after its end.
    if (!r.ok)
        return strstr(r.complaint, "Invalid job id") ? QUEUE_LEFT : QUEUE_UNKNOWN;
    queue_state state = QUEUE_LEFT;
    text_list lines = text_lines(p, r.output);
    for (size_t i = 0; i < lines.count; i++) {
        if (text_starts(lines.items[i], "task:PENDING:")) {
            state = QUEUE_WAITING;
            *why = text_after(lines.items[i], "PENDING:");
        } else if (text_starts(lines.items[i], "task:")) {
            return QUEUE_RUNNING;
        }
    }
    return state;
}

bool slurm_cancel(pool *p, const slurm_array *array)
{
    return run_on_array(p, "scancel", array).ok;
}

// ---- Which of the user's words may go to sbatch ----

typedef struct {
    const char *name;
    char letter; // or 0
    const char *why;
} refused_option;

static const char keeps_logs[] = "clkit keeps the tasks' logs in the graded folder";

static const refused_option refusals[] = {
    {"array", 'a', "clkit makes the array; use --tasks and --at-once"},
    {"wrap", 0, "clkit writes the tasks' script; see --wrapper"},
    {"output", 'o', keeps_logs},
    {"error", 'e', keeps_logs},
    {"wait", 'W', "clkit does the waiting"},
    {"quiet", 'Q', "clkit needs the job id that sbatch prints"},
    {"test-only", 0, "nothing would be graded"},
};

// sbatch takes the start of a long name for the whole, and lets switches share one dash.
static bool names(const char *word, const refused_option *r)
{
    if (text_starts(word, "--")) {
        size_t length = strcspn(word + 2, "=");
        return length > 0 && strncmp(word + 2, r->name, length) == 0;
    }
    return word[0] == '-' && r->letter && word[1 + strspn(word + 1, "HOsv")] == r->letter;
}

// sbatch would take such a word for the script, or for the end of the options.
static bool is_stray(const char *word, const char *before)
{
    bool may_be_value = before[0] == '-' && !strchr(before, '=');
    return text_equal(word, "--") || text_equal(word, ":") || (word[0] != '-' && !may_be_value);
}

bool slurm_check_options(text_list options, fault *f)
{
    for (size_t i = 0; i < options.count; i++) {
        const char *word = options.items[i];
        if (is_stray(word, i > 0 ? options.items[i - 1] : ""))
            return fault_input(f, "'%s' is no option of sbatch; only those go after '--'", word);
        for (size_t r = 0; r < COUNT_OF(refusals); r++)
            if (names(word, &refusals[r]))
                return fault_input(f, "sbatch's --%s cannot be used: %s", refusals[r].name,
                                   refusals[r].why);
    }
    return true;
}

// ---- The command that tasks run under ----

// Returns what follows the word, or NULL if a quote is left open.
static const char *read_word(const char *at, char *word)
{
    char quote = 0;
    for (; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
        if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
            *word++ = *++at;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        else
            *word++ = *at;
    }
    *word = '\0';
    return quote ? NULL : at;
}

bool slurm_read_wrapper(pool *p, const char *command, text_list *words, fault *f)
{
    char *word = text_keep(p, command);
    for (const char *at = command; *(at += strspn(at, " \t\r\n"));) {
        at = read_word(at, word);
        if (!at)
            return fault_input(f, "--wrapper has a quote that is not closed: %s", command);
        text_list_add(p, words, text_keep(p, word));
    }
    return words->count > 0 || fault_input(f, "--wrapper names no command");
}
