"""For clients.bats: PyOpenCL's own kernels or, given an argument, a wrong one."""
import sys

import numpy
import pyopencl
import pyopencl.array
import pyopencl.clmath

WRONG = """
kernel void shift(global int *cells)
{
    cells[get_global_id(0) + 1] = 0;
}
"""


def main() -> None:
    queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
    numbers = numpy.arange(5000, dtype=numpy.int32)
    cells = pyopencl.array.to_device(queue, numbers)
    if len(sys.argv) > 1:
        pyopencl.Program(queue.context, WRONG).build().shift(queue, cells.shape, None, cells.data)
        return
    assert ((2 * cells + 1).get() == 2 * numbers + 1).all()
    assert pyopencl.array.sum(cells).get() == numbers.sum()
    assert pyopencl.array.max(cells).get() == numbers.max()
    roots = pyopencl.clmath.sqrt(cells.astype(numpy.float64))
    assert (roots.get() == numpy.sqrt(numbers)).all()
    print("right on", queue.device.name)


main()
