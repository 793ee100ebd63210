// Lab 03: kernels whose work-items say who they are.
//
// Each launch has exactly one work-item for each cell, and no global offset. The local size can be
// anything that divides the global size.

// Each work-item stores its three ids in its own cell of the three arrays.
kernel void ids_1d(global uint *global_ids, global uint *local_ids, global uint *group_ids)
{
    // TODO: store this work-item's ids.
}

// Two numbers below 1000 in one cell: row 3, column 14 is 3014.
uint pack(size_t row, size_t column)
{
    return (uint)(1000 * row + column);
}

// The same in two dimensions. Dimension 0 counts columns, and the arrays are stored row by row.
// Each id has a row and a column, which go into the cell as pack(row, column).
kernel void ids_2d(global uint *global_ids, global uint *local_ids, global uint *group_ids)
{
    // TODO: find this work-item's cell, and store its ids there.
}

// One dimension. `colors` has one element for each group, and each work-item paints its own cell
// in its group's color.
kernel void paint_groups(global const uint *colors, global uint *cells)
{
    // TODO: paint this work-item's cell.
}
