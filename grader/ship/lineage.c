#include "ship/lineage.h"

#include "base/digest.h"

#define COURSE_ID_FILE ".clkit-course"

static const char *stored_id(pool *p, const course *c)
{
    const char *text = file_read_text(p, path_join(p, c->root, COURSE_ID_FILE), KIB, NULL);
    return text && *text_trim(p, text) ? text_trim(p, text) : NULL;
}

static const char *id_of(pool *p, const course *c)
{
    const char *stored = stored_id(p, c);
    return stored ? stored : digest_hex(p, bytes_of(c->root));
}

// The commit's full name, or NULL if the course's repository lacks it.
static const char *find_commit(pool *p, const course *c, const char *name)
{
    const char *commit = text_format(p, "%s^{commit}", name);
    bytes found = ask_git(p, c, (const char *[]){"rev-parse", "--verify", commit, NULL});
    return found.data ? text_trim(p, found.data) : NULL;
}

const char *lineage_find_lab(const course *c, const char *name)
{
    if (text_list_has(c->labs, name))
        return name;
    for (size_t i = 0; i < c->labs.count; i++)
        if (course_is_renumbering(c->labs.items[i], name))
            return c->labs.items[i];
    return NULL;
}

static bool shares_a_lab(const course *c, const marker *m)
{
    for (size_t i = 0; i < m->labs.count; i++)
        if (lineage_find_lab(c, m->labs.items[i]))
            return true;
    return m->labs.count == 0;
}

static bool has_same_rules(pool *p, const course *c, const marker *m)
{
    for (size_t i = 0; i < m->labs.count; i++) {
        const char *path = text_format(p, "labs/%s/lab.ini", m->labs.items[i]);
        bytes rules = file_bytes(p, path_join(p, c->root, path), MIB);
        if (!rules.data || !text_equal(marker_digest_of(p, rules), marker_digest_at(m, path)))
            return false;
    }
    return true;
}

static bool is_same_course(pool *p, const course *c, const marker *m)
{
    if (!m->course)
        return shares_a_lab(c, m);
    if (text_equal(m->course, id_of(p, c)))
        return true;
    if (c->is_installed)
        return has_same_rules(p, c, m);
    return m->commit && find_commit(p, c, m->commit);
}

bool lineage_check(pool *p, const course *c, const marker *m, const char *folder, fault *f)
{
    return is_same_course(p, c, m) ||
           fault_input(
               f,
               "the handout in %s came from another course than %s, or from a commit that "
               "this one lacks. Set CLKIT_COURSE to its course, pull, or name a new folder. "
               "If this course is to take it over, add --adopt",
               folder, course_describe(p, c));
}

// An installation is nobody's own course, so it leaves the marker as it is.
void lineage_record(pool *p, const course *c, marker *m)
{
    if (c->is_installed)
        return;
    m->course = id_of(p, c);
    m->commit = find_commit(p, c, "HEAD");
    // A course that cannot be written to is still known by its path.
    if (!m->commit && !stored_id(p, c))
        file_store(path_join(p, c->root, COURSE_ID_FILE),
                   bytes_of(text_format(p, "%s\n", m->course)), &(fault){0});
}
