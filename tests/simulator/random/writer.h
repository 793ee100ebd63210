// What the parts of the generator share.
//
// No call has two arguments that draw random numbers: their order would depend on the compiler.
#ifndef WRITER_H
#define WRITER_H

#include "generator.h"

// Something that holds a number. Its text is a pattern, since an index may be an expression.
typedef struct {
    type type;
    const char *pattern;
    bool is_constant;
} place;

typedef LIST_OF(place) place_list;

typedef struct {
    pool *pool;
    uint64_t random;
    random_kernel *kernel;
    statement *statement;
    unsigned group_size;
    unsigned names;        // how many the statement has used
    unsigned depth;        // how much deeper the expression may nest
    place_list places;     // of the function being written
    text_list definitions; // which come before the statement's function
} writer;

// Chance

uint64_t draw(writer *w);
unsigned draw_below(writer *w, size_t limit);
bool one_in(writer *w, unsigned chances);
#define DRAW_FROM(w, array) ((array)[draw_below((w), COUNT_OF(array))])
uint64_t draw_value(writer *w, element e); // its bits; often an edge of the element's range
unsigned draw_count(writer *w);
type draw_type(writer *w);
type draw_small_type(writer *w); // of at most 4 parts

// Expressions

// In a pattern, $X is the name of the type X, @X an expression of that type, and #X one that is
// no NaN. X is drawn once for the whole pattern:
//
//     T  `t` itself            E  its element           V  any vector of that element
//     S, U, F  signed, unsigned or real, with t's width and count;  K  any such
//     A, R  any integer or real type with t's count;  I, B  int or char, likewise
//     H, G  half as wide, with t's sign or unsigned     Z  any integer type of t's size
//     C, D  int and uint       P, Q  vectors of t's element: a power of two, or up to 4
//
// $n is t's count unless that is 1, $b its bits and $h half of them, $r a rounding suffix or
// nothing, $s a swizzle that takes a V to a T, $k a literal E, and $l a T's list of parts.
const char *expand(writer *w, type t, const char *pattern);
const char *expand_to_depth(writer *w, type t, unsigned depth, const char *pattern);

const char *draw_literal(writer *w, element e);
const char *draw_swizzle(writer *w, unsigned from, unsigned count, bool may_repeat);
const char *draw_operation(writer *w, type t); // a pattern whose result is exactly defined
const char *new_name(writer *w, const char *stem);

// Variables

typedef struct shape shape;

shape *draw_struct(writer *w); // and defines it
const char *shape_name(const shape *s);
size_t shape_bytes(const shape *s);
const char *shape_initialiser(writer *w, const shape *s);

// Each of these adds places, and statements to `folds` that mix all their values into `hash`.
void add_variable(writer *w, const shape *s, const char *name, text_list *folds);
const char *declare_variables(writer *w, text_list *folds);

// Statements. Each sets the statement's result and returns the body of its function.

typedef const char *statement_writer(writer *w);

statement_writer write_operation, write_expression, write_maths, write_work_item,
    write_vector_memory, write_half_memory, write_atomics, write_flow, write_flow_with_barriers;

// An expression for a pointer to so many bytes of global memory that no other statement uses.
const char *claim_scratch(writer *w, size_t size);

#endif
