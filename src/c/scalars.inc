// The functions of complex scalars in one precision.

#if VSIP_IMPL_COMPLEX

#define SCALAR_OF_ONE(name, NAME, function)                                                        \
  SCALAR VSIP_R(name)(SCALAR a) { return to_c<SCALAR>(function(from_c(a))); }                      \
  void VSIP_R(NAME)(SCALAR a, SCALAR * r) { OR_ABORT(give(r, VSIP_R(name)(a))); }
#define SCALAR_OF_TWO(name, NAME, function, A, B)                                                  \
  SCALAR VSIP_R(name)(A a, B b) { return to_c<SCALAR>(function(from_c(a), from_c(b))); }           \
  void VSIP_R(NAME)(A a, B b, SCALAR * r) { OR_ABORT(give(r, VSIP_R(name)(a, b))); }

REAL VSIP_R(real)(SCALAR a) { return a.r; }
REAL VSIP_R(imag)(SCALAR a) { return a.i; }
REAL VSIP_R(arg)(SCALAR a) { return arg(from_c(a)); }
REAL VSIP_R(cmag)(SCALAR a) { return mag(from_c(a)); }
REAL VSIP_R(cmagsq)(SCALAR a) { return magsq(from_c(a)); }

void VSIP_R(polar)(SCALAR a, REAL* radius, REAL* angle)
{
  OR_ABORT(recttopolar(from_c(a), given(radius), given(angle)));
}

SCALAR_OF_ONE(conj, CONJ, conj)
SCALAR_OF_ONE(cexp, CEXP, exp)
SCALAR_OF_ONE(cneg, CNEG, neg)
SCALAR_OF_ONE(crecip, CRECIP, recip)
SCALAR_OF_ONE(csqrt, CSQRT, impl::apply<fn::sqrt>)

SCALAR_OF_TWO(cmplx, CMPLX, cmplx, REAL, REAL)
SCALAR_OF_TWO(rect, RECT, polartorect, REAL, REAL)
SCALAR_OF_TWO(cadd, CADD, add, SCALAR, SCALAR)
SCALAR_OF_TWO(csub, CSUB, sub, SCALAR, SCALAR)
SCALAR_OF_TWO(cmul, CMUL, mul, SCALAR, SCALAR)
SCALAR_OF_TWO(cjmul, CJMUL, jmul, SCALAR, SCALAR)
SCALAR_OF_TWO(cdiv, CDIV, vsip::div, SCALAR, SCALAR)
SCALAR_OF_TWO(rcadd, RCADD, add, REAL, SCALAR)
SCALAR_OF_TWO(rcsub, RCSUB, sub, REAL, SCALAR)
SCALAR_OF_TWO(rcmul, RCMUL, mul, REAL, SCALAR)
SCALAR_OF_TWO(crsub, CRSUB, sub, SCALAR, REAL)
SCALAR_OF_TWO(crdiv, CRDIV, vsip::div, SCALAR, REAL)

#undef SCALAR_OF_ONE
#undef SCALAR_OF_TWO

#endif
