/* Matrix products, sums and transposes. */

#if VSIP_IMPL_FLOATING

/* The function gets op(b), and has to undo it. */
static void VSIP_D(check_product)(void (*function)(MATRIX const*, MATRIX const*, MATRIX const*),
                                  vsip_mat_op op, Table a, Table b)
{
  MATRIX* const r = BLANK_MATRIX(a.rows, b.columns, 0);
  function(MATRIX_OF(a, 1), MATRIX_OF(applied(op, b), 2), r);
  CHECK(HOLDS(r, product(a, b)));
}

static void VSIP_D(check_transpose)(void (*function)(MATRIX const*, MATRIX const*), vsip_mat_op op,
                                    Table a)
{
  MATRIX* const r = BLANK_MATRIX(a.columns, a.rows, 0);
  function(MATRIX_OF(a, 1), r);
  CHECK(HOLDS(r, applied(op, a)));

  Table const square = NOISE_TABLE(a.rows, a.rows, 3);
  MATRIX* const m = MATRIX_OF(square, 1);
  function(m, m);
  CHECK(HOLDS(m, applied(op, square)));
}

static void VSIP_D(check_vector_products)(Table a)
{
  MATRIX* const m = MATRIX_OF(a, 1);
  VECTOR* const left = NOISE(a.rows, 2);
  VECTOR* const right = NOISE(a.columns, 3);
  Table const x = VSIP_D(test_column)(left);
  Table const y = VSIP_D(test_column)(right);
  VECTOR* const column = BLANK(a.rows, 0);
  VECTOR* const row = BLANK(a.columns, 0);
  VSIP_D(mvprod)(m, right, column);
  CHECK(NEAR_TABLE(VSIP_D(test_column)(column), product(a, y)));
  VSIP_D(vmprod)(left, m, row);
  CHECK(NEAR_TABLE(VSIP_D(test_column)(row), product(transpose(a), x)));
  VSIP_D(vouter)(SCALAR_OF(3 - 2 * I), left, right, m);
  CHECK(HOLDS(m, scaled(STORED(3 - 2 * I), product(x, adjoint(y)))));
}

static void VSIP_D(check_general)(Table a, vsip_mat_op op_a, Table b, vsip_mat_op op_b, Value beta)
{
  CASE("%zu x %zu x %zu, operations %d and %d", a.rows, a.columns, b.columns, op_a, op_b);
  Value const alpha = STORED(1.5 - 2 * I);
  Table const c = NOISE_TABLE(a.rows, b.columns, 3);
  Table const d = NOISE_TABLE(a.rows, a.columns, 4);
  /* With a beta of zero, the output is not read. */
  MATRIX* const r = MATRIX_OF(scaled(beta == 0 ? NAN : 1, c), 0);
  MATRIX* const s = MATRIX_OF(scaled(beta == 0 ? NAN : 1, d), 0);
  MATRIX* const left = MATRIX_OF(applied(op_a, a), 1);
  MATRIX* const right = MATRIX_OF(applied(op_b, b), 2);
  VSIP_D(gemp)(SCALAR_OF(alpha), left, op_a, right, op_b, SCALAR_OF(beta), r);
  CHECK(HOLDS(r, combination(alpha, product(a, b), beta, c)));
  VSIP_D(gems)(SCALAR_OF(alpha), left, op_a, SCALAR_OF(beta), s);
  CHECK(HOLDS(s, combination(alpha, a, beta, d)));
}

static void VSIP_D(check_products_of)(vsip_length rows, vsip_length terms, vsip_length columns)
{
  CASE("%zu x %zu x %zu", rows, terms, columns);
  Table const a = NOISE_TABLE(rows, terms, 1);
  Table const b = NOISE_TABLE(terms, columns, 2);
  VSIP_D(check_product)(VSIP_D(mprod), VSIP_MAT_NTRANS, a, b);
  VSIP_D(check_product)(VSIP_D(mprodt), VSIP_MAT_TRANS, a, b);
  VSIP_D(check_transpose)(VSIP_D(mtrans), VSIP_MAT_TRANS, a);
#if VSIP_IMPL_COMPLEX
  VSIP_D(check_product)(VSIP_D(mprodh), VSIP_MAT_HERM, a, b);
  VSIP_D(check_product)(VSIP_D(mprodj), VSIP_MAT_CONJ, a, b);
  VSIP_D(check_transpose)(VSIP_D(mherm), VSIP_MAT_HERM, a);
#endif
  VSIP_D(check_vector_products)(a);

  for (vsip_index i = 0; i != COUNT(operations); ++i)
    for (vsip_index j = 0; j != COUNT(operations); ++j)
      if (is_thorough || i + j == 3)
        VSIP_D(check_general)(a, operations[i], b, operations[j], STORED(-0.75 + I));
  VSIP_D(check_general)(a, VSIP_MAT_NTRANS, b, VSIP_MAT_NTRANS, 0);
}

static void VSIP_D(check_products)(void)
{
  VSIP_D(check_products_of)(5, 11, 7);
  if (is_thorough)
  {
    VSIP_D(check_products_of)(9, 1, 2);
    VSIP_D(check_products_of)(1, 3, 1);
  }
}

#endif
