#include "run/protections.h"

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
        text_list_add(p, &on, text_format(p, "Landlock (ABI %d)", has.landlock_abi));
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
