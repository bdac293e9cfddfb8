/* Between one value type and the reference values, and views in each layout. */

#if VSIP_IMPL_COMPLEX
static inline Value VALUE(SCALAR x) { return x.r + I * x.i; }
static inline SCALAR SCALAR_OF(Value x)
{
  SCALAR const z = {.r = (REAL)creal(x), .i = (REAL)cimag(x)};
  return z;
}
#elif VSIP_IMPL_NUMBER
static inline Value VALUE(SCALAR x) { return x; }
static inline SCALAR SCALAR_OF(Value x) { return (SCALAR)creal(x); }
#endif

static inline Value AT(VECTOR const* v, vsip_index i) { return VALUE(VSIP_D(vget)(v, i)); }

#if VSIP_IMPL_FLOATING
static double const VSIP_D(test_tolerance) = sizeof(REAL) == sizeof(double) ? 1e-12 : 1e-5;
#else
static double const VSIP_D(test_tolerance) = 0;
#endif

static inline int NEAR(Value actual, Value expected)
{
  return cabs(actual - expected) <= VSIP_D(test_tolerance)*(1 + cabs(expected));
}

static inline void VSIP_D(test_end_block)(void* block) { VSIP_D(blockdestroy)(block); }
static inline void VSIP_D(test_end)(void* v) { VSIP_D(vdestroy)(v); }
static inline VECTOR* KEEP(VECTOR* v) { return keep(VSIP_D(test_end), v); }

/* A block starts with this value throughout. At its end the view's elements get it again, so any
 * other value shows a write outside the view. */
#define UNTOUCHED 79

static inline void VSIP_D(test_erase)(void* v)
{
  for (vsip_index i = 0; i != VSIP_D(vgetlength)(v); ++i)
    VSIP_D(vput)(v, i, SCALAR_OF(UNTOUCHED));
}

static inline void VSIP_D(test_check_gaps)(void* whole)
{
  CHECK_EACH(VSIP_D(vgetlength)(whole), AT(whole, i) == STORED(UNTOUCHED));
}

#if VSIP_IMPL_REAL
static inline void VSIP_D(test_end_complex)(void* z) { VSIP_R(cvalldestroy)(z); }
#endif

/* Its values are the imaginary parts of a complex block, or else the user's, and split. */
static inline BLOCK* VSIP_D(test_borrowed_block)(vsip_length size)
{
#if VSIP_IMPL_REAL
  VSIP_R(cvview)* const z = keep(VSIP_D(test_end_complex), VSIP_R(cvcreate)(size, VSIP_MEM_NONE));
  return VSIP_D(vgetblock)(KEEP(VSIP_R(vimagview)(z)));
#else
  void* const memory = keep(free, calloc(size, sizeof(SCALAR)));
#if VSIP_IMPL_COMPLEX
  BLOCK* const block = VSIP_D(blockbind)((REAL*)memory + size, memory, size, VSIP_MEM_NONE);
#else
  BLOCK* const block = VSIP_D(blockbind)(memory, size, VSIP_MEM_NONE);
#endif
  CHECK(VSIP_D(blockadmit)(block, VSIP_FALSE) == 0);
  return keep(VSIP_D(test_end_block), block);
#endif
}

static inline BLOCK* VSIP_D(test_block)(vsip_length size, Layout layout)
{
  BLOCK* const block = layout == borrowed
                           ? VSIP_D(test_borrowed_block)(size)
                           : keep(VSIP_D(test_end_block), VSIP_D(blockcreate)(size, VSIP_MEM_NONE));
  VSIP_D(test_erase)(keep(VSIP_D(test_check_gaps), KEEP(VSIP_D(vbind)(block, 0, 1, size))));
  return block;
}

static inline VECTOR* BLANK(vsip_length length, vsip_index seed)
{
  Layout const layout = layout_of(seed);
  vsip_stride const strides[layout_count] = {1, 3, -2, -1, 1};
  vsip_stride const stride = strides[layout];
  vsip_length const margin = layout == dense ? 0 : 2;
  vsip_length const span = (length - 1) * (vsip_length)labs(stride);
  BLOCK* const block = VSIP_D(test_block)(span + 1 + 2 * margin, layout);
  VECTOR* const v = KEEP(VSIP_D(vbind)(block, margin + (stride < 0 ? span : 0), stride, length));
  /* A clone, because a check may shorten its view. */
  keep(VSIP_D(test_erase), KEEP(VSIP_D(vcloneview)(v)));
  return v;
}

#if VSIP_IMPL_NUMBER

static inline VECTOR* SAMPLES(vsip_length length, vsip_index seed)
{
  VECTOR* const v = BLANK(length, seed);
  for (vsip_index i = 0; i != length; ++i)
    VSIP_D(vput)(v, i, SCALAR_OF(sample(seed, i)));
  return v;
}

static inline VECTOR* NOISE(vsip_length length, vsip_index seed)
{
  VECTOR* const v = BLANK(length, seed);
  for (vsip_index i = 0; i != length; ++i)
    VSIP_D(vput)(v, i, SCALAR_OF(noise(seed, i) * (VSIP_IMPL_FLOATING ? 1 : 64)));
  return v;
}

#endif
#if VSIP_IMPL_FLOATING

static inline void VSIP_D(test_end_matrix)(void* m) { VSIP_D(mdestroy)(m); }
static inline MATRIX* KEEP_MATRIX(MATRIX* m) { return keep(VSIP_D(test_end_matrix), m); }

static inline void VSIP_D(test_erase_matrix)(void* m)
{
  Table const shape = zeros(VSIP_D(mgetcollength)(m), VSIP_D(mgetrowlength)(m));
  FOR_CELLS(shape) { VSIP_D(mput)(m, i, j, SCALAR_OF(UNTOUCHED)); }
}

static inline MATRIX* BLANK_MATRIX(vsip_length rows, vsip_length columns, vsip_index seed)
{
  Layout const layout = layout_of(seed);
  vsip_stride const height = (vsip_stride)rows;
  vsip_stride const width = (vsip_stride)columns;
  vsip_stride const downs[layout_count] = {width, 1, -2 * width - 1, 1, width + 2};
  vsip_stride const acrosses[layout_count] = {1, height, -2, height + 3, 1};
  vsip_stride const down = downs[layout];
  vsip_stride const across = acrosses[layout];
  vsip_length const margin = layout == dense || layout == by_columns ? 0 : 2;
  vsip_length const span = (vsip_length)labs(down * (height - 1) + across * (width - 1));
  BLOCK* const block = VSIP_D(test_block)(span + 1 + 2 * margin, layout);
  MATRIX* const m =
      VSIP_D(mbind)(block, margin + (down < 0 ? span : 0), down, rows, across, columns);
  return keep(VSIP_D(test_erase_matrix), KEEP_MATRIX(m));
}

static inline MATRIX* MATRIX_OF(Table t, vsip_index seed)
{
  MATRIX* const m = BLANK_MATRIX(t.rows, t.columns, seed);
  FOR_CELLS(t) { VSIP_D(mput)(m, i, j, SCALAR_OF(t.at[i][j])); }
  return m;
}

static inline Table TABLE_OF(MATRIX const* m)
{
  Table t = zeros(VSIP_D(mgetcollength)(m), VSIP_D(mgetrowlength)(m));
  FOR_CELLS(t) { t.at[i][j] = VALUE(VSIP_D(mget)(m, i, j)); }
  return t;
}

static inline Table VSIP_D(test_column)(VECTOR const* v)
{
  Table t = zeros(VSIP_D(vgetlength)(v), 1);
  FOR_CELLS(t) { t.at[i][j] = AT(v, i); }
  return t;
}

static inline Table NOISE_TABLE(vsip_length rows, vsip_length columns, vsip_index seed)
{
  Table t = zeros(rows, columns);
  FOR_CELLS(t) { t.at[i][j] = STORED(noise(seed, i * columns + j)); }
  return t;
}

static inline int NEAR_TABLE(Table actual, Table expected)
{
  return actual.rows == expected.rows && actual.columns == expected.columns &&
         norm(combination(1, actual, -1, expected)) <= VSIP_D(test_tolerance)* norm(expected);
}

#endif
