/* Comparisons, clipping, extrema, gather and scatter. */

#if VSIP_IMPL_NUMBER

static void VSIP_D(check_gather_and_scatter)(void)
{
  enum { count = 9 };
  /* Unordered, with both ends. The last one repeats. */
  vsip_index const places[count] = {7, n - 1, 0, 12, 3, 4, 19, 8, 12};
  vsip_vview_vi* const index = vsip_test_blank_vi(count, 1);
  for (vsip_index i = 0; i != count; ++i)
    vsip_vput_vi(index, i, places[i]);
  VECTOR* const a = NOISE(n, 2);
  VECTOR* const b = BLANK(count, 3);
  VSIP_D(vgather)(a, index, b);
  CHECK_EACH(count, B == AT(a, places[i]));

  VECTOR* const c = NOISE(count, 4);
  VECTOR* const r = NOISE(n, 2);
  VSIP_D(vscatter)(c, r, index);
  CHECK(VSIP_D(vgetlength)(r) == n);
  CHECK_EACH(count, places[i] == 12 || AT(r, places[i]) == C);
  CHECK(AT(r, 12) == AT(c, 3) || AT(r, 12) == AT(c, count - 1));
  /* This restores what the indices name, so any other change remains. */
  GIVES(VSIP_D(vscatter)(b, r, index), R, A);
}

#endif
#if VSIP_IMPL_INTEGER || VSIP_IMPL_REAL

/* The first rule that holds counts, even if the thresholds are out of order. */
static void VSIP_D(check_clipping)(SCALAR t1, SCALAR t2, SCALAR t3)
{
  CASE("thresholds %d, %d, %d", (int)t1, (int)t2, (int)t3);
  VECTOR* const a = BLANK(n, 1);
  VECTOR* const r = BLANK(n, 0);
  SCALAR x[n];
  for (vsip_index i = 0; i != n; ++i)
  {
    x[i] = SCALAR_OF((double)(i * 5 % n) - 11);
    VSIP_D(vput)(a, i, x[i]);
  }
  GIVES(VSIP_D(vclip)(a, t1, t2, -50, 60, r), R, x[i] <= t1 ? -50 : x[i] < t2 ? x[i] : 60);
  GIVES(VSIP_D(vinvclip)(a, t1, t2, t3, -50, 60, a), A,
        x[i] < t1    ? x[i]
        : x[i] < t2  ? -50
        : x[i] <= t3 ? 60
                     : x[i]);
#if VSIP_IMPL_REAL
  /* No rule holds for NaN, so it takes the last value. */
  VSIP_D(vput)(a, 0, NAN);
  VSIP_D(vclip)(a, t1, t2, -50, 60, r);
  CHECK(AT(r, 0) == 60);
  VSIP_D(vinvclip)(a, t1, t2, t3, -50, 60, a);
  CHECK(isnan(VSIP_D(vget)(a, 0)));
#endif
}

#endif
#if VSIP_IMPL_FLOATING

static void VSIP_D(check_swap)(void)
{
  VECTOR* const a = NOISE(n, 1);
  VECTOR* const b = NOISE(n, 2);
  VSIP_D(vswap)(a, b);
  CHECK_EACH(n, A == STORED(noise(2, i)) && B == STORED(noise(1, i)));
}

/* With an index, and with NULL for it. */
#define FINDS(function, value, place)                                                              \
  {                                                                                                \
    vsip_scalar_vi index = n;                                                                      \
    CHECK(VSIP_R(function)(a, &index) == (value) && index == (place));                             \
    CHECK(VSIP_R(function)(a, NULL) == (value));                                                   \
  }

#endif
#if VSIP_IMPL_COMPLEX

static void VSIP_D(check_extrema)(void)
{
  VECTOR* const a = NOISE(n, 1);
  VECTOR* const b = NOISE(n, 2);
  REAL_VECTOR* const r = VSIP_R(test_blank)(n, 0);
  GIVES(VSIP_R(vcmaxmgsq)(a, b, r), REAL_AT(r, i), pow(fmax(cabs(A), cabs(B)), 2));
  GIVES(VSIP_R(vcminmgsq)(a, b, r), REAL_AT(r, i), pow(fmin(cabs(A), cabs(B)), 2));
  REAL_VECTOR* const imag = VSIP_R(test_keep)(VSIP_R(vimagview)(b));
  GIVES(VSIP_R(vcmaxmgsq)(a, b, imag), cimag(B), pow(fmax(cabs(A), cabs(noise(2, i))), 2));

  /* Of equal extrema, the first counts. */
  VSIP_D(vput)(a, 6, SCALAR_OF(-3 - 4 * I));
  VSIP_D(vput)(a, 17, SCALAR_OF(5));
  VSIP_D(vput)(a, 9, SCALAR_OF(I / 128));
  VSIP_D(vput)(a, n - 1, SCALAR_OF(-1.0 / 128));
  FINDS(vcmaxmgsqval, 25, 6)
  FINDS(vcminmgsqval, 1.0 / 128 / 128, 9)
  VSIP_D(vput)(a, 0, SCALAR_OF(5 * I));
  VSIP_D(vput)(a, n - 1, SCALAR_OF(0));
  FINDS(vcmaxmgsqval, 25, 0)
  FINDS(vcminmgsqval, 0, n - 1)
}

#elif VSIP_IMPL_REAL

static void VSIP_D(check_extrema)(void)
{
  VECTOR* const a = NOISE(n, 1);
  VECTOR* const b = NOISE(n, 2);
  VECTOR* const r = BLANK(n, 0);
  GIVES(VSIP_D(vmax)(a, b, r), R, fmax(creal(A), creal(B)));
  GIVES(VSIP_D(vmin)(a, b, r), R, fmin(creal(A), creal(B)));
  GIVES(VSIP_D(vmaxmg)(a, b, r), R, fmax(cabs(A), cabs(B)));
  GIVES(VSIP_D(vminmg)(a, b, r), R, fmin(cabs(A), cabs(B)));

  /* Of equal extrema, the first counts. */
  VSIP_D(vput)(a, 4, -7.5);
  VSIP_D(vput)(a, 5, 7.5);
  VSIP_D(vput)(a, 16, 7.5);
  VSIP_D(vput)(a, 20, -7.5);
  VSIP_D(vput)(a, 9, SCALAR_OF(-1.0 / 128));
  VSIP_D(vput)(a, 13, SCALAR_OF(1.0 / 128));
  FINDS(vmaxval, 7.5, 5)
  FINDS(vminval, -7.5, 4)
  FINDS(vmaxmgval, 7.5, 4)
  FINDS(vminmgval, 1.0 / 128, 9)
  VSIP_D(vput)(a, 0, 0);
  VSIP_D(vput)(a, n - 1, -8);
  FINDS(vmaxmgval, 8, n - 1)
  FINDS(vminmgval, 0, 0)
}

#define COMPARES(function, relation)                                                               \
  GIVES(VSIP_D(function)(a, b, r), vsip_test_at_bl(r, i), creal(A) relation creal(B))

static void VSIP_D(check_comparisons)(void)
{
  VECTOR* const a = NOISE(n, 1);
  VECTOR* const b = NOISE(n, 2);
  vsip_vview_bl* const r = vsip_test_blank_bl(n, 0);
  for (vsip_index i = 0; i < n; i += 4)
    VSIP_D(vput)(b, i, VSIP_D(vget)(a, i));
  VSIP_D(vput)(a, 1, NAN);
  COMPARES(vleq, ==);
  COMPARES(vlne, !=);
  COMPARES(vlge, >=);
  COMPARES(vllt, <);
  COMPARES(vlgt, >);
  COMPARES(vlle, <=);
}

/* Any number but zero is true, even one that an int would take as zero. */
static void VSIP_D(check_truth)(void (*to_boolean)(VECTOR const*, vsip_vview_bl const*))
{
  double const values[] = {0, 1, -0.0, 0.25, -3, 256, 0x1p32, 1e-30, NAN};
  VECTOR* const a = BLANK(n, 1);
  vsip_vview_bl* const r = vsip_test_blank_bl(n, 0);
  for (vsip_index i = 0; i != n; ++i)
    VSIP_D(vput)(a, i, SCALAR_OF(values[i % COUNT(values)]));
  GIVES(to_boolean(a, r), vsip_test_at_bl(r, i), A != 0);
  GIVES(VSIP_D(vcopy_bl)(r, a), A, values[i % COUNT(values)] != 0);
}

/* Calls that feed each other, with no read between them, on more values than a work-group has. */
static void VSIP_D(check_detection)(void)
{
  enum { length = 5003 };
  VECTOR* const a = NOISE(length, 1);
  VECTOR* const b = BLANK(length, 2);
  VECTOR* const r = BLANK(length, 0);
  vsip_vview_bl* const is_hit = vsip_test_blank_bl(length, 0);
  vsip_vview_vi* const hits = vsip_test_blank_vi(length, 3);
  VSIP_D(vfill)(1, b);
  VSIP_D(vlgt)(a, b, is_hit);
  vsip_length const count = vsip_vindexbool(is_hit, hits);
  VSIP_D(vgather)(a, hits, VSIP_D(vputlength)(r, count));
  VSIP_D(vneg)(r, r);
  VSIP_D(vscatter)(r, a, hits);
  /* It is too late to affect the calls above. */
  vsip_vput_vi(hits, 0, length - 1);

  vsip_length found = 0;
  vsip_index first_peak = 0;
  for (vsip_index i = 0; i != length; ++i)
  {
    found += creal(noise(1, i)) > 1;
    if (creal(noise(1, i)) > creal(noise(1, first_peak)))
      first_peak = i;
  }
  CHECK(count == found);
  CHECK_EACH(length, A == creal(noise(1, i)) * (creal(noise(1, i)) > 1 ? -1 : 1));
  vsip_scalar_vi index = length;
  VSIP_D(vfill)(0, b);
  VSIP_D(vscatter)(r, b, hits);
  CHECK(VSIP_D(vmaxmgval)(b, &index) == creal(noise(1, first_peak)) && index == first_peak);
}

static void VSIP_D(check_histogram)(void)
{
  double const counts[4] = {4, 8, 8, 3};
  VECTOR* const x = BLANK(n, 1);
  VECTOR* const bins = BLANK(4, 0);
  VSIP_D(vramp)(0, 1, x);
  VSIP_D(vhisto)(x, 4, 20, VSIP_HIST_RESET, bins);
  CHECK_EACH(4, AT(bins, i) == counts[i]);
  VSIP_D(vput)(bins, 0, 0.5);
  VSIP_D(vhisto)(x, 4, 20, VSIP_HIST_ACCUM, bins);
  CHECK_EACH(4, AT(bins, i) == (i == 0 ? 4.5 : 2 * counts[i]));
}

#endif
#if VSIP_IMPL_NUMBER

static void VSIP_D(check_selection)(void)
{
  VSIP_D(check_gather_and_scatter)();
#if VSIP_IMPL_FLOATING
  VSIP_D(check_swap)();
  VSIP_D(check_extrema)();
#endif
#if VSIP_IMPL_REAL
  VSIP_D(check_comparisons)();
  VSIP_D(check_detection)();
  VSIP_D(check_histogram)();
#endif
#if !VSIP_IMPL_COMPLEX
  VSIP_D(check_clipping)(-4, 2, 7);
  VSIP_D(check_clipping)(3, -5, 6);
  VSIP_D(check_clipping)(-6, 5, 1);
  VSIP_D(check_clipping)(2, 2, 2);
#endif
}

#endif
