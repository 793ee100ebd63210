#include "class/download/outline.h"

#include <ctype.h>
#include <string.h>

// Passes over white space and comments.
static const char *next_code(const char *at)
{
    for (;;) {
        const char *end = text_starts(at, "/*") ? text_after(at + 2, "*/") : NULL;
        if (isspace((unsigned char)*at))
            at++;
        else if (text_starts(at, "//"))
            at += strcspn(at, "\n");
        else if (text_starts(at, "/*"))
            at = end ? end : at + strlen(at);
        else
            return at;
    }
}

static bool is_word_letter(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

// Of a word, a string, a preprocessor line or one sign.
static size_t piece_length(const char *at)
{
    size_t length = 1;
    if (strchr("\"'#", *at)) {
        const char *ends = *at == '#' ? "\n" : *at == '"' ? "\"\n" : "'\n";
        while (at[length] && !strchr(ends, at[length]))
            length += at[length] == '\\' && at[length + 1] ? 2 : 1;
        return length + (at[length] != '\0');
    }
    while (is_word_letter(*at) && is_word_letter(at[length]))
        length++;
    return length;
}

text_list outline_functions(pool *p, const char *text)
{
    text_list names = {0};
    const char *name = NULL; // the last word that opened a bracket outside all others
    const char *before = "";
    size_t depth = 0;
    for (const char *at = next_code(text); *at; at = next_code(at + piece_length(at))) {
        if (depth == 0 && *at == '(' && is_word_letter(*before) &&
            !text_starts(before, "__attribute"))
            name = before;
        if (depth == 0 && *at == '{' && *before == ')' && name)
            text_list_add(p, &names, text_copy(p, name, piece_length(name)));
        if (*at == '{' || *at == ';')
            name = NULL;
        depth += *at == '(' || *at == '{';
        depth -= depth > 0 && (*at == ')' || *at == '}');
        before = at;
    }
    return names;
}

bool outline_same_code(const char *a, const char *b)
{
    for (a = next_code(a), b = next_code(b); *a && *a == *b; b = next_code(b + 1))
        a = next_code(a + 1);
    return *a == *b;
}
