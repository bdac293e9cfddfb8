/* Transforms, filters, histograms and random numbers. */

#if VSIP_IMPL_FLOATING

/* Output k of taps a, b, c, b, a on two segments of x, one after the other. */
static Value VSIP_D(filtered)(VECTOR const* half, VECTOR const* x, vsip_index k)
{
  Value sum = 0;
  for (vsip_index j = 0; j != 5 && j <= k; ++j)
    sum += AT(half, j < 3 ? j : 4 - j) * AT(x, (k - j) % 11);
  return sum;
}

static void VSIP_D(check_filters)(void)
{
  VECTOR* const half = SAMPLES(3, 1);
  VECTOR* const x = SAMPLES(11, 2);
  VECTOR* const y = SAMPLES(6, 0);
  VSIP_D(fir)* const saving =
      VSIP_D(fir_create)(half, VSIP_SYM_EVEN_LEN_ODD, 11, 2, VSIP_STATE_SAVE, 0, VSIP_ALG_TIME);
  VSIP_D(fir)* const forgetting =
      VSIP_D(fir_create)(half, VSIP_SYM_EVEN_LEN_ODD, 11, 2, VSIP_STATE_NO_SAVE, 0, VSIP_ALG_TIME);
  for (int turn = 0; turn != 2; ++turn)
  {
    CHECK(VSIP_D(firflt)(saving, x, y) == 6);
    CHECK_EACH(6, NEAR(AT(y, i), VSIP_D(filtered)(half, x, 2 * i)));
    CHECK(VSIP_D(firflt)(saving, x, y) == 5);
    CHECK_EACH(6, NEAR(AT(y, i), VSIP_D(filtered)(half, x, i == 5 ? 10 : 12 + 2 * i)));
    VSIP_D(fir_reset)(saving);
    CHECK(VSIP_D(firflt)(forgetting, x, y) == 6);
    CHECK_EACH(6, NEAR(AT(y, i), VSIP_D(filtered)(half, x, 2 * i)));
  }
  CHECK(VSIP_D(fir_create)(half, VSIP_NONSYM, 11, 0, VSIP_STATE_SAVE, 0, VSIP_ALG_TIME) == NULL);
  CHECK(VSIP_D(fir_destroy)(saving) == 0 && VSIP_D(fir_destroy)(forgetting) == 0);
  VSIP_D(valldestroy)(half);
  VSIP_D(valldestroy)(x);
  VSIP_D(valldestroy)(y);
}

/* Sums of ones are exact, and no transform's are. */
static void VSIP_D(check_least_noise)(void)
{
  VECTOR* const taps = SAMPLES(300, 0);
  VECTOR* const x = SAMPLES(5000, 0);
  VECTOR* const y = SAMPLES(5000, 0);
  VSIP_D(vfill)(VSIP_D(test_scalar)(1), taps);
  VSIP_D(vfill)(VSIP_D(test_scalar)(1), x);
  VSIP_D(fir)* const filter =
      VSIP_D(fir_create)(taps, VSIP_NONSYM, 5000, 1, VSIP_STATE_SAVE, 0, VSIP_ALG_NOISE);
  CHECK(VSIP_D(firflt)(filter, x, y) == 5000);
  CHECK_EACH(5000, AT(y, i) == (Value)(i < 300 ? i + 1 : 300));
  CHECK(VSIP_D(fir_destroy)(filter) == 0);
  VSIP_D(valldestroy)(taps);
  VSIP_D(valldestroy)(x);
  VSIP_D(valldestroy)(y);
}

static void VSIP_D(check_random)(void)
{
  vsip_randstate* const generator = vsip_randcreate(7, 3, 2, VSIP_PRNG);
  VECTOR* const r = SAMPLES(n, 0);
  for (vsip_index drawn = 0; drawn != n + n; drawn += n)
  {
    VSIP_D(vrandu)(generator, r);
#if VSIP_IMPL_COMPLEX
    CHECK_EACH(
        n, NEAR(AT(r, i), uniform_draw(2 * (drawn + i)) + I * uniform_draw(2 * (drawn + i) + 1)));
#else
    CHECK_EACH(n, NEAR(AT(r, i), uniform_draw(drawn + i)));
#endif
  }
  CHECK(vsip_randdestroy(generator) == 0);
  CHECK(vsip_randcreate(7, 3, 0, VSIP_PRNG) == NULL);
  VSIP_D(valldestroy)(r);
}

#endif
#if VSIP_IMPL_COMPLEX

static void VSIP_D(check_transforms)(void)
{
  VECTOR* const x = SAMPLES(n, 1);
  VECTOR* const y = SAMPLES(n, 0);
  VSIP_R(fft)* const forward = VSIP_R(ccfftop_create)(n, 0.5, VSIP_FFT_FWD, 0, VSIP_ALG_TIME);
  VSIP_R(fft)* const inverse = VSIP_R(ccfftip_create)(n, 1, VSIP_FFT_INV, 0, VSIP_ALG_TIME);
  VSIP_R(ccfftop)(forward, x, y);
  CHECK_EACH(n, NEAR(AT(y, i), 0.5 * dft_of_samples(0, 1, n, i, -1, 1)));
  VSIP_R(ccfftip)(inverse, y);
  CHECK_EACH(n, NEAR(AT(y, i), 0.5 * n * AT(x, i)));

  REAL_VECTOR* const real = VSIP_R(vrealview)(x);
  REAL_VECTOR* const imag = VSIP_R(vimagview)(x);
  VSIP_R(fft)* const of_real = VSIP_R(rcfftop_create)(n, 1, 0, VSIP_ALG_TIME);
  VSIP_R(fft)* const to_real = VSIP_R(crfftop_create)(n, 2, 0, VSIP_ALG_TIME);
  VSIP_R(rcfftop)(of_real, real, VSIP_D(vputlength)(y, n / 2 + 1));
  CHECK_EACH(n / 2 + 1, NEAR(AT(y, i), dft_of_samples(0, 1, n, i, -1, 0)));
  VSIP_R(crfftop)(to_real, y, imag);
  CHECK_EACH(n, NEAR(AT(x, i), creal(sample(1, i)) * (1 + 2 * n * I)));

  CHECK(VSIP_R(ccfftop_create)(0, 1, VSIP_FFT_FWD, 0, VSIP_ALG_TIME) == NULL);
  CHECK(VSIP_R(ccfftop_create)(n, 1, (vsip_fft_dir)0, 0, VSIP_ALG_TIME) == NULL);
  CHECK(VSIP_R(fft_destroy)(forward) == 0 && VSIP_R(fft_destroy)(inverse) == 0);
  CHECK(VSIP_R(fft_destroy)(of_real) == 0 && VSIP_R(fft_destroy)(to_real) == 0);
  VSIP_R(vdestroy)(real);
  VSIP_R(vdestroy)(imag);
  VSIP_D(valldestroy)(x);
  VSIP_D(valldestroy)(y);
}

static void VSIP_D(check_own_signals)(void)
{
  VSIP_D(check_transforms)();

  VECTOR* const all = SAMPLES(n, 1);
  MATRIX* const x = VSIP_D(mbind)(VSIP_D(vgetblock)(all), 2 * n - 1, -12, 4, -2, 6);
  MATRIX* const y = VSIP_D(mcreate)(4, 6, VSIP_COL, VSIP_MEM_NONE);
  VSIP_R(fftm)* const rows =
      VSIP_R(ccfftmop_create)(4, 6, 1, VSIP_FFT_FWD, VSIP_ROW, 0, VSIP_ALG_TIME);
  VSIP_R(fftm)* const columns =
      VSIP_R(ccfftmip_create)(4, 6, 2, VSIP_FFT_INV, VSIP_COL, 0, VSIP_ALG_TIME);
  VSIP_R(ccfftmop)(rows, x, y);
  CHECK_EACH(
      n, NEAR(VALUE(VSIP_D(mget)(y, i / 6, i % 6)), dft_of_samples(i / 6 * 6, 1, 6, i % 6, -1, 1)));
  VSIP_R(ccfftmip)(columns, x);
  CHECK_EACH(n, NEAR(AT(all, i), 2 * dft_of_samples(i % 6, 6, 4, i / 6, 1, 1)));
  CHECK(VSIP_R(fftm_destroy)(rows) == 0 && VSIP_R(fftm_destroy)(columns) == 0);
  VSIP_D(malldestroy)(y);
  VSIP_D(mdestroy)(x);
  VSIP_D(valldestroy)(all);
}

#elif VSIP_IMPL_FLOATING

static void VSIP_D(check_own_signals)(void)
{
  double const counts[4] = {4, 8, 8, 4};
  VECTOR* const x = SAMPLES(n, 0);
  VECTOR* const bins = SAMPLES(4, 0);
  VSIP_D(vramp)(0, 1, x);
  VSIP_D(vhisto)(x, 4, 20, VSIP_HIST_RESET, bins);
  CHECK_EACH(4, AT(bins, i) == counts[i]);
  VSIP_D(vput)(bins, 0, 0.5);
  VSIP_D(vhisto)(x, 4, 20, VSIP_HIST_ACCUM, bins);
  CHECK_EACH(4, AT(bins, i) == (i == 0 ? 4.5 : 2 * counts[i]));
  VSIP_D(valldestroy)(x);
  VSIP_D(valldestroy)(bins);
}

#endif
#if VSIP_IMPL_FLOATING

void VSIP_D(check_signal)(void)
{
  VSIP_D(check_filters)();
  VSIP_D(check_least_noise)();
  VSIP_D(check_random)();
  VSIP_D(check_own_signals)();
}

#endif
