// The solvers for one value type.

#if VSIP_IMPL_FLOATING

#define DECOMPOSITION(name, Object, tag, Worker)                                                   \
  struct VSIP_D(tag)                                                                               \
    : Handle<Kind::decomposition,                                                                  \
             Decomposition<Worker<Wide<Value_of<SCALAR>>>, VSIP_D(Object##_attr)>>                 \
  {};                                                                                              \
  int VSIP_D(name)(VSIP_D(Object)* object, MATRIX a) { OR_ABORT(decompose(object, a)); }           \
  ATTRIBUTES_AND_END(name, Object)

DECOMPOSITION(lud, lu, luobject, Lu)
DECOMPOSITION(chold, chol, choldobject, Cholesky)
DECOMPOSITION(qrd, qr, qrobject, Qr)

#undef DECOMPOSITION

VSIP_D(lu)* VSIP_D(lud_create)(vsip_length n) { OR_NULL(create_decomposition<VSIP_D(lu)>({n}, n)); }

int VSIP_D(lusol)(VSIP_D(lu) const* lu, vsip_mat_op op, MATRIX xb)
{
  OR_ABORT(overwrite(xb, state_of(lu).worker.solve(meaning(op), on_host(xb))));
}

VSIP_D(chol)* VSIP_D(chold_create)(vsip_mat_uplo uplo, vsip_length n)
{
  OR_NULL(create_decomposition<VSIP_D(chol)>({uplo, n}, meaning(uplo), n));
}

int VSIP_D(cholsol)(VSIP_D(chol) const* cholesky, MATRIX xb)
{
  OR_ABORT(overwrite(xb, state_of(cholesky).worker.solve(on_host(xb))));
}

VSIP_D(qr)* VSIP_D(qrd_create)(vsip_length rows, vsip_length columns, vsip_qrd_qopt q)
{
  OR_NULL(create_decomposition<VSIP_D(qr)>({rows, columns, q}, "qrd", Sizes<2>{rows, columns},
                                           meaning(q)));
}

int VSIP_D(qrsol)(VSIP_D(qr) const* qr, vsip_qrd_prob problem, MATRIX xb)
{
  OR_ABORT(solve_by_qr(state_of(qr).worker, problem, xb));
}

int VSIP_D(qrdprodq)(VSIP_D(qr) const* qr, vsip_mat_op op, vsip_mat_side side, MATRIX xb)
{
  OR_ABORT(multiply_by_q(state_of(qr), op, side, xb));
}

int VSIP_D(qrdsolr)(VSIP_D(qr) const* qr, vsip_mat_op op, SCALAR alpha, MATRIX xb)
{
  OR_ABORT(overwrite(xb, state_of(qr).worker.solve_r(meaning(op), on_host(xb), in(alpha))));
}

int VSIP_D(covsol)(MATRIX a, MATRIX xb) { OR_ABORT(solve_at_once(a, VSIP_COV, xb)); }
int VSIP_D(llsqsol)(MATRIX a, MATRIX xb) { OR_ABORT(solve_at_once(a, VSIP_LLS, xb)); }

int VSIP_D(toepsol)(VECTOR first_row, VECTOR b, VECTOR, VECTOR x)
{
  OR_ABORT(solve_toeplitz_system(first_row, b, x));
}

#endif
