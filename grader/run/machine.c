// Opens a machine: finds out what it has, and says what protects it.
#include "run/machine.h"
#include "base/encoding.h"

enum { DRIVER_FOUND_NO_TOOLCHAIN = 1 };

// Asked inside the sandbox, so that the answer is one that jobs can use.
static bool find_toolchain(pool *p, machine *m, fault *f)
{
    job_command ask = {.stage = "find-toolchain",
                       .argv =
                           words_of(p, scratch_tool(p, &m->scratch, "driver"), "toolchain", NULL),
                       .folder = scratch_new_folder(p, &m->scratch, f),
                       .backend = ON_SIMULATOR};
    if (!ask.folder)
        return false;
    sandbox_outcome outcome = command_run(p, m, &ask);
    const char *said = outcome.ending == SANDBOX_FAULT ? outcome.fault : outcome.output;
    said = encoding_printable(p, text_trim(p, said), 1000);
    if (outcome.ending == SANDBOX_EXITED && outcome.code == 0)
        m->toolchain = said;
    else if (outcome.ending == SANDBOX_EXITED && outcome.code == DRIVER_FOUND_NO_TOOLCHAIN)
        m->no_simulator =
            text_format(p,
                        "The simulator needs clang and llvm-spirv of one version. "
                        "Run clkit doctor to see what to install. The search said: %s",
                        said);
    else
        m->no_simulator = text_format(p, "The simulator does not start: %s",
                                      said[0] ? said : "it ends without a word.");
    return true;
}

machine *machine_open_without_device(pool *p, const course *c, fault *f)
{
    machine *m = pool_alloc(p, sizeof *m);
    m->course = c;
    m->compiler = pool_alloc(p, sizeof *m->compiler);
    m->protections = sandbox_probe();
    return scratch_open(p, c, &m->scratch, f) && find_toolchain(p, m, f) ? m : NULL;
}

const machine *machine_open(pool *p, const course *c, const char *device, fault *f)
{
    machine *m = machine_open_without_device(p, c, f);
    return m && device_find(p, m, device, f) ? m : NULL;
}

void machine_close(const machine *m)
{
    sandbox_server_stop(*m->compiler);
    folder_remove(m->scratch.folder);
}

// ---- The sandbox's protections, in words ----

text_list protections_in_force(pool *p, sandbox_protections has)
{
    const char *const names[] = {
        "limits",
        has.seccomp ? "seccomp" : NULL,
        has.landlock_abi > 0 ? text_format(p, "landlock-%d", has.landlock_abi) : NULL,
        has.broker ? "broker" : NULL,
        has.own_user ? "user" : NULL,
        has.namespaces ? "namespaces" : NULL};
    text_list in_force = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i])
            text_list_add(p, &in_force, names[i]);
    return in_force;
}

const char *protections_describe(pool *p, sandbox_protections has)
{
    text_list on = {0};
    text_list off = {0};
    text_list_add(p, &on, "limits");
    text_list_add(p, has.seccomp ? &on : &off, "seccomp");
    if (has.landlock_abi > 0) {
        text_list_format(p, &on, "Landlock (ABI %d)", has.landlock_abi);
    } else {
        text_list_add(p, &off, "Landlock");
        text_list_add(p, has.broker ? &on : &off, "the file broker");
    }
    text_list_add(p, has.own_user ? &on : &off, "a user id for each job");
    text_list_add(p, has.namespaces ? &on : &off, "namespaces");
    const char *text = text_format(p, "in force: %s", text_join(p, on, ", "));
    if (off.count > 0)
        text = text_format(p, "%s\nnot in force: %s", text, text_join(p, off, ", "));
    if (sandbox_is_strong(has))
        return text;
    return text_format(p,
                       "%s\nYour files are not protected: check only code that you trust.\n"
                       "'clkit grade' needs --allow-weak-sandbox here.",
                       text);
}
