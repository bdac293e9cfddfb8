// The transposes and matrix products for one value type.

#if VSIP_IMPL_COMPLEX

OF_ONE(VSIP_D(mherm), herm, MATRIX, MATRIX)
OF_TWO(VSIP_D(mprodh), prodh, MATRIX, MATRIX, MATRIX)
OF_TWO(VSIP_D(mprodj), prodj, MATRIX, MATRIX, MATRIX)

#endif
#if VSIP_IMPL_FLOATING

OF_ONE(VSIP_D(mtrans), trans, MATRIX, MATRIX)
OF_TWO(VSIP_D(mprod), prod, MATRIX, MATRIX, MATRIX)
OF_TWO(VSIP_D(mprodt), prodt, MATRIX, MATRIX, MATRIX)
OF_TWO(VSIP_D(mvprod), prod, MATRIX, VECTOR, VECTOR)
OF_TWO(VSIP_D(vmprod), prod, VECTOR, MATRIX, VECTOR)

void VSIP_D(vouter)(SCALAR alpha, VECTOR a, VECTOR b, MATRIX r)
{
  OR_ABORT(store(outer(in(alpha), in(a), in(b)), r));
}

void VSIP_D(gemp)(SCALAR alpha, MATRIX a, vsip_mat_op op_a, MATRIX b, vsip_mat_op op_b, SCALAR beta,
                  MATRIX c)
{
  OR_ABORT(general_product(in(alpha), a, op_a, b, op_b, in(beta), c));
}

void VSIP_D(gems)(SCALAR alpha, MATRIX a, vsip_mat_op op, SCALAR beta, MATRIX c)
{
  OR_ABORT(general_sum(in(alpha), a, op, in(beta), c));
}

#endif
