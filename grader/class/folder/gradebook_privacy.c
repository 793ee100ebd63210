// Keeps a graded folder from other users and from git.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/file.h"
#include "class/folder/gradebook.h"

#define ALL_MODE_BITS ((mode_t)07777)

static const char *const private_names[] = {"students", "seeds",      "similarity", "slurm",
                                            "courses",  "grades.csv", "index.html"};

// A new folder is its maker's alone, unless it lies in one that is set up for a group to work in.
static bool make_folder(pool *p, const char *folder, fault *f)
{
    char *path = text_format(p, "%s", folder);
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
        path[end - 1] = '\0';
    const char *parent = path_parent(p, path);
    if (!folder_make(parent, f))
        return false;
    struct stat above = {0};
    bool for_group =
        (stat(parent, &above) == 0 && (above.st_mode & S_ISGID) && (above.st_mode & S_IWGRP)) ||
        getxattr(parent, "system.posix_acl_default", NULL, 0) > 0;
    mode_t usual = umask(0);
    int made = mkdir(path, for_group ? S_IRWXU | S_IRWXG : S_IRWXU);
    umask(usual);
    return made == 0 || folder_make(folder, f);
}

// What a usual umask leaves to the group shows no wish to share, and the group may be everyone.
static mode_t allowed_to_group(const char *folder, const struct stat *status)
{
    bool on_purpose = (status->st_mode & S_ISGID) || !(status->st_mode & S_IRWXO) ||
                      (status->st_uid == geteuid() && status->st_gid != getegid()) ||
                      getxattr(folder, "system.posix_acl_access", NULL, 0) > 0;
    return on_purpose ? status->st_mode & S_IRWXG : 0;
}

// Only its owner can, and a file system may have no modes.
static void tighten(const char *path, mode_t barred)
{
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & barred) &&
        chmod(path, status.st_mode & ALL_MODE_BITS & ~barred) != 0)
        fprintf(stderr, "clkit: other users may be able to read %s: %s\n", path, strerror(errno));
}

// A folder that is a repository, or that has rules of its own, holds more than grades.
static bool ignore_in_git(pool *p, const char *folder, fault *f)
{
    const char *path = path_join(p, folder, ".gitignore");
    if (!path_exists(path) && !path_exists(path_join(p, folder, ".git")))
        return file_store(path, bytes_of("*\n"), f);
    const char *text = path_exists(path) ? file_read_text(p, path, MIB, f) : "";
    if (!text)
        return false;
    text_list rules = text_lines(p, text);
    if (text_list_has(rules, "*") || text_list_has(rules, "/seeds"))
        return true;
    for (size_t i = 0; i < COUNT_OF(private_names); i++)
        text = text_format(p, "%s\n/%s", text, private_names[i]);
    return file_store(path, bytes_of(text_format(p, "%s\n/policy.csv\n", text)), f);
}

bool gradebook_make_private(const char *folder, fault *f)
{
    pool *p = pool_new();
    struct stat status;
    bool ok = (path_is_folder(folder) || make_folder(p, folder, f)) &&
              (stat(folder, &status) == 0 ||
               fault_machine(f, "cannot look at %s: %s", folder, strerror(errno)));
    if (ok) {
        mode_t barred = (S_IRWXG | S_IRWXO) & ~allowed_to_group(folder, &status);
        umask(barred);
        // A sticky folder, such as /tmp, is everyone's.
        if (!(status.st_mode & S_ISVTX))
            tighten(folder, barred);
        for (size_t i = 0; i < COUNT_OF(private_names); i++)
            tighten(path_join(p, folder, private_names[i]), barred);
    }
    ok = ok && ignore_in_git(p, folder, f);
    pool_free(p);
    return ok;
}
