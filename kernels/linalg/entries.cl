// The entries of a real or COMPLEX matrix A, of ROWS x COLUMNS.

DEFINE_MULTIPLY_ADD(T)

#if COMPLEX
INLINE T conjugate(T a) { return (T)(a.x, -a.y); }
INLINE T from_real(R a) { return (T)(a, 0); }
INLINE R real_part(T a) { return a.x; }
INLINE R larger_part(T a) { return fmax(fabs(a.x), fabs(a.y)); }
INLINE R less_square(R sum, T a) { return sum - a.x * a.x - a.y * a.y; }
INLINE bool is_finite(T a) { return isfinite(a.x) && isfinite(a.y); }
INLINE T shifted(T a, int exponent) { return ldexp(a, (int2)exponent); }
INLINE R sum_of_parts(T a) { return fabs(a.x) + fabs(a.y); }
INLINE T times(T a, T b) { return a.x * b + a.y * (T)(-b.y, b.x); }
#else
INLINE T conjugate(T a) { return a; }
INLINE T from_real(R a) { return a; }
INLINE R real_part(T a) { return a; }
INLINE R larger_part(T a) { return fabs(a); }
INLINE R less_square(R sum, T a) { return sum - a * a; }
INLINE bool is_finite(T a) { return isfinite(a); }
INLINE T shifted(T a, int exponent) { return ldexp(a, exponent); }
INLINE R sum_of_parts(T a) { return fabs(a); }
INLINE T times(T a, T b) { return a * b; }
#endif

typedef struct
{
  int row;
  int column;
} Entry;

// The entries of A in the order in which they lie in memory.
INLINE Entry nth_entry(uint n)
{
  Entry const entry = {BY_COLUMNS ? n % ROWS : n / COLUMNS, BY_COLUMNS ? n / ROWS : n % COLUMNS};
  return entry;
}
