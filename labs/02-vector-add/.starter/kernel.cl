// Lab 02: c = a + b, element by element.
//
// The launch has one dimension and exactly one work-item for each element. The local size can be
// any divisor of the global size.
kernel void vector_add(global const float *a, global const float *b, global float *c)
{
    // TODO: find out which element is this work-item's, and add that one.
}
