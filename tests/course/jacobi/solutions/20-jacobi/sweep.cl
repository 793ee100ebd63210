// Lab 20: one step of Jacobi's method. kernel.cl includes this file.

// Each inner cell of `next` is the mean of that cell's four neighbours in `grid`, and each cell
// on the border is a copy. Both hold exactly rows x columns cells, row by row.
//
// Dimension 0 is the column and 1 the row. The launch has any local size, and covers the grid.
kernel void sweep(global const float *grid, global float *next, uint rows, uint columns)
{
    // SOLUTION BEGIN
    //> // TODO (task 1): fill this work-item's cell of next, if it has one.
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    if (x >= columns || y >= rows)
        return;

    const size_t i = y * columns + x;
    if (x == 0 || y == 0 || x == columns - 1 || y == rows - 1)
        next[i] = grid[i];
    else
        next[i] = (grid[i - 1] + grid[i + 1] + grid[i - columns] + grid[i + columns]) / 4;
    // SOLUTION END
}
