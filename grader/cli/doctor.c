// clkit doctor: tries each thing that the course needs, and says how to mend what does not work.
//
// Its own small C programs run outside the sandbox, so that one broken part does not hide another.
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/encoding.h"
#include "cli/cli.h"
#include "run/plans.h"

#define INSTALL "sudo apt-get install "
#define SANITIZE "-fsanitize=address,undefined " FIXED_ADDRESS

enum { LONGEST_DETAIL = 1000, PROGRAM_SECONDS = 120 };

static const char plain_source[] = "#include <stdio.h>\n"
                                   "int main(void) { return puts(__VERSION__) < 0; }\n";

static const char overflow_source[] = "#include <stdlib.h>\n"
                                      "const char *__asan_default_options(void)\n"
                                      "{ return \"symbolize=0:detect_leaks=0\"; }\n"
                                      "int main(int argc, char **argv)\n"
                                      "{ char *bytes = malloc(argc); return bytes[argc]; }\n";

static const char platforms_source[] =
    "#define CL_TARGET_OPENCL_VERSION 120\n"
    "#include <CL/cl.h>\n"
    "#include <stdio.h>\n"
    "int main(void) {\n"
    "    cl_platform_id ids[16];\n"
    "    cl_uint count = 0;\n"
    "    clGetPlatformIDs(16, ids, &count);\n"
    "    for (cl_uint i = 0; i < count && i < 16; i++) {\n"
    "        char name[256] = \"\";\n"
    "        clGetPlatformInfo(ids[i], CL_PLATFORM_NAME, sizeof name, name, NULL);\n"
    "        puts(name);\n"
    "    }\n"
    "}\n";

typedef struct {
    pool *pool;
    const char *folder;
    const machine *machine; // once PoCL has been found
    const char *detail;     // what the last trial found, for better or worse
} trial_state;

static bool found(trial_state *c, bool ok, const char *detail)
{
    c->detail = text_keep(c->pool, detail);
    return ok;
}

_Noreturn static void become(const char *folder, char *const *argv)
{
    int log = chdir(folder) == 0 ? open("log", O_WRONLY | O_CREAT | O_TRUNC, 0600) : -1;
    alarm(PROGRAM_SECONDS);
    if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
        execvp(argv[0], argv);
    perror(argv[0]);
    _exit(EXIT_MACHINE);
}

// What the command prints becomes the detail.
static bool succeeds(trial_state *c, const char *line)
{
    text_list argv = text_split(c->pool, line, " ");
    text_list_add(c->pool, &argv, NULL);
    pid_t child = fork();
    if (child == 0)
        become(c->folder, (char *const *)argv.items);
    int status = -1;
    if (child > 0)
        waitpid(child, &status, 0);
    fault f = {0};
    bytes log = bytes_of("");
    file_read(c->pool, path_join(c->pool, c->folder, "log"), MIB, &log, &f);
    return found(c, status == 0, text_trim(c->pool, log.data));
}

static bool compiles(trial_state *c, const char *name, const char *source, const char *flags)
{
    fault f = {0};
    if (!file_write(text_format(c->pool, "%s/%s.c", c->folder, name), bytes_of(source), &f))
        return found(c, false, f.message);
    return succeeds(c, text_format(c->pool, MACHINE_CC " %s.c %s -o %s", name, flags, name));
}

static bool try_compiler(trial_state *c)
{
    return compiles(c, "plain", plain_source, "") && succeeds(c, "./plain") &&
           found(c, true, text_format(c->pool, MACHINE_CC " %s builds a program", c->detail));
}

static bool try_sanitizers(trial_state *c)
{
    if (!compiles(c, "overflow", overflow_source, SANITIZE))
        return false;
    if (!succeeds(c, "./overflow") && strstr(c->detail, "heap-buffer-overflow"))
        return found(c, true, "they catch a planted overflow");
    return found(c, false, text_format(c->pool, "they miss a planted overflow\n%s", c->detail));
}

static bool try_headers(trial_state *c)
{
    return compiles(c, "headers", platforms_source, "-c") && found(c, true, "CL/cl.h compiles");
}

static bool try_loader(trial_state *c)
{
    return compiles(c, "platforms", platforms_source, "-lOpenCL") &&
           found(c, true, "a program links with -lOpenCL");
}

static bool try_platforms(trial_state *c)
{
    return succeeds(c, "./platforms") && (c->detail[0] || found(c, false, "there are none"));
}

static bool try_sandbox(trial_state *c)
{
    const char *folder = path_join(c->pool, c->folder, "sandbox");
    fault f = {0};
    if (!folder_make(folder, &f))
        return found(c, false, f.message);
    sandbox_outcome outcome =
        sandbox_run(&(sandbox_request){.argv = (const char *[]){"true", NULL},
                                       .folder = folder,
                                       .limits.wall_seconds = PROGRAM_SECONDS});
    if (outcome.output)
        pool_adopt(c->pool, outcome.output);
    if (outcome.ending == SANDBOX_EXITED && outcome.code == 0)
        return found(c, true, protections_describe(c->pool, sandbox_probe()));
    return found(c, false, text_format(c->pool, "it cannot run a program: %s", outcome.fault));
}

static const machine *open_machine(trial_state *c, bool with_device)
{
    fault f = {0};
    const course *here = course_open(c->pool, &f);
    const machine *w = !here         ? NULL
                       : with_device ? machine_open(c->pool, here, NULL, &f)
                                     : machine_open_without_device(c->pool, here, &f);
    if (!w)
        found(c, false, text_copy(c->pool, f.message, strcspn(f.message, "\n")));
    return w;
}

static bool control_passes(trial_state *c, control_step step, const char *praise)
{
    const char *problem = control_problem(c->pool, c->machine, NULL, step);
    return found(c, !problem, problem ? problem : praise);
}

static bool try_pocl(trial_state *c)
{
    c->machine = open_machine(c, true);
    return c->machine &&
           control_passes(c, CONTROL_BUILD_KERNEL,
                          c->machine->device.needs_topology
                              ? "it builds a kernel, once clkit has described the processors to it"
                              : "it builds a kernel");
}

static bool try_grading(trial_state *c)
{
    const char *praise = "a known program builds and runs as a student's would";
    return control_passes(c, CONTROL_LAUNCH_ON_DEVICE, praise) &&
           (c->machine->no_simulator || control_passes(c, CONTROL_LAUNCH_ON_SIMULATOR, praise));
}

static bool try_toolchain(trial_state *c)
{
    const machine *w = open_machine(c, false);
    if (!w)
        return false;
    fault f = {0};
    job_command ask = {.argv = words_of(c->pool, scratch_tool(c->pool, &w->scratch, "driver"),
                                        "toolchain", "versions", NULL),
                       .folder = scratch_new_folder(c->pool, &w->scratch, &f),
                       .backend = ON_SIMULATOR};
    const char *said = NULL;
    if (w->no_simulator)
        fault_machine(&f, "%.*s", (int)strcspn(w->no_simulator, "."), w->no_simulator);
    else if (ask.folder)
        said = command_must_run(c->pool, w, &ask, "asking for their versions", &f);
    machine_close(w);
    return found(c, said != NULL, said ? said : f.message);
}

static bool try_simulator(trial_state *c)
{
    const machine *w = open_machine(c, false);
    if (!w)
        return false;
    const char *problem = control_planted_race_problem(c->pool, w);
    machine_close(w);
    return found(c, !problem, problem ? problem : "it finds a planted race");
}

typedef struct {
    const char *name;
    const char *needs; // an earlier trial, or NULL
    bool (*works)(trial_state *c);
    const char *fix;
} trial;

static const trial trials[] = {
    {"compiler", NULL, try_compiler, INSTALL "build-essential"},
    {"sanitizers", "compiler", try_sanitizers,
     INSTALL "--reinstall gcc\nThey need gcc's libasan and libubsan, and no ulimit -v."},
    {"headers", "compiler", try_headers, INSTALL "opencl-c-headers"},
    {"loader", "headers", try_loader, INSTALL "ocl-icd-opencl-dev"},
    {"platforms", "loader", try_platforms,
     INSTALL "pocl-opencl-icd\nUnset OCL_ICD_VENDORS if it is set."},
    {"sandbox", NULL, try_sandbox,
     "use a Linux kernel, or a container, that allows seccomp filters"},
    {"PoCL", "sandbox", try_pocl,
     INSTALL "pocl-opencl-icd && make\nA PoCL that is older than the processor builds nothing: use "
             "a newer system."},
    {"grading", "PoCL", try_grading, "mend what failed above, if anything did\nmake clean && make"},
    {"toolchain", "sandbox", try_toolchain,
     INSTALL
     "clang-N llvm-spirv-N\nN is 15 on Debian 12 and 18 on Debian 13. Unset CLKIT_CLANG and "
     "CLKIT_LLVM_SPIRV if they are set."},
    {"simulator", "toolchain", try_simulator,
     INSTALL "--reinstall clang-N llvm-spirv-N\nmake clean && make"},
};

static void print_lines(pool *p, const char *mark, const char *name, const char *text)
{
    text_list lines = text_split(p, encoding_printable(p, text, LONGEST_DETAIL), "\n");
    printf("%-5s %-11s %s\n", mark, name, lines.count > 0 ? lines.items[0] : "it failed silently");
    for (size_t i = 1; i < lines.count; i++)
        printf("%-17s %s\n", "", lines.items[i]);
    fflush(stdout);
}

static exit_status run_doctor(cli_call *call)
{
    pool *p = call->pool;
    trial_state c = {.pool = p, .folder = folder_temporary(p, &call->fault)};
    if (!c.folder)
        return cli_fail(call);
    text_list working = {0};
    size_t problems = 0;
    for (const trial *t = trials; t < trials + COUNT_OF(trials); t++) {
        if (t->needs && !text_list_has(working, t->needs)) {
            print_lines(p, "SKIP", t->name, text_format(p, "needs the %s", t->needs));
        } else if (t->works(&c)) {
            print_lines(p, "OK", t->name, c.detail);
            text_list_add(p, &working, t->name);
        } else {
            print_lines(p, "FAIL", t->name, c.detail);
            print_lines(p, "", "Fix:", t->fix);
            problems++;
        }
    }
    if (c.machine)
        machine_close(c.machine);
    folder_remove(c.folder);
    if (problems > 0)
        printf("\n%zu problem%s to fix.\n", problems, text_plural(problems));
    else
        puts("\nThis machine is ready.");
    return problems > 0 ? EXIT_MACHINE : EXIT_OK;
}

static const cli_option options[] = {{0}};

const cli_command doctor_command = {
    "doctor", "", 0, "Try all that the course needs on this machine", options, run_doctor};
