/* Products and solvers. See functions.h. */

#if VSIP_IMPL_COMPLEX

void VSIP_D(mherm)(VSIP_D(mview) const*, VSIP_D(mview) const*);
/* These take the conjugate transpose, or the conjugate, of the second operand. */
void VSIP_D(mprodh)(VSIP_D(mview) const*, VSIP_D(mview) const*, VSIP_D(mview) const*);
void VSIP_D(mprodj)(VSIP_D(mview) const*, VSIP_D(mview) const*, VSIP_D(mview) const*);

#endif
#if VSIP_IMPL_FLOATING

void VSIP_D(mtrans)(VSIP_D(mview) const*, VSIP_D(mview) const*);
void VSIP_D(mprod)(VSIP_D(mview) const*, VSIP_D(mview) const*, VSIP_D(mview) const*);
/* This transposes the second operand. */
void VSIP_D(mprodt)(VSIP_D(mview) const*, VSIP_D(mview) const*, VSIP_D(mview) const*);
void VSIP_D(mvprod)(VSIP_D(mview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vmprod)(VSIP_D(vview) const*, VSIP_D(mview) const*, VSIP_D(vview) const*);
/* This conjugates the second vector. */
void VSIP_D(vouter)(VSIP_D(scalar) alpha, VSIP_D(vview) const*, VSIP_D(vview) const*,
                    VSIP_D(mview) const*);
/* c = alpha op(a) op(b) + beta c */
void VSIP_D(gemp)(VSIP_D(scalar) alpha, VSIP_D(mview) const* a, vsip_mat_op, VSIP_D(mview) const* b,
                  vsip_mat_op, VSIP_D(scalar) beta, VSIP_D(mview) const* c);
/* c = alpha op(a) + beta c */
void VSIP_D(gems)(VSIP_D(scalar) alpha, VSIP_D(mview) const* a, vsip_mat_op, VSIP_D(scalar) beta,
                  VSIP_D(mview) const* c);

/* A solver returns 0 for success. It returns 1, and changes no view, if the matrix cannot be or has
 * not been decomposed. It never changes `a`. The result replaces `xb` from its first element on,
 * with its strides, even if the two differ in size. */

VSIP_D(lu)* VSIP_D(lud_create)(vsip_length);
int VSIP_D(lud)(VSIP_D(lu)*, VSIP_D(mview) const* a);
int VSIP_D(lusol)(VSIP_D(lu) const*, vsip_mat_op, VSIP_D(mview) const* xb);
void VSIP_D(lud_getattr)(VSIP_D(lu) const*, VSIP_D(lu_attr)*);
int VSIP_D(lud_destroy)(VSIP_D(lu)*);

VSIP_D(chol)* VSIP_D(chold_create)(vsip_mat_uplo, vsip_length);
int VSIP_D(chold)(VSIP_D(chol)*, VSIP_D(mview) const* a);
int VSIP_D(cholsol)(VSIP_D(chol) const*, VSIP_D(mview) const* xb);
void VSIP_D(chold_getattr)(VSIP_D(chol) const*, VSIP_D(chol_attr)*);
int VSIP_D(chold_destroy)(VSIP_D(chol)*);

VSIP_D(qr)* VSIP_D(qrd_create)(vsip_length rows, vsip_length columns, vsip_qrd_qopt);
int VSIP_D(qrd)(VSIP_D(qr)*, VSIP_D(mview) const* a);
int VSIP_D(qrsol)(VSIP_D(qr) const*, vsip_qrd_prob, VSIP_D(mview) const* xb);
int VSIP_D(qrdprodq)(VSIP_D(qr) const*, vsip_mat_op, vsip_mat_side, VSIP_D(mview) const* xb);
int VSIP_D(qrdsolr)(VSIP_D(qr) const*, vsip_mat_op, VSIP_D(scalar) alpha, VSIP_D(mview) const* xb);
void VSIP_D(qrd_getattr)(VSIP_D(qr) const*, VSIP_D(qr_attr)*);
int VSIP_D(qrd_destroy)(VSIP_D(qr)*);

/* These return -1 if memory runs out. */
int VSIP_D(covsol)(VSIP_D(mview) const* a, VSIP_D(mview) const* xb);
int VSIP_D(llsqsol)(VSIP_D(mview) const* a, VSIP_D(mview) const* xb);
int VSIP_D(toepsol)(VSIP_D(vview) const* first_row, VSIP_D(vview) const* b,
                    VSIP_D(vview) const* unused_workspace, VSIP_D(vview) const*);

#endif
