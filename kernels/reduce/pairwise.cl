// The sum of UNROLL terms, a power of two, which it overwrites. Compensating once for such a batch
// costs far less than once for each term.
INLINE Partial pairwise_sum(T* terms)
{
#pragma unroll
  for (int width = UNROLL / 2; width > 0; width /= 2)
#pragma unroll
    for (int k = 0; k < UNROLL / 2; ++k)
      if (k < width)
        terms[k] += terms[k + width];
  return one_value(terms[0]);
}
