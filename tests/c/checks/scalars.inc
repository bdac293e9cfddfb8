/* The functions of complex scalars. */

#if VSIP_IMPL_COMPLEX

/* The form that returns the value, and the one that stores it. */
#define BOTH_GIVE(returning, storing, expected, ...)                                               \
  {                                                                                                \
    SCALAR stored = SCALAR_OF(UNTOUCHED);                                                          \
    VSIP_R(storing)(__VA_ARGS__, &stored);                                                         \
    CHECK(NEAR(VALUE(stored), expected));                                                          \
    CHECK(NEAR(VALUE(VSIP_R(returning)(__VA_ARGS__)), expected));                                  \
  }

static void VSIP_D(check_scalar_pair)(Value u, Value v)
{
  SCALAR const a = SCALAR_OF(u);
  SCALAR const b = SCALAR_OF(v);
  REAL const x = b.i;
  BOTH_GIVE(cmplx, CMPLX, u, a.r, a.i)
  BOTH_GIVE(cadd, CADD, u + v, a, b)
  BOTH_GIVE(rcadd, RCADD, x + u, x, a)
  BOTH_GIVE(csub, CSUB, u - v, a, b)
  BOTH_GIVE(rcsub, RCSUB, x - u, x, a)
  BOTH_GIVE(crsub, CRSUB, u - x, a, x)
  BOTH_GIVE(cmul, CMUL, u * v, a, b)
  BOTH_GIVE(rcmul, RCMUL, x * u, x, a)
  BOTH_GIVE(cjmul, CJMUL, u * conj(v), a, b)
  BOTH_GIVE(cdiv, CDIV, u / v, a, b)
  BOTH_GIVE(crdiv, CRDIV, u / x, a, x)
  BOTH_GIVE(conj, CONJ, conj(u), a)
  BOTH_GIVE(cneg, CNEG, -u, a)
  BOTH_GIVE(crecip, CRECIP, 1 / u, a)
  BOTH_GIVE(cexp, CEXP, cexp(u), a)
  BOTH_GIVE(csqrt, CSQRT, csqrt(u), a)
  BOTH_GIVE(rect, RECT, creal(u) * cexp(I * cimag(v)), a.r, x)

  CHECK(VSIP_R(real)(a) == creal(u) && VSIP_R(imag)(a) == cimag(u));
  CHECK(NEAR(VSIP_R(arg)(a), carg(u)));
  CHECK(NEAR(VSIP_R(cmag)(a), cabs(u)));
  CHECK(NEAR(VSIP_R(cmagsq)(a), u * conj(u)));
  REAL radius = 0;
  REAL angle = 0;
  VSIP_R(polar)(a, &radius, &angle);
  CHECK(NEAR(radius, cabs(u)) && NEAR(angle, carg(u)));
}

static void VSIP_D(check_scalars)(void)
{
  /* Each quadrant, and both ends of each axis. */
  Value const points[] = {1.5 + 2 * I, -3 + 0.5 * I, -0.25 - I, 2 - 7 * I, 4, -4, 3 * I, -3 * I};
  for (vsip_index k = 0; k != COUNT(points); ++k)
  {
    CASE("point %zu", k);
    VSIP_D(check_scalar_pair)(points[k], noise(1, k));
  }

  /* Its square overflows. */
  double const large = sizeof(REAL) == sizeof(double) ? 0x1p1000 : 0x1p100;
  SCALAR const z = SCALAR_OF(large * (3 + 4 * I));
  CHECK(NEAR(VSIP_R(cmag)(z), 5 * large));
  CHECK(NEAR(VALUE(VSIP_R(cdiv)(SCALAR_OF(25 * large), z)), 3 - 4 * I));
  CHECK(NEAR(25 * large * VALUE(VSIP_R(crecip)(z)), 3 - 4 * I));
}

#endif
