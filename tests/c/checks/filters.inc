/* FIR filters, convolution and correlation. */

#if VSIP_IMPL_FLOATING

/* Output k of the whole kernel, on so many copies of x and zeros around them. */
static Value VSIP_D(filtered)(VECTOR const* given, vsip_symmetry symmetry, VECTOR const* x,
                              vsip_length copies, vsip_index k)
{
  vsip_length const stored = VSIP_D(vgetlength)(given);
  vsip_length const taps = whole_length(stored, symmetry);
  vsip_length const length = VSIP_D(vgetlength)(x);
  Value sum = 0;
  for (vsip_index j = 0; j != taps && j <= k; ++j)
    if (k - j < copies * length)
      sum += AT(given, j < stored ? j : taps - 1 - j) * AT(x, (k - j) % length);
  return sum;
}

static void VSIP_D(check_fir)(vsip_symmetry symmetry, vsip_length decimation, vsip_obj_state state)
{
  CASE("symmetry %d, decimation %zu, state %d", symmetry, decimation, state);
  vsip_length const length = 11;
  vsip_length const most = (length + decimation - 1) / decimation;
  VECTOR* const given = NOISE(4, 1);
  VECTOR* const x = NOISE(length, 2);
  VSIP_D(fir)* const fir =
      VSIP_D(fir_create)(given, symmetry, length, decimation, state, 0, VSIP_ALG_TIME);
  UNSET(VSIP_D(fir_attr), a);
  VSIP_D(fir_getattr)(fir, &a);
  CHECK(a.kernel_len == whole_length(4, symmetry) && a.symm == symmetry && a.in_len == length &&
        a.out_len == most && a.decimation == decimation && a.state == state);

  /* The place in the stream of the next output. */
  vsip_index next = 0;
  for (int turn = 0; turn != 4; ++turn)
  {
    if (turn == 3)
      VSIP_D(fir_reset)(fir);
    if (turn == 3 || state == VSIP_STATE_NO_SAVE)
      next = 0;
    vsip_length const count = (length - next % length + decimation - 1) / decimation;
    VECTOR* const r = BLANK(most, 0);
    CHECK(VSIP_D(firflt)(fir, x, r) == (int)count);
    CHECK_EACH(most,
               NEAR(R, i < count ? VSIP_D(filtered)(given, symmetry, x, 3, next + i * decimation)
                                 : UNTOUCHED));
    next += count * decimation;
  }
  CHECK(VSIP_D(fir_destroy)(fir) == 0);
}

/* Sums of ones are exact, and no transform's are. */
static void VSIP_D(check_least_noise)(void)
{
  enum { taps = 300, length = 5000 };
  VECTOR* const ones = VSIP_D(vcreate)(length, VSIP_MEM_NONE);
  VECTOR* const r = VSIP_D(vcreate)(length, VSIP_MEM_NONE);
  VECTOR* const kernel = VSIP_D(vsubview)(ones, 0, taps);
  VSIP_D(vfill)(SCALAR_OF(1), ones);
  VSIP_D(fir)* const fir =
      VSIP_D(fir_create)(kernel, VSIP_NONSYM, length, 1, VSIP_STATE_SAVE, 0, VSIP_ALG_NOISE);
  CHECK(VSIP_D(firflt)(fir, ones, r) == length);
  CHECK_EACH(length, R == (Value)(i < taps ? i + 1 : taps));
  CHECK(VSIP_D(fir_destroy)(fir) == 0);

  VSIP_D(vputlength)(r, length - taps + 1);
  VSIP_D(corr1d)* const correlation =
      VSIP_D(corr1d_create)(taps, length, VSIP_SUPPORT_MIN, 0, VSIP_ALG_NOISE);
  VSIP_D(correlate1d)(correlation, VSIP_BIASED, kernel, ones, r);
  CHECK_EACH(length - taps + 1, R == taps);
  CHECK(VSIP_D(corr1d_destroy)(correlation) == 0);
#if !VSIP_IMPL_COMPLEX
  VSIP_D(vfill)(0, r);
  VSIP_D(conv1d)* const convolution =
      VSIP_D(conv1d_create)(kernel, VSIP_NONSYM, length, 1, VSIP_SUPPORT_MIN, 0, VSIP_ALG_NOISE);
  VSIP_D(convolve1d)(convolution, ones, r);
  CHECK_EACH(length - taps + 1, R == taps);
  CHECK(VSIP_D(conv1d_destroy)(convolution) == 0);
#endif
  VSIP_D(vdestroy)(kernel);
  VSIP_D(valldestroy)(ones);
  VSIP_D(valldestroy)(r);
}

static Value VSIP_D(correlated)(VECTOR const* reference, VECTOR const* x,
                                vsip_support_region support, vsip_bias bias, vsip_index lag)
{
  vsip_length const taps = VSIP_D(vgetlength)(reference);
  vsip_length const behind = lead(support, VSIP_SUPPORT_MIN, taps);
  Value sum = 0;
  int terms = 0;
  for (vsip_index k = 0; k != taps; ++k)
    if (lag + k >= behind && lag + k - behind < VSIP_D(vgetlength)(x))
    {
      sum += AT(reference, k) * conj(AT(x, lag + k - behind));
      ++terms;
    }
  return bias == VSIP_UNBIASED ? sum / terms : sum;
}

static void VSIP_D(check_correlation)(vsip_length taps, vsip_support_region support)
{
  CASE("%zu taps, support %d", taps, support);
  vsip_length const lags = output_length(support, taps, n, 1);
  VSIP_D(corr1d)* const correlation = VSIP_D(corr1d_create)(taps, n, support, 0, VSIP_ALG_TIME);
  UNSET(VSIP_D(corr1d_attr), a);
  VSIP_D(corr1d_getattr)(correlation, &a);
  CHECK(a.ref_len == taps && a.data_len == n && a.support == support && a.lag_len == lags);

  VECTOR* const x = NOISE(n, 2);
  VECTOR* const r = BLANK(lags, 0);
  VECTOR* const first = NOISE(taps, 1);
  VECTOR* const second = NOISE(taps, 3);
  VSIP_D(correlate1d)(correlation, VSIP_BIASED, first, x, r);
  CHECK_EACH(lags, NEAR(R, VSIP_D(correlated)(first, x, support, VSIP_BIASED, i)));
  VSIP_D(correlate1d)(correlation, VSIP_UNBIASED, second, x, r);
  CHECK(VSIP_D(corr1d_destroy)(correlation) == 0);
  CHECK_EACH(lags, NEAR(R, VSIP_D(correlated)(second, x, support, VSIP_UNBIASED, i)));
}

#endif
#if VSIP_IMPL_REAL

static void VSIP_D(check_convolution)(vsip_length stored, vsip_symmetry symmetry,
                                      vsip_support_region support, vsip_length decimation)
{
  CASE("%zu taps, symmetry %d, support %d, decimation %zu", stored, symmetry, support, decimation);
  vsip_length const taps = whole_length(stored, symmetry);
  vsip_length const count = output_length(support, taps, n, decimation);
  vsip_length const ahead = lead(support, VSIP_SUPPORT_FULL, taps);
  VECTOR* const given = NOISE(stored, 1);
  VECTOR* const copy = NOISE(stored, 1);
  VSIP_D(conv1d)* const convolution =
      VSIP_D(conv1d_create)(copy, symmetry, n, decimation, support, 0, VSIP_ALG_TIME);
  /* The object has its own kernel. */
  VSIP_D(vput)(copy, 0, 100);
  UNSET(VSIP_D(conv1d_attr), a);
  VSIP_D(conv1d_getattr)(convolution, &a);
  CHECK(a.kernel_len == taps && a.symm == symmetry && a.data_len == n && a.support == support &&
        a.out_len == count && a.decimation == decimation);

  /* Nothing carries over from the first call. */
  for (vsip_index seed = 2; seed != 4; ++seed)
  {
    VECTOR* const x = NOISE(n, seed);
    VECTOR* const r = BLANK(count, 0);
    VSIP_D(convolve1d)(convolution, x, r);
    CHECK_EACH(count, NEAR(R, VSIP_D(filtered)(given, symmetry, x, 1, i * decimation + ahead)));
  }
  /* The last output may be left out if it reaches past the input. */
  if (support == VSIP_SUPPORT_MIN && (count - 1) * decimation + ahead >= n)
  {
    VECTOR* const x = NOISE(n, 2);
    VECTOR* const r = BLANK(count - 1, 0);
    VSIP_D(convolve1d)(convolution, x, r);
    CHECK_EACH(count - 1, NEAR(R, VSIP_D(filtered)(given, symmetry, x, 1, i * decimation + ahead)));
  }
  CHECK(VSIP_D(conv1d_destroy)(convolution) == 0);
}

static void VSIP_D(check_convolutions)(void)
{
  for (vsip_index k = 0; k != COUNT(supports); ++k)
  {
    /* Each value of each option once, and then each combination. */
    VSIP_D(check_convolution)(4, symmetries[k], supports[k], 1 + k);
    if (!is_thorough)
      continue;
    VSIP_D(check_convolution)(1, VSIP_NONSYM, supports[k], 1);
    VSIP_D(check_convolution)(12, VSIP_SYM_EVEN_LEN_ODD, supports[k], 2);
    for (vsip_index s = 0; s != COUNT(symmetries); ++s)
      for (vsip_length decimation = 1; decimation != 5; ++decimation)
        VSIP_D(check_convolution)(4, symmetries[s], supports[k], decimation);
  }

  VECTOR* const h = NOISE(4, 1);
  vsip_support_region const full = VSIP_SUPPORT_FULL;
  vsip_alg_hint const hint = VSIP_ALG_TIME;
  CHECK(VSIP_D(conv1d_create)(NULL, VSIP_NONSYM, n, 1, full, 0, hint) == NULL);
  CHECK(VSIP_D(conv1d_create)(h, VSIP_NONSYM, n, 0, full, 0, hint) == NULL);
  CHECK(VSIP_D(conv1d_create)(h, VSIP_SYM_EVEN_LEN_EVEN, 7, 1, VSIP_SUPPORT_MIN, 0, hint) == NULL);
  CHECK(VSIP_D(conv1d_create)(h, BAD(vsip_symmetry), n, 1, full, 0, hint) == NULL);
  CHECK(VSIP_D(conv1d_create)(h, VSIP_NONSYM, n, 1, BAD(vsip_support_region), 0, hint) == NULL);
  CHECK(VSIP_D(conv1d_destroy)(NULL) == 0);
}

#endif
#if VSIP_IMPL_FLOATING

static void VSIP_D(check_filters)(void)
{
  VSIP_D(check_fir)(VSIP_SYM_EVEN_LEN_ODD, 2, VSIP_STATE_SAVE);
  VSIP_D(check_fir)(VSIP_SYM_EVEN_LEN_ODD, 2, VSIP_STATE_NO_SAVE);
  VSIP_D(check_fir)(VSIP_SYM_EVEN_LEN_EVEN, 3, VSIP_STATE_SAVE);
  VSIP_D(check_fir)(VSIP_NONSYM, 1, VSIP_STATE_SAVE);
  for (vsip_index k = 0; k != COUNT(supports); ++k)
  {
    VSIP_D(check_correlation)(6, supports[k]);
    if (!is_thorough)
      continue;
    VSIP_D(check_correlation)(1, supports[k]);
    VSIP_D(check_correlation)(5, supports[k]);
    VSIP_D(check_correlation)(n, supports[k]);
  }
  VSIP_D(check_least_noise)();
#if !VSIP_IMPL_COMPLEX
  VSIP_D(check_convolutions)();
#endif

  VECTOR* const h = NOISE(4, 1);
  vsip_alg_hint const hint = VSIP_ALG_TIME;
  CHECK(VSIP_D(fir_create)(h, VSIP_NONSYM, n, 0, VSIP_STATE_SAVE, 0, hint) == NULL);
  CHECK(VSIP_D(fir_create)(h, BAD(vsip_symmetry), n, 1, VSIP_STATE_SAVE, 0, hint) == NULL);
  CHECK(VSIP_D(fir_create)(h, VSIP_NONSYM, n, 1, BAD(vsip_obj_state), 0, hint) == NULL);
  CHECK(VSIP_D(corr1d_create)(0, n, VSIP_SUPPORT_FULL, 0, hint) == NULL);
  CHECK(VSIP_D(corr1d_create)(n + 1, n, VSIP_SUPPORT_MIN, 0, hint) == NULL);
  CHECK(VSIP_D(corr1d_create)(4, n, BAD(vsip_support_region), 0, hint) == NULL);
  CHECK(VSIP_D(fir_destroy)(NULL) == 0 && VSIP_D(corr1d_destroy)(NULL) == 0);
}

#endif
