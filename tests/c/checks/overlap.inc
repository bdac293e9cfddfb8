/* Beyond the standard, an output may overlap the inputs in any way. */

#if VSIP_IMPL_FLOATING

/* The same elements, from the last to the first. */
static VECTOR* VSIP_D(reversed)(VECTOR const* v)
{
  VSIP_D(vattr) a;
  VSIP_D(vgetattrib)(v, &a);
  vsip_offset const last = a.offset + (a.length - 1) * (vsip_offset)a.stride;
  return KEEP(VSIP_D(vbind)(a.block, last, -a.stride, a.length));
}

/* The call gets a vector `r` with the values of `a`, and its reverse `back`. */
#define OVERWRITES(call, expected)                                                                 \
  {                                                                                                \
    VECTOR* const r = NOISE(n, 1);                                                                 \
    VECTOR* const back = VSIP_D(reversed)(r);                                                      \
    GIVES(call, R, expected);                                                                      \
  }

static void VSIP_D(check_overlapping_elements)(void)
{
  VECTOR* const a = NOISE(n, 1);
  VECTOR* const b = VSIP_D(reversed)(a);
  vsip_vview_vi* const index = vsip_test_blank_vi(n, 2);
  for (vsip_index i = 0; i != n; ++i)
    vsip_vput_vi(index, i, (i + 5) % n);
  OVERWRITES(VSIP_D(vsbm)(r, back, back, r), (A - B) * B)
  OVERWRITES(VSIP_D(vexpoavg)(0.25, back, r), 0.25 * B + 0.75 * A)
  OVERWRITES(VSIP_D(vgather)(back, index, r), AT(b, (i + 5) % n))
  OVERWRITES(VSIP_D(vscatter)(back, r, index), AT(b, (i + n - 5) % n))
#if VSIP_IMPL_COMPLEX
  OVERWRITES(VSIP_D(vmodulate)(back, 0.5, 0, r), B * cexp(0.5 * I * (double)i))
  OVERWRITES(VSIP_R(vmodulate)(VSIP_R(test_keep)(VSIP_R(vimagview)(back)), 0.5, 0, r),
             cimag(B) * cexp(0.5 * I * (double)i))
  OVERWRITES(VSIP_R(vpolar)(back, VSIP_R(test_keep)(VSIP_R(vrealview)(r)),
                            VSIP_R(test_keep)(VSIP_R(vimagview)(r))),
             cabs(B) + I * carg(B))
#endif
}

static void VSIP_D(check_overlapping_filters)(void)
{
  VECTOR* const a = NOISE(n, 1);
  VECTOR* const b = VSIP_D(reversed)(a);
  vsip_support_region const same = VSIP_SUPPORT_SAME;
  VSIP_D(corr1d)* const correlation = VSIP_D(corr1d_create)(n, n, same, 0, VSIP_ALG_TIME);
  OVERWRITES(VSIP_D(correlate1d)(correlation, VSIP_UNBIASED, back, r, r),
             VSIP_D(correlated)(b, a, same, VSIP_UNBIASED, i))
  CHECK(VSIP_D(corr1d_destroy)(correlation) == 0);
#if VSIP_IMPL_REAL
  VECTOR* const h = NOISE(5, 2);
  VSIP_D(conv1d)* const convolution =
      VSIP_D(conv1d_create)(h, VSIP_NONSYM, n, 1, same, 0, VSIP_ALG_TIME);
  OVERWRITES(VSIP_D(convolve1d)(convolution, back, r),
             VSIP_D(filtered)(h, VSIP_NONSYM, b, 1, i + 2))
  CHECK(VSIP_D(conv1d_destroy)(convolution) == 0);
#endif
}

static void VSIP_D(check_overlapping_matrices)(void)
{
  Table const a = NOISE_TABLE(5, 5, 1);
  MATRIX* const m = MATRIX_OF(a, 1);
  VSIP_D(gems)(SCALAR_OF(2), m, VSIP_MAT_HERM, SCALAR_OF(-1), m);
  Table const b = combination(2, adjoint(a), -1, a);
  CHECK(HOLDS(m, b));
  VSIP_D(mprod)(m, m, m);
  Table const c = product(b, b);
  CHECK(HOLDS(m, c));
  VSIP_D(gemp)(SCALAR_OF(2), m, VSIP_MAT_TRANS, m, VSIP_MAT_NTRANS, SCALAR_OF(3), m);
  CHECK(HOLDS(m, combination(2, product(transpose(c), c), 3, c)));

  MATRIX* const r = MATRIX_OF(a, 2);
  VECTOR* const row = KEEP(VSIP_D(mrowview)(r, 1));
  VECTOR* const column = KEEP(VSIP_D(mcolview)(r, 3));
  Table const x = VSIP_D(test_column)(row);
  VSIP_D(mvprod)(r, row, column);
  CHECK(NEAR_TABLE(VSIP_D(test_column)(column), product(a, x)));
  Table const outer = product(VSIP_D(test_column)(row), adjoint(VSIP_D(test_column)(column)));
  VSIP_D(vouter)(SCALAR_OF(1), row, column, r);
  CHECK(HOLDS(r, outer));
}

static void VSIP_D(check_overlapping_solutions)(void)
{
  MATRIX* const m = MATRIX_OF(VSIP_D(full_rank)(6, 4, 1), 1);
  CHECK(VSIP_D(llsqsol)(m, m) == 0);
  CHECK(NEAR_TABLE(resized(TABLE_OF(m), 4, 4), identity(4)));

  /* The right-hand side is the matrix's first column. */
  VECTOR* const r = VSIP_D(reversed)(BLANK(3, 1));
  for (vsip_index i = 0; i != 3; ++i)
    VSIP_D(vput)(r, i, SCALAR_OF(3 - (double)i));
  CHECK(VSIP_D(toepsol)(r, r, r, r) == 0);
  CHECK_EACH(3, NEAR(R, i == 0));
}

static void VSIP_D(check_overlap)(void)
{
  VSIP_D(check_overlapping_elements)();
  VSIP_D(check_overlapping_filters)();
  VSIP_D(check_overlapping_matrices)();
  VSIP_D(check_overlapping_solutions)();
}

#endif
