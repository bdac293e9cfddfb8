/* Arithmetic on elements, and sums. */

#if VSIP_IMPL_NUMBER

static void VSIP_D(check_arithmetic)(VECTOR const* a, VECTOR const* b, VECTOR const* r)
{
  SCALAR const s = SCALAR_OF(3 - 2 * I);
  GIVES(VSIP_D(vneg)(a, r), R, -A);
  GIVES(VSIP_D(vadd)(a, b, r), R, A + B);
  GIVES(VSIP_D(vmul)(r, b, r), R, (A + B) * B);
  GIVES(VSIP_D(vsub)(a, b, r), R, A - B);
  GIVES(VSIP_D(svadd)(s, b, r), R, VALUE(s) + B);
  GIVES(VSIP_D(svsub)(s, b, r), R, VALUE(s) - B);
  GIVES(VSIP_D(svmul)(s, b, r), R, VALUE(s) * B);

  REAL_VECTOR* const magnitudes = VSIP_R(test_blank)(n, 0);
  GIVES(VSIP_D(vmag)(a, magnitudes), REAL_AT(magnitudes, i), cabs(A));
}

#endif
#if VSIP_IMPL_FLOATING

static void VSIP_D(check_real_or_complex)(VECTOR const* a, VECTOR const* b, VECTOR const* r)
{
  VECTOR* const c = VSIP_IMPL_COMPLEX ? NOISE(n, 3) : SAMPLES(n, 3);
  SCALAR const s = SCALAR_OF(3 - 2 * I);
  SCALAR const t = SCALAR_OF(-0.5 + I);
  GIVES(VSIP_D(vexp)(a, r), R, cexp(A));
  GIVES(VSIP_D(vsqrt)(c, r), R, csqrt(C));
  GIVES(VSIP_D(vrecip)(a, r), R, 1 / A);
  GIVES(VSIP_D(vdiv)(a, b, r), R, A / B);
  GIVES(VSIP_D(vam)(a, b, c, r), R, (A + B) * C);
  GIVES(VSIP_D(vma)(a, b, c, r), R, A * B + C);
  GIVES(VSIP_D(vmsa)(a, b, s, r), R, A * B + VALUE(s));
  GIVES(VSIP_D(vmsb)(a, b, c, r), R, A * B - C);
  GIVES(VSIP_D(vsam)(a, s, c, r), R, (A + VALUE(s)) * C);
  GIVES(VSIP_D(vsbm)(a, b, c, r), R, (A - B) * C);
  GIVES(VSIP_D(vsma)(a, s, c, r), R, A * VALUE(s) + C);
  GIVES(VSIP_D(vsmsa)(a, s, t, r), R, A * VALUE(s) + VALUE(t));
  GIVES(VSIP_D(vexpoavg)(0.25, b, r), R, 0.25 * B + 0.75 * (A * VALUE(s) + VALUE(t)));
}

static void VSIP_D(check_sums)(VECTOR const* a, VECTOR const* b)
{
  Value sum = 0;
  Value squares = 0;
  Value products = 0;
  Value conjugate_products = 0;
  for (vsip_index i = 0; i != n; ++i)
  {
    sum += A;
    squares += A * conj(A);
    products += A * B;
    conjugate_products += A * conj(B);
  }
  CHECK(NEAR(VALUE(VSIP_D(vmeanval)(a)), sum / n));
  CHECK(NEAR(VSIP_D(vmeansqval)(a), squares / n));
  CHECK(NEAR(VALUE(VSIP_D(vdot)(a, b)), products));
#if VSIP_IMPL_COMPLEX
  CHECK(NEAR(VALUE(VSIP_D(vjdot)(a, b)), conjugate_products));
#else
  CHECK(NEAR(VSIP_D(vsumval)(a), sum));
  CHECK(NEAR(VSIP_D(vsumsqval)(a), squares));
  (void)conjugate_products;
#endif
}

static void VSIP_D(check_weighting)(vsip_major major)
{
  Table const t = NOISE_TABLE(5, 7, 2);
  VECTOR* const weights = NOISE(major == VSIP_ROW ? 7 : 5, 1);
  MATRIX* const m = MATRIX_OF(t, 2);
  MATRIX* const r = BLANK_MATRIX(5, 7, 0);
  Table expected = t;
  FOR_CELLS(t) { expected.at[i][j] *= AT(weights, major == VSIP_ROW ? j : i); }
  VSIP_D(vmmul)(weights, m, major, r);
  CHECK(HOLDS(r, expected));
#if VSIP_IMPL_COMPLEX
  REAL_VECTOR* const real = VSIP_R(test_noise)(major == VSIP_ROW ? 7 : 5, 3);
  FOR_CELLS(t) { expected.at[i][j] *= REAL_AT(real, major == VSIP_ROW ? j : i); }
  VSIP_R(rvcmmul)(real, r, major, r);
  CHECK(HOLDS(r, expected));
#endif
}

#endif
#if VSIP_IMPL_COMPLEX

/* Each frame starts from the phase that the one before returns. */
static void VSIP_D(check_modulation)(VECTOR const* a, REAL_VECTOR const* x, VECTOR const* r)
{
  double const step = 0.375;
  REAL phase = -1.25;
  GIVES(phase = VSIP_R(vmodulate)(x, (REAL)step, phase, r), R,
        REAL_AT(x, i) * cexp(I * (step * (double)i - 1.25)));
  CHECK(NEAR(phase, step * n - 1.25));
  GIVES(phase = VSIP_D(vmodulate)(a, (REAL)step, phase, r), R,
        A * cexp(I * (step * (double)(n + i) - 1.25)));
  CHECK(NEAR(phase, 2 * step * n - 1.25));
  GIVES(phase = VSIP_D(vmodulate)(r, (REAL)-step, 0, r), R, A * cexp(I * (step * n - 1.25)));
  CHECK(NEAR(phase, -step * n));
}

/* The phase grows far past what a float holds to within a small angle. */
static void VSIP_D(check_long_modulation)(void)
{
  enum { length = 5003 };
  VECTOR* const a = NOISE(length, 1);
  VECTOR* const r = BLANK(length, 0);
  REAL const step = (REAL)2.1;
  CHECK(NEAR(VSIP_D(vmodulate)(a, step, 1, r), (double)step * length + 1));
  double const tolerance = sizeof(REAL) == sizeof(double) ? 1e-10 : 1e-5;
  CHECK_EACH(length, cabs(R - A * cexp(I * ((double)step * (double)i + 1))) < tolerance);
}

/* The standard allows each of these in place, through the derived views. */
static void VSIP_D(check_parts_in_place)(VECTOR const* a, VECTOR const* r)
{
  REAL_VECTOR* const real = VSIP_R(test_keep)(VSIP_R(vrealview)(r));
  REAL_VECTOR* const imag = VSIP_R(test_keep)(VSIP_R(vimagview)(r));
  GIVES(VSIP_D(vconj)(a, r), R, conj(A));
  GIVES(VSIP_R(vcmplx)(imag, real, r), R, I * A);
  GIVES(VSIP_R(vpolar)(r, real, imag), R, cabs(A) + I * carg(I * A));
  GIVES(VSIP_R(vrect)(real, imag, r), R, I * A);
  GIVES(VSIP_R(vpolar)(r, imag, real), R, carg(I * A) + I * cabs(A));
  GIVES(VSIP_R(vrect)(imag, real, r), R, I * A);
  GIVES(VSIP_R(rcvmul)(real, r, r), R, -cimag(A) * I * A);
  GIVES(VSIP_D(vconj)(a, r); VSIP_R(vcmagsq)(r, real), R, A * conj(A) - I * cimag(A));
  GIVES(VSIP_R(veuler)(imag, r), R, cexp(-I * cimag(A)));
}

#define X REAL_AT(x, i)
#define Y REAL_AT(y, i)

static void VSIP_D(check_own_kind)(VECTOR const* a, VECTOR const* b, VECTOR const* r)
{
  REAL_VECTOR* const x = VSIP_R(test_noise)(n, 3);
  REAL_VECTOR* const y = VSIP_R(test_noise)(n, 4);
  GIVES(VSIP_D(vjmul)(a, b, r), R, A * conj(B));
  GIVES(VSIP_R(rcvadd)(x, b, r), R, X + B);
  GIVES(VSIP_R(rcvsub)(x, b, r), R, X - B);
  GIVES(VSIP_R(crvsub)(a, x, r), R, A - X);
  GIVES(VSIP_R(rcvmul)(x, b, r), R, X * B);
  GIVES(VSIP_R(rscvadd)(3, b, r), R, 3 + B);
  GIVES(VSIP_R(rscvsub)(3, b, r), R, 3 - B);
  GIVES(VSIP_R(rscvmul)(3, b, r), R, 3 * B);
  GIVES(VSIP_R(veuler)(x, r), R, cexp(I * X));
  GIVES(VSIP_R(vrect)(x, y, r), R, X * cexp(I * Y));
  GIVES(VSIP_R(vreal)(a, x), X, creal(A));
  GIVES(VSIP_R(vimag)(a, x), X, cimag(A));
  GIVES(VSIP_R(vpolar)(a, x, y), X + I * Y, cabs(A) + I * carg(A));
  VSIP_D(check_modulation)(a, y, r);
  VSIP_D(check_long_modulation)();
  VSIP_D(check_parts_in_place)(a, r);
}

#elif VSIP_IMPL_REAL

static void VSIP_D(check_own_kind)(VECTOR const* a, VECTOR const* b, VECTOR const* r)
{
  VECTOR* const c = SAMPLES(n, 3);
  GIVES(VSIP_D(vatan)(a, r), R, atan(creal(A)));
  GIVES(VSIP_D(vcos)(a, r), R, cos(creal(A)));
  GIVES(VSIP_D(vsin)(a, r), R, sin(creal(A)));
  GIVES(VSIP_D(vtan)(a, r), R, tan(creal(A)));
  GIVES(VSIP_D(vexp10)(a, r), R, pow(10, creal(A)));
  GIVES(VSIP_D(vlog)(c, r), R, log(creal(C)));
  GIVES(VSIP_D(vlog10)(c, r), R, log10(creal(C)));
  GIVES(VSIP_D(vrsqrt)(c, r), R, 1 / sqrt(creal(C)));
  GIVES(VSIP_D(vsq)(a, r), R, A * A);
  GIVES(VSIP_D(vatan2)(a, b, r), R, atan2(creal(A), creal(B)));
  GIVES(VSIP_D(svdiv)(3, b, r), R, 3 / B);

  /* From -1 to 1, with both ends. */
  for (vsip_index i = 0; i != n; ++i)
    VSIP_D(vput)(c, i, SCALAR_OF(2 * (double)i / (n - 1) - 1));
  GIVES(VSIP_D(vacos)(c, r), R, acos(creal(C)));
  GIVES(VSIP_D(vasin)(c, r), R, asin(creal(C)));

  /* The standard forbids an overflow on the way. */
  VSIP_D(vput)(c, 3, SCALAR_OF(sizeof(REAL) == sizeof(double) ? -1e300 : -1e30));
  GIVES(VSIP_D(vhypot)(c, b, r), R, hypot(creal(C), creal(B)));
}

#elif VSIP_IMPL_INTEGER

static void VSIP_D(check_own_kind)(VECTOR const* a, VECTOR const* b, VECTOR const* r)
{
  GIVES(VSIP_D(vand)(a, b, r), R, VSIP_D(vget)(a, i) & VSIP_D(vget)(b, i));
  GIVES(VSIP_D(vor)(a, b, r), R, VSIP_D(vget)(a, i) | VSIP_D(vget)(b, i));
  GIVES(VSIP_D(vxor)(a, b, r), R, VSIP_D(vget)(a, i) ^ VSIP_D(vget)(b, i));
  GIVES(VSIP_D(vnot)(a, r), R, ~VSIP_D(vget)(a, i));
  /* A float cannot hold these. */
  GIVES(VSIP_D(vramp)(-INT_MAX, 3, r), R, 3 * (double)i - INT_MAX);
  GIVES(VSIP_D(vmag)(r, r), R, INT_MAX - 3 * (double)i);
}

#endif
#if VSIP_IMPL_NUMBER

static void VSIP_D(check_elementwise)(void)
{
  VECTOR* const a = NOISE(n, 1);
  VECTOR* const b = NOISE(n, 2);
  VECTOR* const r = BLANK(n, 0);
  VSIP_D(check_arithmetic)(a, b, r);
  VSIP_D(check_own_kind)(a, b, r);
#if VSIP_IMPL_FLOATING
  VSIP_D(check_real_or_complex)(a, b, r);
  VSIP_D(check_sums)(a, b);
  VSIP_D(check_weighting)(VSIP_ROW);
  VSIP_D(check_weighting)(VSIP_COL);
#endif
  /* The expected values came from the inputs. */
  CHECK_EACH(n, A == STORED(noise(1, i) * (VSIP_IMPL_FLOATING ? 1 : 64)) &&
                    B == STORED(noise(2, i) * (VSIP_IMPL_FLOATING ? 1 : 64)));
}

#endif
