// What a pipeline of transforms does before, between and after them. For a callback `name`:
//
//   name_step name_read(PARAMETERS, Place, C value)    loads and computes; `.value` goes on
//   void      name_write(PARAMETERS, Place, name_step) makes the stores
//
// An item reads all its values before it writes any, so that its loads overlap. WITH_name is
// defined in the kernels that have the callback.

// Element i of a line, in natural order.
typedef struct
{
  idx line;
  idx i;
  // A constant. If a callback has EDGES, its other lines get code of their own with fewer checks.
  bool at_edge;
} Place;

// Every transform is a forward one. Swapping the parts before and after makes it the inverse.
INLINE C swapped_if(bool const inverse, C value) { return inverse ? value.yx : value; }

#ifdef WITH_filter
// The middle of a circular convolution. `spectrum` has the scale, and the result is swapped.
typedef struct
{
  C value;
} filter_step;

INLINE filter_step filter_read(PARAMETERS, Place at, C value)
{
  filter_step const step = {times(value, spectrum[at.i]).yx};
  return step;
}

INLINE void filter_write(PARAMETERS, Place at, filter_step step) {}
#endif
