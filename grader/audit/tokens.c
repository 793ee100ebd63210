#include "audit/tokens.h"

#include <ctype.h>
#include <string.h>

#include "course/starter.h"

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

token_list tokens_read(pool *p, const char *source)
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
