// Lab 00: twelve puzzles. Run `build/clkit watch`, solve the first one, and save this file.
//
// A kernel is the body of a loop, without the loop. It runs many times at once, and each run is
// a work-item. get_global_id(0) is a work-item's own number: 0, 1, 2 and so on.

// Puzzle 1. Add 10 to each element of in, and store it at the same place in out.
//
//     in   3  1  4  2
//     out 13 11 14 12
//
// There is one work-item for each element.
kernel void add_ten(global const int *in, global int *out)
{
    const int i = get_global_id(0);
    out[i] = in[i]; // TODO: this only copies the element.
}

// Puzzle 2. Multiply each element of a by the one at the same place in b.
//
//     a    3  1  4  2
//     b    2  7  5  3
//     out  6  7 20  6
//
// There is one work-item for each element.
kernel void zip(global const int *a, global const int *b, global int *out)
{
    // TODO: ask for this work-item's number, and use it.
}

// Puzzle 3. Square each of the n elements of in.
//
//     in   3  1  4  2  5
//     out  9  1 16  4 25
//
// There may be more work-items than elements. The spare ones must touch neither array.
kernel void guard(global const int *in, global int *out, int n)
{
    // TODO: square this work-item's element, if it has one.
}

// Puzzle 4. Move each of the n elements one place to the left. The first goes round to the end.
//
//     in   3  1  4  2  5
//     out  1  4  2  5  3
//
// There is a work-item for each element, and there may be spare ones.
kernel void carousel(global const int *in, global int *out, int n)
{
    // TODO: fetch the element that belongs at this work-item's place.
}

// Puzzle 5. Add 100 times its row's number to each element of a table. Rows count from 0.
//
//     in  3 1 4      out    3   1   4
//         2 5 9           102 105 109
//
// A table lies in memory one row after another, and a row has `width` elements. The launch has
// two dimensions, and one work-item for each element: get_global_id(0) is its column, and
// get_global_id(1) its row.
kernel void rows(global const int *in, global int *out, int width)
{
    // TODO: turn a column and a row into one index.
}

// Puzzle 6. Make a times table. `top` has a number for each of its `width` columns, and `side`
// has one for each of its `height` rows.
//
//     top  3 1 4      out   6  2  8
//     side 2 5             15  5 20
//
// The launch is as in puzzle 5, but there may be spare work-items in both dimensions.
kernel void broadcast(global const int *top, global const int *side, global int *out, int width,
                      int height)
{
    // TODO: fill this work-item's cell of the table, if it has one.
}

// Puzzle 7. Change the sign of each of the n elements of in.
//
//     in    3  1  4  2  5  9
//     out  -3 -1 -4 -2 -5 -9
//
// There may be fewer work-items than elements, or more. get_global_size(0) says how many there
// are. Share the elements among them.
kernel void short_handed(global const int *in, global int *out, int n)
{
    // TODO: do this work-item's share of the elements.
}

// Work-items come in groups of one size. From here on, these help:
//
//     get_global_id(0)    0 1 2 3 | 4 5 6 7
//     get_group_id(0)     0 0 0 0 | 1 1 1 1
//     get_local_id(0)     0 1 2 3 | 0 1 2 3
//     get_local_size(0)   4 4 4 4 | 4 4 4 4
//
// In puzzles 8 to 12, there is exactly one work-item for each element of in, or of a and b.

// Puzzle 8. Add each group's bonus to the elements of that group.
//
//     in     3  1  4  2 |  5  9  2  6
//     bonus          20 |          50
//     out   23 21 24 22 | 55 59 52 56
kernel void groups(global const int *in, global const int *bonus, global int *out)
{
    // TODO: find this work-item's element, and its group's bonus.
}

// Memory marked `global` is large and slow. Memory marked `local` is small and fast, and each group
// has its own. In puzzles 9 to 12, `board` is a local array with one int for each work-item of the
// group, and holds nothing at first. A work-item that reaches
//
//     barrier(CLK_LOCAL_MEM_FENCE);
//
// waits there for the rest of its group, and can then read what they wrote on the board.

// Puzzle 9. Do puzzle 8 again, but spare the slow memory: read each element of in and of bonus
// only once in all, and never read out.
kernel void share(global const int *in, global const int *bonus, global int *out, local int *board)
{
    // TODO: let one work-item of each group fetch the bonus for all of them.
}

// Puzzle 10. Add to each element its left and right neighbours, where its group has them. Read
// each element of in only once in all, and never read out.
//
//     in   3  1  4  2 |  5  9  2  6
//     out  4  8  7  6 | 14 16 17  8
kernel void neighbours(global const int *in, global int *out, local int *board)
{
    // TODO: put the group's elements where all its work-items can read them.
}

// Puzzle 11. Multiply a and b as in puzzle 2, and add up each group's products. out has one
// element for each group. Share the multiplying, and use no atomic function on out.
//
//     a    3  1  4  2 |  5  9  2  6
//     b    2  7  5  3 |  1  2  4  1
//     out          39 |          37
kernel void dot_product(global const int *a, global const int *b, global int *out, local int *board)
{
    // TODO: every work-item multiplies, and then one of them adds.
}

// Puzzle 12. Find each group's largest element, as a knockout tournament does: in rounds, with
// many matches at once. out has one element for each group. Use no atomic function on it.
//
//     in   3  1  4  2 |  5  9  2  6
//     out           4 |           9
//
// A group's size is a power of two, and max(x, y) is built in.
kernel void knockout(global const int *in, global int *out, local int *board)
{
    // TODO: halve the number of players in each round.
}
