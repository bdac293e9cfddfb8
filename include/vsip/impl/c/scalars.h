/* Complex scalars. See functions.h. A name in capitals stores its result through a pointer. */

#if VSIP_IMPL_COMPLEX

VSIP_R(scalar) VSIP_R(real)(VSIP_D(scalar));
VSIP_R(scalar) VSIP_R(imag)(VSIP_D(scalar));
VSIP_R(scalar) VSIP_R(arg)(VSIP_D(scalar));
VSIP_R(scalar) VSIP_R(cmag)(VSIP_D(scalar));
VSIP_R(scalar) VSIP_R(cmagsq)(VSIP_D(scalar));
void VSIP_R(polar)(VSIP_D(scalar), VSIP_R(scalar)* radius, VSIP_R(scalar)* angle);

VSIP_D(scalar) VSIP_R(cmplx)(VSIP_R(scalar), VSIP_R(scalar));
void VSIP_R(CMPLX)(VSIP_R(scalar), VSIP_R(scalar), VSIP_D(scalar)*);
VSIP_D(scalar) VSIP_R(rect)(VSIP_R(scalar) radius, VSIP_R(scalar) angle);
void VSIP_R(RECT)(VSIP_R(scalar) radius, VSIP_R(scalar) angle, VSIP_D(scalar)*);

VSIP_D(scalar) VSIP_R(conj)(VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(cexp)(VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(cneg)(VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(crecip)(VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(csqrt)(VSIP_D(scalar));
void VSIP_R(CONJ)(VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CEXP)(VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CNEG)(VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CRECIP)(VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CSQRT)(VSIP_D(scalar), VSIP_D(scalar)*);

/* cjmul conjugates the second operand. */
VSIP_D(scalar) VSIP_R(cadd)(VSIP_D(scalar), VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(csub)(VSIP_D(scalar), VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(cmul)(VSIP_D(scalar), VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(cjmul)(VSIP_D(scalar), VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(cdiv)(VSIP_D(scalar), VSIP_D(scalar));
void VSIP_R(CADD)(VSIP_D(scalar), VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CSUB)(VSIP_D(scalar), VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CMUL)(VSIP_D(scalar), VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CJMUL)(VSIP_D(scalar), VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(CDIV)(VSIP_D(scalar), VSIP_D(scalar), VSIP_D(scalar)*);

VSIP_D(scalar) VSIP_R(rcadd)(VSIP_R(scalar), VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(rcsub)(VSIP_R(scalar), VSIP_D(scalar));
VSIP_D(scalar) VSIP_R(rcmul)(VSIP_R(scalar), VSIP_D(scalar));
void VSIP_R(RCADD)(VSIP_R(scalar), VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(RCSUB)(VSIP_R(scalar), VSIP_D(scalar), VSIP_D(scalar)*);
void VSIP_R(RCMUL)(VSIP_R(scalar), VSIP_D(scalar), VSIP_D(scalar)*);

VSIP_D(scalar) VSIP_R(crsub)(VSIP_D(scalar), VSIP_R(scalar));
VSIP_D(scalar) VSIP_R(crdiv)(VSIP_D(scalar), VSIP_R(scalar));
void VSIP_R(CRSUB)(VSIP_D(scalar), VSIP_R(scalar), VSIP_D(scalar)*);
void VSIP_R(CRDIV)(VSIP_D(scalar), VSIP_R(scalar), VSIP_D(scalar)*);

#endif
