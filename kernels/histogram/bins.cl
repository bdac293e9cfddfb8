// Which of a histogram's bins a value falls in, as ir/numerics/binning.hpp has it, and with no
// branch.

#if INTEGRAL

#if NARROW_PLACES
typedef uint Exact;
#else
typedef ulong Exact;
#endif

INLINE uint place_of(PARAMETERS, T x)
{
  return ((Exact)x - (Exact)low) * (Exact)(bins - 2) / ((Exact)high - (Exact)low);
}

#else

// A division would cost more than all the rest. One Newton step makes a product with the
// reciprocal as good, and exact for a value on an edge.
INLINE uint place_of(PARAMETERS, T x)
{
  T const inner = bins - 2;
  T const width = high * unit - low * unit;
  T const dividend = (x * unit - low * unit) * inner;
  T const guess = dividend * reciprocal;
  T const place = fma(fma(-guess, width, dividend), reciprocal, guess);
  return min((uint)fmin(fabs(place), inner), (uint)bins - 3);
}

#endif

// NaN gives `bins`.
INLINE int bin_of(PARAMETERS, T x)
{
  int const inside = 1 + place_of(ARGUMENTS, x);
  int const outside = x >= high ? bins - 1 : x < low ? 0 : bins;
  return (x >= low) & (x < high) ? inside : outside;
}
