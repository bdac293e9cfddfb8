// Householder's reflections, on the way from a matrix to a real tridiagonal one.

#define EPSILON (sizeof(R) == 4 ? (R)0x1p-23f : (R)0x1p-52f)

// Columns that need rotating, from `first` to `last`. There are none if those are equal.
typedef struct
{
  int first;
  int last;
} Span;

// src/codegen/linalg/decompose.cpp counts its bytes.
typedef struct
{
  T a[HEIGHT * PITCH];
  // The present reflection's v.
  T v[HEIGHT];
  // In a Hermitian reduction, tau A v and each reflection's tau.
  T product[ORDER];
  T taus[ORDER];
  // The tridiagonal matrix, of order LENGTH.
  R diagonal[LENGTH];
  R beside[LENGTH];
  R cosines[ORDER];
  R sines[ORDER];
  R largest[LANES];
  // The places on the diagonal, in rising order of their values.
  int sorted[LENGTH];
  Span span;
} Workspace;

// H = I - tau v herm(v), with v(0) = 1. Then herm(H) x is zero but for its first entry, beta.
typedef struct
{
  T tau;
  R beta;
} Reflection;

// For the `count` entries of x, which lie `step` apart. Each item finds the reflection for itself,
// and writes its share of v.
INLINE Reflection find_reflection(__local T const* x, int step, int count, __local T* v, int lane)
{
  R square = 0;
#pragma unroll 4
  for (int i = 0; i < count; ++i)
    square = less_square(square, x[i * step]);

  // The matrix has a norm of at least 1, so an x whose squares could underflow counts as zero.
  Reflection h = {from_real(0), 0};
  T factor = from_real(0);
  if (-square > EPSILON * EPSILON * EPSILON)
  {
    h.beta = -copysign(sqrt(-square), real_part(x[0]));
    T const head = x[0] - from_real(h.beta);
    h.tau = -head / h.beta;
    factor = conjugate(head) / -less_square(0, head);
  }
  FOR_OWN(i, 0, count)
    v[i] = i == 0 ? from_real(1) : times(factor, x[i * step]);
  return h;
}

// y = (I - tau v herm(v)) y, for the `count` entries of y, which lie `step` apart.
INLINE void reflect(__local T* y, int step, int count, __local T const* v, int v_step, T tau)
{
  T sum = from_real(0);
#pragma unroll 4
  for (int i = 0; i < count; ++i)
    sum = multiply_add(conjugate(v[i * v_step]), y[i * step], sum);
  T const multiple = -times(tau, sum);
#pragma unroll 4
  for (int i = 0; i < count; ++i)
    y[i * step] = multiply_add(multiple, v[i * v_step], y[i * step]);
}
