// The copies, arithmetic and sums for one value type.

#define COPY(name, Source, Target)                                                                 \
  void VSIP_D(name)(Source const* a, Target r) { OR_ABORT(store(in(a), r)); }
#define UNARY(name, function) OF_ONE(VSIP_D(name), function, VECTOR, VECTOR)
#define BINARY(name, function) OF_TWO(VSIP_D(name), function, VECTOR, VECTOR, VECTOR)
#define OF_THREE(name, function, A, B, C)                                                          \
  void VSIP_D(name)(A a, B b, C c, VECTOR r) { OR_ABORT(store(function(in(a), in(b), in(c)), r)); }

#if VSIP_IMPL_BOOLEAN || VSIP_IMPL_INTEGER || VSIP_IMPL_REAL
COPY(vcopy_f, vsip_vview_f, VECTOR)
COPY(vcopy_d, vsip_vview_d, VECTOR)
#endif
#if VSIP_IMPL_BOOLEAN || VSIP_IMPL_REAL
COPY(vcopy_bl, vsip_vview_bl, VECTOR)
#endif
#if VSIP_IMPL_VECTOR_INDEX || VSIP_IMPL_INTEGER || VSIP_IMPL_REAL
COPY(vcopy_i, vsip_vview_i, VECTOR)
#endif
#if VSIP_IMPL_VECTOR_INDEX || VSIP_IMPL_INTEGER
COPY(vcopy_vi, vsip_vview_vi, VECTOR)
#endif
#if VSIP_IMPL_MATRIX_INDEX
COPY(vcopy_mi, vsip_vview_mi, VECTOR)
#endif

#if VSIP_IMPL_BOOLEAN || VSIP_IMPL_INTEGER

UNARY(vnot, bnot)
BINARY(vand, band)
BINARY(vor, bor)
BINARY(vxor, bxor)

#endif
#if VSIP_IMPL_BOOLEAN

vsip_scalar_vi VSIP_D(vsumval)(VECTOR a) { OR_ABORT(sumval(in(a))); }
SCALAR VSIP_D(valltrue)(VECTOR a) { OR_ABORT(alltrue(in(a))); }
SCALAR VSIP_D(vanytrue)(VECTOR a) { OR_ABORT(anytrue(in(a))); }

#endif
#if VSIP_IMPL_NUMBER

void VSIP_D(vfill)(SCALAR a, VECTOR r) { OR_ABORT(void(out(r) = in(a))); }
void VSIP_D(mfill)(SCALAR a, MATRIX r) { OR_ABORT(void(out(r) = in(a))); }

UNARY(vneg, neg)
OF_ONE(VSIP_D(vmag), mag, VECTOR, REAL_VECTOR)
BINARY(vadd, add)
BINARY(vsub, sub)
BINARY(vmul, mul)
OF_TWO(VSIP_D(svadd), add, SCALAR, VECTOR, VECTOR)
OF_TWO(VSIP_D(svsub), sub, SCALAR, VECTOR, VECTOR)
OF_TWO(VSIP_D(svmul), mul, SCALAR, VECTOR, VECTOR)

#endif
#if VSIP_IMPL_INTEGER || VSIP_IMPL_REAL

void VSIP_D(vramp)(SCALAR first, SCALAR step, VECTOR r)
{
  OR_ABORT(store(ramp(first, step, state_of(r).sizes[0]), r));
}

#endif
#if VSIP_IMPL_FLOATING

UNARY(vexp, exp)
UNARY(vrecip, recip)
UNARY(vsqrt, sqrt)
BINARY(vdiv, div)
OF_THREE(vam, am, VECTOR, VECTOR, VECTOR)
OF_THREE(vma, ma, VECTOR, VECTOR, VECTOR)
OF_THREE(vmsb, msb, VECTOR, VECTOR, VECTOR)
OF_THREE(vsbm, sbm, VECTOR, VECTOR, VECTOR)
OF_THREE(vmsa, ma, VECTOR, VECTOR, SCALAR)
OF_THREE(vsam, am, VECTOR, SCALAR, VECTOR)
OF_THREE(vsma, ma, VECTOR, SCALAR, VECTOR)
OF_THREE(vsmsa, ma, VECTOR, SCALAR, SCALAR)

void VSIP_D(vexpoavg)(REAL alpha, VECTOR x, VECTOR average)
{
  OR_ABORT(store(expoavg(alpha, in(x), in(average)), average));
}

void VSIP_D(vmmul)(VECTOR a, MATRIX b, vsip_major major, MATRIX r)
{
  OR_ABORT(multiply_lines(a, b, major, r));
}

SCALAR VSIP_D(vdot)(VECTOR a, VECTOR b) { OR_ABORT(to_c<SCALAR>(dot(in(a), in(b)))); }
SCALAR VSIP_D(vmeanval)(VECTOR a) { OR_ABORT(to_c<SCALAR>(meanval(in(a)))); }
REAL VSIP_D(vmeansqval)(VECTOR a) { OR_ABORT(meansqval(in(a))); }

#endif
#if VSIP_IMPL_REAL

COPY(mcopy_f, vsip_mview_f, MATRIX)
COPY(mcopy_d, vsip_mview_d, MATRIX)

UNARY(vacos, acos)
UNARY(vasin, asin)
UNARY(vatan, atan)
UNARY(vcos, cos)
UNARY(vexp10, exp10)
UNARY(vlog, log)
UNARY(vlog10, log10)
UNARY(vrsqrt, rsqrt)
UNARY(vsin, sin)
UNARY(vsq, sq)
UNARY(vtan, tan)
BINARY(vatan2, atan2)
BINARY(vhypot, hypot)
OF_TWO(VSIP_D(svdiv), div, SCALAR, VECTOR, VECTOR)

OF_TWO(VSIP_D(vleq), eq, VECTOR, VECTOR, vsip_vview_bl const*)
OF_TWO(VSIP_D(vlne), ne, VECTOR, VECTOR, vsip_vview_bl const*)
OF_TWO(VSIP_D(vllt), lt, VECTOR, VECTOR, vsip_vview_bl const*)
OF_TWO(VSIP_D(vlle), le, VECTOR, VECTOR, vsip_vview_bl const*)
OF_TWO(VSIP_D(vlgt), gt, VECTOR, VECTOR, vsip_vview_bl const*)
OF_TWO(VSIP_D(vlge), ge, VECTOR, VECTOR, vsip_vview_bl const*)

SCALAR VSIP_D(vsumval)(VECTOR a) { OR_ABORT(sumval(in(a))); }
SCALAR VSIP_D(vsumsqval)(VECTOR a) { OR_ABORT(sumsqval(in(a))); }

#endif
#if VSIP_IMPL_COMPLEX

COPY(vcopy_f, vsip_cvview_f, VECTOR)
COPY(vcopy_d, vsip_cvview_d, VECTOR)
COPY(mcopy_f, vsip_cmview_f, MATRIX)
COPY(mcopy_d, vsip_cmview_d, MATRIX)

UNARY(vconj, conj)
BINARY(vjmul, jmul)
OF_ONE(VSIP_R(vcmagsq), magsq, VECTOR, REAL_VECTOR)
OF_ONE(VSIP_R(veuler), euler, REAL_VECTOR, VECTOR)
OF_TWO(VSIP_R(vcmplx), cmplx, REAL_VECTOR, REAL_VECTOR, VECTOR)
OF_TWO(VSIP_R(vrect), polartorect, REAL_VECTOR, REAL_VECTOR, VECTOR)
OF_TWO(VSIP_R(rcvadd), add, REAL_VECTOR, VECTOR, VECTOR)
OF_TWO(VSIP_R(rcvsub), sub, REAL_VECTOR, VECTOR, VECTOR)
OF_TWO(VSIP_R(rcvmul), mul, REAL_VECTOR, VECTOR, VECTOR)
OF_TWO(VSIP_R(crvsub), sub, VECTOR, REAL_VECTOR, VECTOR)
OF_TWO(VSIP_R(rscvadd), add, REAL, VECTOR, VECTOR)
OF_TWO(VSIP_R(rscvsub), sub, REAL, VECTOR, VECTOR)
OF_TWO(VSIP_R(rscvmul), mul, REAL, VECTOR, VECTOR)

void VSIP_R(vreal)(VECTOR a, REAL_VECTOR r) { OR_ABORT(store(in(a).real(), r)); }
void VSIP_R(vimag)(VECTOR a, REAL_VECTOR r) { OR_ABORT(store(in(a).imag(), r)); }

void VSIP_R(vpolar)(VECTOR a, REAL_VECTOR radius, REAL_VECTOR angle)
{
  OR_ABORT(recttopolar(in(a), out(radius), out(angle)));
}

void VSIP_R(rvcmmul)(REAL_VECTOR a, MATRIX b, vsip_major major, MATRIX r)
{
  OR_ABORT(multiply_lines(a, b, major, r));
}

SCALAR VSIP_D(vjdot)(VECTOR a, VECTOR b) { OR_ABORT(to_c<SCALAR>(cvjdot(in(a), in(b)))); }

REAL VSIP_R(vmodulate)(REAL_VECTOR a, REAL frequency, REAL phase, VECTOR r)
{
  OR_ABORT(modulate(in(a), frequency, phase, out(r)));
}

REAL VSIP_D(vmodulate)(VECTOR a, REAL frequency, REAL phase, VECTOR r)
{
  OR_ABORT(modulate(in(a), frequency, phase, out(r)));
}

#endif

#undef COPY
#undef OF_THREE
#undef UNARY
#undef BINARY
