// Mutants: copies of a solution with one small mistake each, made by rule.
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "audit/audit.h"

// ---- Just enough of C's grammar ----

typedef struct {
    const char *text;
    size_t start;         // where it stands in the source
    size_t partner;       // for a bracket, the index of the other one; else its own
    const char *function; // whose body it is in, or NULL
    bool fenced;          // it is in a part that the student writes
} token;

typedef LIST_OF(token) token_list;

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

// The length up to `end`, or to the end of the line. A backslash hides the next character.
static size_t length_until(const char *at, char end)
{
    size_t n = 1;
    while (at[n] && at[n] != end && at[n] != '\n')
        n += at[n] == '\\' && at[n + 1] ? 2 : 1;
    return n;
}

// How much space, comment or preprocessor line starts here.
static size_t ignored_length(const char *at)
{
    if (text_starts(at, "//") || *at == '#')
        return length_until(at, '\n');
    if (text_starts(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    return isspace((unsigned char)*at) ? 1 : 0;
}

static size_t token_length(const char *at)
{
    static const char *const operators[] = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    if (*at == '"' || *at == '\'') {
        size_t n = length_until(at, *at);
        return n + (at[n] == *at);
    }
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (text_starts(at, operators[i]))
            return strlen(operators[i]);
    size_t n = 0;
    while (is_word_character(at[n]) || (at[n] == '.' && isdigit((unsigned char)*at)))
        n++;
    return n > 0 ? n : 1;
}

static void pair_brackets(pool *p, token_list tokens)
{
    LIST_OF(size_t) open = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        if (strchr("([{", tokens.items[i].text[0])) {
            LIST_APPEND(p, open, i);
        } else if (strchr(")]}", tokens.items[i].text[0]) && open.count > 0) {
            tokens.items[i].partner = open.items[--open.count];
            tokens.items[tokens.items[i].partner].partner = i;
        }
    }
}

// A body is an outermost pair of braces that follows "NAME(...)".
static void name_functions(token_list tokens)
{
    for (size_t i = 1; i < tokens.count; i++) {
        const token *before = &tokens.items[i - 1];
        size_t end = tokens.items[i].partner;
        if (!text_equal(tokens.items[i].text, "{"))
            continue;
        if (text_equal(before->text, ")") && before->partner > 0)
            for (size_t inside = i + 1; inside < end; inside++)
                tokens.items[inside].function = tokens.items[before->partner - 1].text;
        i = end;
    }
}

// Comments and preprocessor lines give no tokens, and a string gives one. Any text is safe.
static token_list tokens_read(pool *p, const char *source)
{
    token_list tokens = {0};
    bool fenced = false;
    for (const char *at = source; *at;) {
        size_t ignored = ignored_length(at);
        const char *text = text_copy(p, at, ignored ? ignored : token_length(at));
        token t = {text, (size_t)(at - source), tokens.count, NULL, fenced};
        if (!ignored)
            LIST_APPEND(p, tokens, t);
        else if (text_equal(text_trim(p, text), fenced ? STARTER_FENCE_END : STARTER_FENCE_BEGIN))
            fenced = !fenced;
        at += strlen(text);
    }
    pair_brackets(p, tokens);
    name_functions(tokens);
    return tokens;
}

// ---- Edits ----

// Each rule looks at one token and may answer with an edit that starts at or near it.

typedef struct {
    pool *pool;
    const char *source;
    token_list tokens;
} source_code;

// Tokens `first` to `last` become `text`, which is NULL if the rule does not apply.
typedef struct {
    size_t first;
    size_t last;
    const char *text;
} edit;

typedef struct {
    const char *from;
    const char *to;
} swap;

static const edit no_edit = {0};

// An index off either end gives "", so that rules may look around freely.
static const char *word(const source_code *c, size_t i)
{
    return i < c->tokens.count ? c->tokens.items[i].text : "";
}

static bool is(const source_code *c, size_t i, const char *words)
{
    return text_list_has(text_split(c->pool, words, " "), word(c, i));
}

static size_t partner(const source_code *c, size_t i)
{
    return i < c->tokens.count ? c->tokens.items[i].partner : i;
}

static size_t end_of(const source_code *c, size_t i)
{
    return c->tokens.items[i].start + strlen(word(c, i));
}

static const char *source_of(const source_code *c, size_t first, size_t last)
{
    if (first > last)
        return "";
    size_t start = c->tokens.items[first].start;
    return text_copy(c->pool, c->source + start, end_of(c, last) - start);
}

// The first of `words` in [from, end) that is in no further brackets, or else `end`.
static size_t find(const source_code *c, size_t from, size_t end, const char *words)
{
    while (from < end && !is(c, from, words))
        from = partner(c, from) + 1;
    return from < end ? from : end;
}

// Whether brackets with something in them open here.
static bool opens(const source_code *c, size_t i, const char *bracket)
{
    return is(c, i, bracket) && partner(c, i) > i + 1;
}

static edit replace_call(const source_code *c, size_t i, bool applies, const char *text)
{
    return applies && opens(c, i + 1, "(") ? (edit){i, partner(c, i + 1), text} : no_edit;
}

static edit replace_word(const source_code *c, size_t i, const swap *swaps)
{
    while (swaps->from && !text_equal(word(c, i), swaps->from))
        swaps++;
    return (edit){i, i, swaps->to};
}

// ---- The rules ----

static edit drop_barrier(const source_code *c, size_t i)
{
    return replace_call(c, i, is(c, i, "barrier wait_group_events"), "(void)0");
}

static edit change_fence(const source_code *c, size_t i)
{
    static const swap swaps[] = {{"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"},
                                 {"CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE"},
                                 {0}};
    return replace_word(c, i, swaps);
}

static edit drop_guard(const source_code *c, size_t i)
{
    // "if (i >= n) return;" is the same guard as "if (i < n)", but goes away by being false.
    if (is(c, i, "if") && opens(c, i + 1, "(")) {
        size_t close = partner(c, i + 1);
        bool leaves = is(c, close + 1 + is(c, close + 1, "{"), "return break continue");
        bool bounds = find(c, i + 2, close, "< <= > >=") < close;
        return (edit){i + 2, close - 1, leaves && bounds ? "0" : "1"};
    }
    if (!is(c, i, "?"))
        return no_edit;
    size_t first = i;
    while (first > 0 && !is(c, first - 1, "( [ { } , ; ? : return = += -= *= /= |= &= ^="))
        first = partner(c, first - 1);
    return first < i ? (edit){first, i - 1, "1"} : no_edit;
}

static edit drop_wait(const source_code *c, size_t i)
{
    if (is(c, i, "CL_TRUE CL_BLOCKING"))
        return (edit){i, i, "CL_FALSE"};
    return replace_call(c, i, is(c, i, "clFinish clWaitForEvents"), "CL_SUCCESS");
}

static edit drop_unmap(const source_code *c, size_t i)
{
    return replace_call(c, i, is(c, i, "clEnqueueUnmapMemObject"), "CL_SUCCESS");
}

static edit drop_release(const source_code *c, size_t i)
{
    return replace_call(c, i, text_starts(word(c, i), "clRelease"), "CL_SUCCESS");
}

// One under an `if` is for a failure, which no case may reach.
static edit drop_free(const source_code *c, size_t i)
{
    return replace_call(c, i, is(c, i, "free") && !is(c, i - 1, ")"), "(void)0");
}

static edit move_boundary(const source_code *c, size_t i)
{
    static const swap swaps[] = {{"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}, {0}};
    return replace_word(c, i, swaps);
}

// A number that is added, subtracted or tested for, or that starts a loop.
static edit off_by_one(const source_code *c, size_t i)
{
    uint64_t number = 0;
    bool starts_loop = is(c, i - 1, "=") && (is(c, i - 4, "for") || is(c, i - 5, "for"));
    if (!text_to_number(word(c, i), &number) || !(starts_loop || is(c, i - 1, "+ - == !=")))
        return no_edit;
    return (edit){i, i, text_format(c->pool, "%" PRIu64, number + 1)};
}

// The element that an assignment stores to. "int a[2] = {" declares, and is left alone.
static edit next_element(const source_code *c, size_t i)
{
    size_t close = partner(c, i);
    if (!opens(c, i, "[") || !is(c, close + 1, "= += -= *= /= |= &= ^=") || is(c, close + 2, "{"))
        return no_edit;
    const char *index = source_of(c, i + 1, close - 1);
    return (edit){i + 1, close - 1, text_format(c->pool, "(%s) + 1", index)};
}

static edit swap_id(const source_code *c, size_t i)
{
    static const swap swaps[] = {{"get_global_id", "get_local_id"},
                                 {"get_local_id", "get_global_id"},
                                 {"get_group_id", "get_local_id"},
                                 {0}};
    return replace_word(c, i, swaps);
}

static edit swap_size(const source_code *c, size_t i)
{
    static const swap swaps[] = {{"get_global_size", "get_local_size"},
                                 {"get_local_size", "get_global_size"},
                                 {"get_num_groups", "get_local_size"},
                                 {0}};
    return replace_word(c, i, swaps);
}

static edit swap_dimension(const source_code *c, size_t i)
{
    static const swap swaps[] = {{"0", "1"}, {"1", "0"}, {0}};
    bool asks = swap_id(c, i).text || swap_size(c, i).text;
    return asks && partner(c, i + 1) == i + 3 ? replace_word(c, i + 2, swaps) : no_edit;
}

// In each form, P stands for the cell and V for the operand. The first four keep the old value.
static edit plain_atomic(const source_code *c, size_t i)
{
    static const swap forms[] = {{"atomic_inc", "P++"},
                                 {"atomic_dec", "P--"},
                                 {"atomic_add", "((P += V) - V)"},
                                 {"atomic_sub", "((P -= V) + V)"},
                                 {"atomic_min", "(P = min(P, V))"},
                                 {"atomic_max", "(P = max(P, V))"},
                                 {"atomic_and", "(P &= V)"},
                                 {"atomic_or", "(P |= V)"},
                                 {"atomic_xor", "(P ^= V)"},
                                 {"atomic_xchg", "(P = V)"},
                                 {0}};
    const char *form = replace_word(c, i, forms).text;
    if (!form || !opens(c, i + 1, "("))
        return no_edit;
    size_t close = partner(c, i + 1);
    size_t comma = find(c, i + 2, close, ",");
    const char *text = "";
    for (; *form; form++) {
        if (*form == 'P')
            text = text_format(c->pool, "%s(*(%s))", text, source_of(c, i + 2, comma - 1));
        else if (*form == 'V')
            text = text_format(c->pool, "%s(%s)", text, source_of(c, comma + 1, close - 1));
        else
            text = text_format(c->pool, "%s%c", text, *form);
    }
    return (edit){i, close, text};
}

static const struct {
    const char *name;
    edit (*apply)(const source_code *c, size_t i);
} rules[] = {
    {"drop-barrier", drop_barrier},   {"change-fence", change_fence},
    {"drop-guard", drop_guard},       {"drop-wait", drop_wait},
    {"drop-unmap", drop_unmap},       {"drop-release", drop_release},
    {"move-boundary", move_boundary}, {"off-by-one", off_by_one},
    {"next-element", next_element},   {"swap-id", swap_id},
    {"swap-size", swap_size},         {"swap-dimension", swap_dimension},
    {"plain-atomic", plain_atomic},   {"drop-free", drop_free},
};

// ---- From edits to mutants ----

// The whole lines that hold text[start] to text[end], each behind `mark`.
static const char *marked_lines(pool *p, char mark, const char *text, size_t start, size_t end)
{
    while (start > 0 && text[start - 1] != '\n')
        start--;
    end += strcspn(text + end, "\n");
    text_list lines = text_lines(p, text_copy(p, text + start, end - start));
    return text_format(p, "%c%s\n", mark, text_join(p, lines, text_format(p, "\n%c", mark)));
}

static mutant apply(const source_code *c, const char *file, const char *name, edit e)
{
    pool *p = c->pool;
    size_t start = c->tokens.items[e.first].start;
    size_t end = end_of(c, e.last);
    const char *text = text_format(p, "%.*s%s%s", (int)start, c->source, e.text, c->source + end);
    const char *diff = text_format(p, "%s:%u\n%s%s", file, text_line_at(c->source, start),
                                   marked_lines(p, '-', c->source, start, end),
                                   marked_lines(p, '+', text, start, start + strlen(e.text)));
    return (mutant){name, file, text, diff, text_line_at(c->source, start)};
}

static const char *next_name(pool *p, mutant_list made, const char *stem)
{
    size_t ordinal = 1;
    for (size_t i = 0; i < made.count; i++)
        ordinal += text_starts(made.items[i].name, stem);
    return text_format(p, "%s%zu", stem, ordinal);
}

// With no rule named, all rules apply, but only inside fences.
static mutant_list make(pool *p, const char *file, const char *source, const char *rule)
{
    const source_code c = {p, source, tokens_read(p, source)};
    mutant_list made = {0};
    for (size_t i = 0; i < c.tokens.count; i++) {
        // An assertion is about what cannot happen, so no input can tell it from its mutants.
        if (is(&c, i, "assert") && opens(&c, i + 1, "("))
            i = partner(&c, i + 1);
        const token *t = &c.tokens.items[i];
        for (size_t r = 0; t->function && r < COUNT_OF(rules); r++) {
            if (rule ? !text_equal(rule, rules[r].name) : !t->fenced)
                continue;
            edit e = rules[r].apply(&c, i);
            if (!e.text)
                continue;
            const char *stem = text_format(p, "%s:%s:%s:", file, t->function, rules[r].name);
            mutant m = apply(&c, file, next_name(p, made, stem), e);
            LIST_APPEND(p, made, m);
        }
    }
    return made;
}

mutant_list mutants_make(pool *p, const char *file, const char *source)
{
    return make(p, file, source, NULL);
}

mutant_list mutants_by_rule(pool *p, const char *file, const char *source, const char *rule)
{
    return make(p, file, source, rule);
}

source_function_list mutants_find_functions(pool *p, const char *source)
{
    const token_list tokens = tokens_read(p, source);
    source_function_list found = {0};
    for (size_t i = 1; i + 1 < tokens.count; i++) {
        const token *before = &tokens.items[i - 1], *brace = &tokens.items[i];
        if (!text_equal(brace->text, "{") || brace->partner <= i)
            continue;
        if (text_equal(before->text, ")") && before->partner > 0) {
            const token *name = &tokens.items[before->partner - 1];
            const source_function one = {name->text, text_line_at(source, name->start),
                                         text_line_at(source, tokens.items[brace->partner].start)};
            LIST_APPEND(p, found, one);
        }
        i = brace->partner;
    }
    return found;
}
