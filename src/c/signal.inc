// The functions of signal.cpp for one value type.

#if VSIP_IMPL_FLOATING

#define DEVIATES(name, deviate)                                                                    \
  SCALAR VSIP_D(name)(vsip_randstate * generator)                                                  \
  {                                                                                                \
    OR_ABORT(to_c<SCALAR>(state_of(generator).next<Value_of<SCALAR>>(deviate)));                   \
  }                                                                                                \
  void VSIP_D(v##name)(vsip_randstate * generator, VECTOR r)                                       \
  {                                                                                                \
    OR_ABORT(state_of(generator).fill(state_of(r).term(), deviate));                               \
  }

DEVIATES(randu, Deviate::uniform)
DEVIATES(randn, Deviate::normal)

#undef DEVIATES

#endif
#if VSIP_IMPL_REAL

VSIP_D(vview)* VSIP_D(vcreate_hanning)(vsip_length length, vsip_memory_hint)
{
  OR_NULL(create_copy(clvsip::hanning<SCALAR>(length)));
}

VSIP_D(vview)* VSIP_D(vcreate_blackman)(vsip_length length, vsip_memory_hint)
{
  OR_NULL(create_copy(clvsip::blackman<SCALAR>(length)));
}

VSIP_D(vview)* VSIP_D(vcreate_kaiser)(vsip_length length, SCALAR beta, vsip_memory_hint)
{
  OR_NULL(create_copy(clvsip::kaiser<SCALAR>(length, beta)));
}

VSIP_D(vview)* VSIP_D(vcreate_cheby)(vsip_length length, SCALAR ripple_db, vsip_memory_hint)
{
  OR_NULL(create_copy(clvsip::cheby<SCALAR>(length, ripple_db)));
}

void VSIP_D(vhisto)(VECTOR x, REAL low, REAL high, vsip_hist_opt option, VECTOR histogram)
{
  OR_ABORT(count_into(x, low, high, option, histogram));
}

#endif
