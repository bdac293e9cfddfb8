// Defines multiply_add(a, x, sum), which gives sum + a x, for a real or COMPLEX type V.
#if COMPLEX
#define DEFINE_MULTIPLY_ADD(V)                                                                     \
  INLINE V multiply_add(V a, V x, V sum) { return sum + a.x * x + a.y * (V)(-x.y, x.x); }
#else
#define DEFINE_MULTIPLY_ADD(V)                                                                     \
  INLINE V multiply_add(V a, V x, V sum) { return sum + a * x; }
#endif
