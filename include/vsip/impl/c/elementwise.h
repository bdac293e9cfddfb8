/* Copies, arithmetic and sums. See functions.h. */

/* A copy's first suffix is the source's. */
#if VSIP_IMPL_BOOLEAN || VSIP_IMPL_INTEGER || VSIP_IMPL_REAL
void VSIP_D(vcopy_f)(vsip_vview_f const*, VSIP_D(vview) const*);
void VSIP_D(vcopy_d)(vsip_vview_d const*, VSIP_D(vview) const*);
#endif
#if VSIP_IMPL_BOOLEAN || VSIP_IMPL_REAL
void VSIP_D(vcopy_bl)(vsip_vview_bl const*, VSIP_D(vview) const*);
#endif
#if VSIP_IMPL_VECTOR_INDEX || VSIP_IMPL_INTEGER || VSIP_IMPL_REAL
void VSIP_D(vcopy_i)(vsip_vview_i const*, VSIP_D(vview) const*);
#endif
#if VSIP_IMPL_VECTOR_INDEX || VSIP_IMPL_INTEGER
void VSIP_D(vcopy_vi)(vsip_vview_vi const*, VSIP_D(vview) const*);
#endif
#if VSIP_IMPL_MATRIX_INDEX
void VSIP_D(vcopy_mi)(VSIP_D(vview) const*, VSIP_D(vview) const*);
#endif

#if VSIP_IMPL_BOOLEAN || VSIP_IMPL_INTEGER

/* These are bitwise on integers. */
void VSIP_D(vnot)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vand)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vor)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vxor)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_BOOLEAN

/* Counts the true values. */
vsip_scalar_vi VSIP_D(vsumval)(VSIP_D(vview) const*);
VSIP_D(scalar) VSIP_D(valltrue)(VSIP_D(vview) const*);
VSIP_D(scalar) VSIP_D(vanytrue)(VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_NUMBER

void VSIP_D(vfill)(VSIP_D(scalar), VSIP_D(vview) const*);
void VSIP_D(mfill)(VSIP_D(scalar), VSIP_D(mview) const*);
void VSIP_D(vneg)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vmag)(VSIP_D(vview) const*, VSIP_R(vview) const*);
void VSIP_D(vadd)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vsub)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vmul)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(svadd)(VSIP_D(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(svsub)(VSIP_D(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(svmul)(VSIP_D(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_INTEGER || VSIP_IMPL_REAL

void VSIP_D(vramp)(VSIP_D(scalar) first, VSIP_D(scalar) step, VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_FLOATING

void VSIP_D(vexp)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vrecip)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vsqrt)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vdiv)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);

/* The letters give the steps in order: add, multiply or subtract (sb). An s marks a scalar. */
void VSIP_D(vam)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*,
                 VSIP_D(vview) const*);
void VSIP_D(vma)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*,
                 VSIP_D(vview) const*);
void VSIP_D(vmsb)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*,
                  VSIP_D(vview) const*);
void VSIP_D(vsbm)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*,
                  VSIP_D(vview) const*);
void VSIP_D(vmsa)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(scalar), VSIP_D(vview) const*);
void VSIP_D(vsam)(VSIP_D(vview) const*, VSIP_D(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vsma)(VSIP_D(vview) const*, VSIP_D(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vsmsa)(VSIP_D(vview) const*, VSIP_D(scalar), VSIP_D(scalar), VSIP_D(vview) const*);

/* average = alpha x + (1 - alpha) average */
void VSIP_D(vexpoavg)(VSIP_R(scalar) alpha, VSIP_D(vview) const* x, VSIP_D(vview) const* average);
/* VSIP_ROW multiplies each row by the vector. */
void VSIP_D(vmmul)(VSIP_D(vview) const*, VSIP_D(mview) const*, vsip_major, VSIP_D(mview) const*);

VSIP_D(scalar) VSIP_D(vdot)(VSIP_D(vview) const*, VSIP_D(vview) const*);
VSIP_D(scalar) VSIP_D(vmeanval)(VSIP_D(vview) const*);
VSIP_R(scalar) VSIP_D(vmeansqval)(VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_REAL

void VSIP_D(mcopy_f)(vsip_mview_f const*, VSIP_D(mview) const*);
void VSIP_D(mcopy_d)(vsip_mview_d const*, VSIP_D(mview) const*);

void VSIP_D(vacos)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vasin)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vatan)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vcos)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vexp10)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vlog)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vlog10)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vrsqrt)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vsin)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vsq)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vtan)(VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vatan2)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vhypot)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(svdiv)(VSIP_D(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);

void VSIP_D(vleq)(VSIP_D(vview) const*, VSIP_D(vview) const*, vsip_vview_bl const*);
void VSIP_D(vlne)(VSIP_D(vview) const*, VSIP_D(vview) const*, vsip_vview_bl const*);
void VSIP_D(vllt)(VSIP_D(vview) const*, VSIP_D(vview) const*, vsip_vview_bl const*);
void VSIP_D(vlle)(VSIP_D(vview) const*, VSIP_D(vview) const*, vsip_vview_bl const*);
void VSIP_D(vlgt)(VSIP_D(vview) const*, VSIP_D(vview) const*, vsip_vview_bl const*);
void VSIP_D(vlge)(VSIP_D(vview) const*, VSIP_D(vview) const*, vsip_vview_bl const*);

VSIP_D(scalar) VSIP_D(vsumval)(VSIP_D(vview) const*);
VSIP_D(scalar) VSIP_D(vsumsqval)(VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_COMPLEX

void VSIP_D(vcopy_f)(vsip_cvview_f const*, VSIP_D(vview) const*);
void VSIP_D(vcopy_d)(vsip_cvview_d const*, VSIP_D(vview) const*);
void VSIP_D(mcopy_f)(vsip_cmview_f const*, VSIP_D(mview) const*);
void VSIP_D(mcopy_d)(vsip_cmview_d const*, VSIP_D(mview) const*);

void VSIP_R(vreal)(VSIP_D(vview) const*, VSIP_R(vview) const*);
void VSIP_R(vimag)(VSIP_D(vview) const*, VSIP_R(vview) const*);
void VSIP_R(vcmagsq)(VSIP_D(vview) const*, VSIP_R(vview) const*);
void VSIP_R(vpolar)(VSIP_D(vview) const*, VSIP_R(vview) const* radius, VSIP_R(vview) const* angle);
void VSIP_R(vcmplx)(VSIP_R(vview) const*, VSIP_R(vview) const*, VSIP_D(vview) const*);
void VSIP_R(vrect)(VSIP_R(vview) const* radius, VSIP_R(vview) const* angle, VSIP_D(vview) const*);
void VSIP_R(veuler)(VSIP_R(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vconj)(VSIP_D(vview) const*, VSIP_D(vview) const*);

void VSIP_R(rcvadd)(VSIP_R(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_R(rcvsub)(VSIP_R(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_R(rcvmul)(VSIP_R(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_R(crvsub)(VSIP_D(vview) const*, VSIP_R(vview) const*, VSIP_D(vview) const*);
void VSIP_R(rscvadd)(VSIP_R(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_R(rscvsub)(VSIP_R(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_R(rscvmul)(VSIP_R(scalar), VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_R(rvcmmul)(VSIP_R(vview) const*, VSIP_D(mview) const*, vsip_major, VSIP_D(mview) const*);

/* These conjugate the second operand. */
void VSIP_D(vjmul)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
VSIP_D(scalar) VSIP_D(vjdot)(VSIP_D(vview) const*, VSIP_D(vview) const*);

/* The frequency is in radians a sample. They return the phase of the sample after the last. */
VSIP_R(scalar) VSIP_R(vmodulate)(VSIP_R(vview) const*, VSIP_R(scalar) frequency,
                                 VSIP_R(scalar) phase, VSIP_D(vview) const*);
VSIP_R(scalar) VSIP_D(vmodulate)(VSIP_D(vview) const*, VSIP_R(scalar) frequency,
                                 VSIP_R(scalar) phase, VSIP_D(vview) const*);

#endif
