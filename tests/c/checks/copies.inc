/* Fills, ramps, and copies within and between the types of numbers. */

#if VSIP_IMPL_NUMBER

#if VSIP_IMPL_COMPLEX
#define OF(name, suffix) vsip_c##name##_##suffix
#else
#define OF(name, suffix) vsip_##name##_##suffix
#endif

/* An integer takes -2.75 as -2, and a float rounds the tenth. */
#define CHECK_COPY(suffix)                                                                         \
  {                                                                                                \
    OF(vview, suffix)* const from = OF(test_noise, suffix)(n, 3);                                  \
    OF(vput, suffix)(from, 1, OF(test_scalar, suffix)(-2.75));                                     \
    OF(vput, suffix)(from, 2, OF(test_scalar, suffix)(0.1));                                       \
    VSIP_D(vcopy_##suffix)(from, r);                                                               \
    CHECK_EACH(n, R == STORED(OF(test_at, suffix)(from, i)));                                      \
  }

#define CHECK_MATRIX_COPY(suffix)                                                                  \
  {                                                                                                \
    Table const t = NOISE_TABLE(5, 7, 1);                                                          \
    MATRIX* const m = BLANK_MATRIX(5, 7, 0);                                                       \
    VSIP_D(mcopy_##suffix)(OF(test_matrix, suffix)(t, 1), m);                                      \
    CHECK(HOLDS(m, t));                                                                            \
  }

static void VSIP_D(check_copies)(void)
{
  VECTOR* const r = BLANK(n, 0);
  CHECK_COPY(f)
  GIVES(VSIP_D(vfill)(SCALAR_OF(5 + I), r), R, STORED(5 + I));
  CHECK_COPY(d)
#if !VSIP_IMPL_COMPLEX
  CHECK_COPY(i)
  GIVES(VSIP_D(vramp)(4, SCALAR_OF(-2.5), r), R, 4 + STORED(-2.5) * (double)i);
#endif
#if VSIP_IMPL_FLOATING
  CHECK_MATRIX_COPY(f)
  CHECK_MATRIX_COPY(d)
#endif
}

#undef OF

#endif
