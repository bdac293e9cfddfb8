/* Windows. */

#if VSIP_IMPL_REAL

/* A window owns its block, as the view from vsip_vcreate does. */
#define WINDOW_IS(call, expected)                                                                  \
  {                                                                                                \
    VECTOR* const r = call;                                                                        \
    CHECK(r&& VSIP_D(vgetlength)(r) == length && VSIP_D(vgetstride)(r) == 1 &&                     \
          VSIP_D(vgetoffset)(r) == 0);                                                             \
    if (r)                                                                                         \
      CHECK_EACH(length, NEAR(R, expected));                                                       \
    VSIP_D(valldestroy)(r);                                                                        \
  }

static void VSIP_D(check_windows_of)(vsip_length length)
{
  CASE("length %zu", length);
  WINDOW_IS(VSIP_D(vcreate_hanning)(length, VSIP_MEM_CONST), hanning(length, i))
  WINDOW_IS(VSIP_D(vcreate_kaiser)(length, 0, VSIP_MEM_NONE), 1)
  WINDOW_IS(VSIP_D(vcreate_kaiser)(length, 6.5, VSIP_MEM_NONE), kaiser(length, 6.5, i))
  WINDOW_IS(VSIP_D(vcreate_cheby)(length, 60, VSIP_MEM_NONE), chebyshev(length, 60, i))
  /* Its ends can be above its middle, which is still 1. */
  WINDOW_IS(VSIP_D(vcreate_cheby)(length, 17.5, VSIP_MEM_NONE), chebyshev(length, 17.5, i))
  WINDOW_IS(VSIP_D(vcreate_blackman)(length, VSIP_MEM_NONE), blackman(length, i))
}

static void VSIP_D(check_windows)(void)
{
  vsip_length const lengths[] = {1, 2, 3, 10, n};
  for (vsip_index k = 0; k != COUNT(lengths); ++k)
    VSIP_D(check_windows_of)(lengths[k]);
  CHECK(VSIP_D(vcreate_hanning)(0, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(vcreate_blackman)(0, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(vcreate_kaiser)(0, 3, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(vcreate_cheby)(0, 40, VSIP_MEM_NONE) == NULL);
}

#endif
