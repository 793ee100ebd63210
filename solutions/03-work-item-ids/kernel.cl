// Lab 03: kernels whose work-items say who they are.
//
// Each launch has exactly one work-item for each cell, and no global offset. The local size can be
// anything that divides the global size.

// Each work-item stores its three ids in its own cell of the three arrays.
kernel void ids_1d(global uint *global_ids, global uint *local_ids, global uint *group_ids)
{
    // SOLUTION BEGIN
    //> // TODO: store this work-item's ids.
    // Only the global id is different for every work-item, so only it can pick the cell.
    const size_t cell = get_global_id(0);
    global_ids[cell] = (uint)get_global_id(0);
    local_ids[cell] = (uint)get_local_id(0);
    group_ids[cell] = (uint)get_group_id(0);
    // SOLUTION END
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
    // SOLUTION BEGIN
    //> // TODO: find this work-item's cell, and store its ids there.
    const size_t column = get_global_id(0);
    const size_t row = get_global_id(1);
    const size_t cell = row * get_global_size(0) + column;
    global_ids[cell] = pack(row, column);
    local_ids[cell] = pack(get_local_id(1), get_local_id(0));
    group_ids[cell] = pack(get_group_id(1), get_group_id(0));
    // SOLUTION END
}

// One dimension. `colors` has one element for each group, and each work-item paints its own cell
// in its group's color.
kernel void paint_groups(global const uint *colors, global uint *cells)
{
    // SOLUTION BEGIN
    //> // TODO: paint this work-item's cell.
    cells[get_global_id(0)] = colors[get_group_id(0)];
    // SOLUTION END
}
