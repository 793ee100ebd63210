// Runs clang and llvm-spirv, and finds and describes them.
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "probes/spirv/parts.h"

// Runs a tool. Its three streams are files without names, so no pipe can fill or raise a signal.

enum { STREAMS = 3, LARGEST_OUTPUT = 256 << 20, LONGEST_LOG = 256 << 10, CANNOT_START = 127 };

const char *child_scratch_folder(void)
{
    const char *const folders[] = {getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (folders[i] && access(folders[i], W_OK | X_OK) == 0)
            return folders[i];
    return ".";
}

// Above the standard streams, which the program may have closed.
static int open_scratch(pool *p)
{
    char *path = text_format(p, "%s/clkit-XXXXXX", child_scratch_folder());
    const int first = mkostemp(path, O_CLOEXEC);
    if (first < 0)
        return -1;
    unlink(path);
    const int file = fcntl(first, F_DUPFD_CLOEXEC, STREAMS);
    close(first);
    return file;
}

static bool fill(int file, bytes contents)
{
    for (size_t done = 0; done < contents.size;) {
        const ssize_t more = pwrite(file, contents.data + done, contents.size - done, (off_t)done);
        if (more <= 0)
            return false;
        done += (size_t)more;
    }
    return true;
}

static bool take(pool *p, int file, size_t limit, bytes *contents)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    const size_t size = (size_t)status.st_size < limit ? (size_t)status.st_size : limit;
    char *data = pool_alloc(p, size + 1);
    *contents = (bytes){data, size};
    return pread(file, data, size, 0) == (ssize_t)size;
}

static int start(pool *p, text_list words, const int streams[STREAMS], pid_t *child)
{
    // Nothing that is preloaded reaches the tools, and no variable changes what clang builds.
    static char *const variables[] = {"PATH=/usr/bin:/bin", "LLVM_DISABLE_SYMBOLIZATION=1", NULL};
    char *const *argv = (char *const *)text_list_null_ended(p, words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (int i = 0; error == 0 && i < STREAMS; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    if (error == 0)
        error = posix_spawn(child, argv[0], &actions, &attributes, argv, variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool used_all_time(const struct rusage *usage)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_CPU, &limit) == 0 &&
           (rlim_t)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) + 2 >= limit.rlim_cur;
}

static bool judge(const char *tool, int status, const struct rusage *usage, child_result *result,
                  fault *f)
{
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const bool failed = status != 0 || result->output.size == 0;
    if (number == SIGXCPU || number == SIGXFSZ || (number == SIGKILL && used_all_time(usage)) ||
        result->output.size == LARGEST_OUTPUT ||
        (failed && text_starts(result->errors, "LLVM ERROR: out of memory")))
        result->ending = CHILD_PASSED_LIMIT;
    else if (number == SIGKILL || number == SIGTERM || number == SIGINT)
        return fault_machine(f, "%s was stopped by signal %d", tool, number);
    else if (number == 0 && WEXITSTATUS(status) == CANNOT_START)
        return fault_machine(f, "%s does not start: %s", tool, result->errors);
    else if (number != 0 || (failed && strstr(result->errors, "\nStack dump:\n")))
        result->ending = CHILD_CRASHED;
    else
        result->ending = failed ? CHILD_FAILED : CHILD_ENDED;
    return true;
}

static bool run_with(pool *p, text_list words, const int streams[STREAMS], child_result *result,
                     fault *f)
{
    const char *tool = words.items[0];
    pid_t child = 0;
    const int error = start(p, words, streams, &child);
    if (error != 0)
        return fault_machine(f, "cannot start %s: %s", tool, strerror(error));
    // In a program that reaps or ignores its children this fails, but only once the child has
    // ended. What the child wrote must then tell how.
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    bytes errors = {0};
    if (!take(p, streams[STDOUT_FILENO], LARGEST_OUTPUT, &result->output) ||
        !take(p, streams[STDERR_FILENO], LONGEST_LOG, &errors))
        return fault_machine(f, "cannot read what %s wrote: %s", tool, strerror(errno));
    result->errors = errors.data;
    return judge(tool, status, &usage, result, f);
}

bool child_run(pool *p, text_list words, bytes input, child_result *result, fault *f)
{
    int streams[STREAMS];
    size_t opened = 0;
    while (opened < STREAMS && (streams[opened] = open_scratch(p)) >= 0)
        opened++;
    const bool ok = opened == STREAMS && fill(streams[STDIN_FILENO], input)
                        ? run_with(p, words, streams, result, f)
                        : fault_machine(f, "cannot write a temporary file in %s: %s",
                                        child_scratch_folder(), strerror(errno));
    while (opened > 0)
        close(streams[--opened]);
    return ok;
}

// Finds clang and llvm-spirv of one release, since llvm-spirv reads only its own release's bitcode.

enum { OLDEST_RELEASE = 14, NEWEST_RELEASE = 40 };
enum { FIRST_PAGE = 4096, LIBRARY_NAMES_WITHIN = 512 << 10 };

static bool find_in(pool *p, const char *folder, const char *suffix, spirv_tools *tools)
{
    *tools = (spirv_tools){text_format(p, "%s/clang%s", folder, suffix),
                           text_format(p, "%s/llvm-spirv%s", folder, suffix)};
    return access(tools->translator, X_OK) == 0 && access(tools->clang, X_OK) == 0;
}

// Not by PATH, so that the grader, its sandbox and a student's program all find the same.
static bool find_named(pool *p, const char *suffix, spirv_tools *tools)
{
    return find_in(p, "/usr/bin", suffix, tools) || find_in(p, "/usr/local/bin", suffix, tools);
}

static bool read_start(pool *p, const char *path, size_t most, bytes *start)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char *data = pool_alloc(p, most + 1);
    *start = (bytes){data, fread(data, 1, most, file)};
    fclose(file);
    return true;
}

static uint64_t release_needed_by(pool *p, const char *library)
{
    static const char needed[] = "libclang-cpp.so.";
    bytes start = {0};
    const char *name = read_start(p, library, LIBRARY_NAMES_WITHIN, &start)
                           ? memmem(start.data, start.size, needed, strlen(needed))
                           : NULL;
    return name ? strtoul(name + strlen(needed), NULL, 10) : 0;
}

// Read from the library's file, since loading PoCL takes longer than a whole build. 0 if unknown.
static uint64_t release_of_pocl(pool *p)
{
    glob_t found = {0};
    uint64_t release = 0;
    if (glob("/usr/{lib/*-linux-*,lib64,lib,local/lib}/libpocl.so.2", GLOB_BRACE, NULL, &found) ==
        0)
        release = release_needed_by(p, found.gl_pathv[0]);
    globfree(&found);
    return release;
}

static const char *chosen(const char *variable)
{
    const char *path = getenv(variable);
    return path && *path != '\0' ? path : NULL;
}

// From FOLDER/clang-18 to FOLDER/llvm-spirv-18, or back.
static const char *partner_of(pool *p, const char *path, const char *name, const char *partner)
{
    const char *suffix = text_starts(path_base(path), name) ? path_base(path) + strlen(name) : "";
    return text_format(p, "%.*s%s%s", (int)(path_base(path) - path), path, partner, suffix);
}

static bool is_program(const char *path, const char *variable, fault *f)
{
    return (*path == '/' && access(path, X_OK) == 0 && !path_is_folder(path)) ||
           fault_machine(f, "%s is not a program's full path: set %s to one", path, variable);
}

bool spirv_find_tools(pool *p, spirv_tools *tools, fault *f)
{
    const char *clang = chosen("CLKIT_CLANG");
    const char *translator = chosen("CLKIT_LLVM_SPIRV");
    if (clang || translator) {
        tools->clang = clang ? clang : partner_of(p, translator, "llvm-spirv", "clang");
        tools->translator = translator ? translator : partner_of(p, clang, "clang", "llvm-spirv");
        return (!translator || is_program(translator, "CLKIT_LLVM_SPIRV", f)) &&
               is_program(tools->clang, "CLKIT_CLANG", f) &&
               is_program(tools->translator, "CLKIT_LLVM_SPIRV", f);
    }
    const uint64_t preferred = release_of_pocl(p);
    if (preferred >= OLDEST_RELEASE && find_named(p, text_format(p, "-%" PRIu64, preferred), tools))
        return true;
    for (uint64_t release = NEWEST_RELEASE; release >= OLDEST_RELEASE; release--)
        if (find_named(p, text_format(p, "-%" PRIu64, release), tools))
            return true;
    return find_named(p, "", tools) ||
           fault_machine(f,
                         "the simulator needs clang-N and llvm-spirv-N for one N from %d up, and "
                         "no such pair is installed",
                         OLDEST_RELEASE);
}

const char *spirv_tool_version(pool *p, const char *tool, fault *f)
{
    child_result said = {0};
    if (!child_run(p, words_of(p, tool, "--version", NULL), bytes_of(""), &said, f))
        return NULL;
    const text_list lines = text_lines(p, said.output.data);
    for (size_t i = 0; said.ending == CHILD_ENDED && i < lines.count; i++)
        if (strstr(lines.items[i], "version"))
            return text_trim(p, lines.items[i]);
    fault_machine(f, "%s does not tell its version: %s", tool, text_trim(p, said.errors));
    return NULL;
}

// A program's build id lies in its first page, and changes with every patch of a distribution's.
const char *spirv_tool_build(pool *p, const char *tool, fault *f)
{
    bytes start = {0};
    if (!read_start(p, tool, FIRST_PAGE, &start)) {
        fault_machine(f, "cannot read %s: %s", tool, strerror(errno));
        return NULL;
    }
    return text_format(p, "build %016" PRIx64, hash_bytes(HASH_START, start.data, start.size));
}
