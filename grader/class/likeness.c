// Equal files have equal digests, so sorting the digests finds them and no two files are compared.
#include "class/likeness.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "course/course.h"

// A token is the starter's if it lies in a run of this many that the starter has too.
enum { RUN_LENGTH = 4 };

typedef LIST_OF(bytes) token_list;

typedef struct {
    alike_kind kind;
    const char *file;
    const char *digest;
    size_t turn; // of the student
    text_list ids;
    const char *team;
    alike_student who;
} kept_file;

struct likeness {
    pool *pool;
    bool is_puzzles;
    bool starter_has_fences;
    LIST_OF(uint64_t) starter_runs; // sorted
    text_list solution_digests;
    size_t students;
    LIST_OF(kept_file) files;
};

// ---- Tokens ----

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c > 127;
}

// The length of the blank or comment at `at`, or 0.
static size_t gap_length(const char *at, bool is_code)
{
    if (isspace((unsigned char)*at) || (at[0] == '\\' && at[1] == '\n'))
        return 1;
    if (!is_code || at[0] != '/' || (at[1] != '/' && at[1] != '*'))
        return 0;
    if (at[1] == '/')
        return strcspn(at, "\n");
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

// A token is a word, a literal in quotes, or any other character.
static size_t token_length(const char *at, bool is_code)
{
    size_t n = 1;
    if (is_code && (*at == '"' || *at == '\'')) {
        while (at[n] && at[n] != '\n' && at[n] != *at)
            n += at[n] == '\\' && at[n + 1] ? 2 : 1;
        return n + (at[n] == *at);
    }
    while (is_in_word(*at) && is_in_word(at[n]))
        n++;
    return n;
}

static token_list tokens_of(pool *p, const submission_file *file)
{
    const bool is_code = !text_ends(file->name, ".md");
    token_list tokens = {0};
    for (const char *at = file->text; at && *at;) {
        const size_t gap = gap_length(at, is_code);
        const bytes token = {at, gap > 0 ? gap : token_length(at, is_code)};
        if (gap == 0)
            LIST_APPEND(p, tokens, token);
        at += token.size;
    }
    return tokens;
}

static const char *digest_of(pool *p, token_list tokens)
{
    size_t size = 0;
    LIST_EACH(const bytes, token, tokens)
        size += token->size + 1;
    char *joined = pool_alloc(p, size + 1);
    char *end = joined;
    LIST_EACH(const bytes, token, tokens) {
        memcpy(end, token->data, token->size);
        end[token->size] = '\n';
        end += token->size + 1;
    }
    return digest_hex(p, (bytes){joined, size});
}

// ---- What a student added ----

static uint64_t hash_of_run(const bytes *run)
{
    uint64_t hash = 0;
    for (size_t t = 0; t < RUN_LENGTH; t++) {
        for (size_t i = 0; i < run[t].size; i++)
            hash = hash * 1000003 + (unsigned char)run[t].data[i];
        hash *= 1000003;
    }
    return hash;
}

static int by_hash(const void *left, const void *right)
{
    const uint64_t *a = left;
    const uint64_t *b = right;
    return (*a > *b) - (*a < *b);
}

static bool starter_has_run(const likeness *l, const bytes *run)
{
    const uint64_t hash = hash_of_run(run);
    return l->starter_runs.count > 0 &&
           bsearch(&hash, l->starter_runs.items, l->starter_runs.count, sizeof hash, by_hash);
}

static bool adds_enough(const likeness *l, token_list tokens)
{
    const size_t enough = l->is_puzzles ? LIKENESS_LEAST_IN_PUZZLE : LIKENESS_LEAST_ADDED;
    size_t added = 0;
    size_t given_until = 0;
    long depth = 0;
    for (size_t i = 0; i < tokens.count && added < enough; i++) {
        if (i + RUN_LENGTH <= tokens.count && starter_has_run(l, &tokens.items[i]))
            given_until = i + RUN_LENGTH;
        added += i >= given_until;
        const char first = tokens.items[i].data[0];
        depth += (first == '{') - (first == '}');
        if (l->is_puzzles && first == '}' && depth == 0)
            added = 0;
    }
    return added >= enough;
}

static bool has_fences(const submission_file *file)
{
    return file->text && strstr(file->text, STARTER_FENCE_BEGIN);
}

// ---- Teams ----

// The length of "9001" in "9001" and in "9001-2", and 0 for an id of any other form.
static size_t submission_number_length(const char *id)
{
    const size_t length = strspn(id, DIGITS);
    const char *rest = id + length + (id[length] == '-');
    return rest[strspn(rest, DIGITS)] ? 0 : length;
}

// Only Gradescope gives each member a record. There they go by the submission's number, as their
// last such alias or else as their id, and they share its time.
static const char *team_in_download(pool *p, const handin_facts *h)
{
    const char *id = h->student ? h->student : "";
    const char *number = h->submitted ? id : "";
    for (size_t i = 0; i < h->aliases.count; i++)
        if (submission_number_length(h->aliases.items[i]) > 0)
            number = h->aliases.items[i];
    const size_t length = submission_number_length(number);
    if (length == 0)
        return text_format(p, "student %s", id);
    return text_format(p, "submission %.*s %s", (int)length, number,
                       h->submitted ? h->submitted : "");
}

static void apply_policys_teams(likeness *l, const policy *rules)
{
    LOCAL_POOL(scratch);
    LIST_EACH(kept_file, file, l->files) {
        const policy_rule *rule = policy_rule_for(scratch, rules, POLICY_TEAM, file->ids);
        if (rule)
            file->team = text_format(l->pool, "team %s", value_id_key(scratch, rule->name));
    }
}

// ---- Taking files ----

likeness *likeness_new(pool *p, submission starter, submission solution, bool is_puzzles)
{
    LOCAL_POOL(scratch);
    likeness *l = pool_alloc(p, sizeof *l);
    *l = (likeness){.pool = p, .is_puzzles = is_puzzles};
    LIST_EACH(const submission_file, file, starter) {
        const token_list tokens = tokens_of(scratch, file);
        for (size_t i = 0; i + RUN_LENGTH <= tokens.count; i++)
            LIST_APPEND(p, l->starter_runs, hash_of_run(&tokens.items[i]));
        l->starter_has_fences |= has_fences(file);
    }
    LIST_SORT(l->starter_runs, by_hash);
    LIST_EACH(const submission_file, file, solution)
        if (file->text)
            text_list_add(p, &l->solution_digests,
                          text_keep(p, digest_of(scratch, tokens_of(scratch, file))));
    return l;
}

void likeness_add(likeness *l, submission files, alike_student who, const handin_facts *handin)
{
    LOCAL_POOL(scratch);
    pool *p = l->pool;
    kept_file kept = {.turn = l->students++,
                      .team = team_in_download(p, handin),
                      .who = {text_keep(p, who.name), text_keep(p, who.path)}};
    text_list_keep_all(p, &kept.ids, words_of(scratch, handin->student, NULL));
    text_list_keep_all(p, &kept.ids, handin->aliases);
    LIST_EACH(const submission_file, file, files) {
        const token_list tokens = tokens_of(scratch, file);
        // Nobody writes a fence by chance, however short the answer.
        const bool is_fenced = has_fences(file) && !l->starter_has_fences;
        const bool is_long = adds_enough(l, tokens);
        if (!is_fenced && !is_long)
            continue;
        kept.file = text_keep(p, file->name);
        kept.digest = text_keep(p, digest_of(scratch, tokens));
        const bool is_solution = text_list_has(l->solution_digests, kept.digest);
        kept.kind = is_solution ? ALIKE_SOLUTION : ALIKE_EACH_OTHER;
        if (is_solution || is_long)
            LIST_APPEND(p, l->files, kept);
        if (is_fenced && !is_solution) {
            kept.kind = ALIKE_FENCES;
            kept.digest = "";
            LIST_APPEND(p, l->files, kept);
        }
    }
}

// ---- Grouping ----

typedef struct {
    alike_group group;
    const char *members; // their turns, which sort as text
} found_group;

static int by_contents(const kept_file *a, const kept_file *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    const int order = strcmp(a->file, b->file);
    return order != 0 ? order : strcmp(a->digest, b->digest);
}

static int by_contents_and_turn(const void *left, const void *right)
{
    const kept_file *a = left;
    const kept_file *b = right;
    const int order = by_contents(a, b);
    return order != 0 ? order : (a->turn > b->turn) - (a->turn < b->turn);
}

static int by_members(const found_group *a, const found_group *b)
{
    if (a->group.kind != b->group.kind)
        return a->group.kind < b->group.kind ? -1 : 1;
    return strcmp(a->members, b->members);
}

static int by_members_and_file(const void *left, const void *right)
{
    const found_group *a = left;
    const found_group *b = right;
    const int order = by_members(a, b);
    return order != 0 ? order : strcmp(a->group.files.items[0], b->group.files.items[0]);
}

static bool is_worth_telling(const kept_file *equal, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!text_equal(equal[i].team, equal[0].team))
            return true;
    return equal[0].kind != ALIKE_EACH_OTHER;
}

static found_group group_of(pool *p, const kept_file *equal, size_t count)
{
    alike_group group = {.kind = equal[0].kind, .files = words_of(p, equal[0].file, NULL)};
    text_list turns = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_APPEND(p, group.students, equal[i].who);
        text_list_format(p, &turns, "%09zu", equal[i].turn);
    }
    return (found_group){group, text_join(p, turns, " ")};
}

alike_groups likeness_groups(likeness *l, const policy *rules)
{
    pool *p = l->pool;
    apply_policys_teams(l, rules);
    LIST_SORT(l->files, by_contents_and_turn);
    LIST_OF(found_group) found = {0};
    for (size_t first = 0, end = 0; first < l->files.count; first = end) {
        const kept_file *equal = &l->files.items[first];
        while (end < l->files.count && by_contents(equal, &l->files.items[end]) == 0)
            end++;
        if (is_worth_telling(equal, end - first))
            LIST_APPEND(p, found, group_of(p, equal, end - first));
    }

    // Students who share several files are named once.
    LIST_SORT(found, by_members_and_file);
    alike_groups groups = {0};
    for (size_t i = 0; i < found.count; i++) {
        const found_group *next = &found.items[i];
        if (i > 0 && by_members(next - 1, next) == 0)
            text_list_add_all(p, &groups.items[groups.count - 1].files, next->group.files);
        else
            LIST_APPEND(p, groups, next->group);
    }
    return groups;
}
