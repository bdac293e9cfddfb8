/* The QR decomposition, and the covariance and least-squares solvers. */

#if VSIP_IMPL_FLOATING

/* op(Q) c or c op(Q), which has the given size. The view has the size of c, and the result spreads
 * from its first element by its strides, so the view is a corner of a larger matrix. */
static Table VSIP_D(times_q)(VSIP_D(qr) const* qr, vsip_mat_op op, vsip_mat_side side, Table c,
                             vsip_length rows, vsip_length columns)
{
  Table const room = resized(c, 1 + (rows > c.rows ? rows : c.rows),
                             1 + (columns > c.columns ? columns : c.columns));
  MATRIX* const whole = COMPUTED(room, 2);
  MATRIX* const corner = KEEP_MATRIX(VSIP_D(msubview)(whole, 0, 0, c.rows, c.columns));
  CHECK(VSIP_D(qrdprodq)(qr, op, side, corner) == 0);
  CHECK(VSIP_D(mgetcollength)(corner) == c.rows && VSIP_D(mgetrowlength)(corner) == c.columns);
  Table const t = TABLE_OF(whole);
  CHECK_EACH(t.rows, t.at[i][t.columns - 1] == 0);
  CHECK_EACH(t.columns, t.at[t.rows - 1][i] == 0);
  return resized(t, rows, columns);
}

/* The factors are not unique. So this finds Q, checks what defines it, and holds the rest to it. */
static void VSIP_D(check_factors)(VSIP_D(qr) const* qr, Table a, vsip_length width)
{
  Table const q =
      VSIP_D(times_q)(qr, VSIP_MAT_NTRANS, VSIP_MAT_LSIDE, identity(width), a.rows, width);
  CHECK(NEAR_TABLE(gram(q), identity(width)));
  Table r = product(adjoint(q), a);
  FOR_CELLS(r) { r.at[i][j] *= i <= j; }
  CHECK(NEAR_TABLE(product(q, r), a));
  r = resized(r, a.columns, a.columns);

  for (vsip_index k = 0; k != COUNT(operations); ++k)
  {
    vsip_mat_op const op = operations[k];
    CASE("%zu x %zu, Q has %zu columns, operation %d", a.rows, a.columns, width, op);
    Table const factor = applied(op, q);
    Table const right = NOISE_TABLE(factor.columns, 3, 2);
    Table const left = NOISE_TABLE(2, factor.rows, 3);
    CHECK(NEAR_TABLE(VSIP_D(times_q)(qr, op, VSIP_MAT_LSIDE, right, factor.rows, 3),
                     product(factor, right)));
    CHECK(NEAR_TABLE(VSIP_D(times_q)(qr, op, VSIP_MAT_RSIDE, left, 2, factor.columns),
                     product(left, factor)));

    Table const b = NOISE_TABLE(a.columns, 3, 4);
    MATRIX* const xb = COMPUTED(b, 2);
    CHECK(VSIP_D(qrdsolr)(qr, op, SCALAR_OF(1.5 - 2 * I), xb) == 0);
    CHECK(NEAR_TABLE(product(applied(op, r), TABLE_OF(xb)), scaled(STORED(1.5 - 2 * I), b)));
  }
}

/* The solution is in the first rows, and its residual is orthogonal to the columns of a. */
static int VSIP_D(is_least_squares)(Table a, Table b, MATRIX const* xb)
{
  Table const x = resized(TABLE_OF(xb), a.columns, b.columns);
  return VSIP_D(mgetcollength)(xb) == a.rows &&
         NEAR_TABLE(product(gram(a), x), product(adjoint(a), b));
}

static void VSIP_D(check_qr)(Table a, vsip_qrd_qopt option)
{
  CASE("%zu x %zu, option %d", a.rows, a.columns, option);
  VSIP_D(qr)* const qr = VSIP_D(qrd_create)(a.rows, a.columns, option);
  UNSET(VSIP_D(qr_attr), attributes);
  VSIP_D(qrd_getattr)(qr, &attributes);
  CHECK(attributes.m == a.rows && attributes.n == a.columns && attributes.Qopt == option);
  CHECK(VSIP_D(qrd)(qr, COMPUTED(a, 1)) == 0);

  Table const x = NOISE_TABLE(a.columns, 3, 2);
  MATRIX* const covariance = COMPUTED(product(gram(a), x), 2);
  CHECK(VSIP_D(qrsol)(qr, VSIP_COV, covariance) == 0);
  CHECK(HOLDS(covariance, x));

  /* R^H R is A^H A, which holds R to account when there is no Q. */
  MATRIX* const in_steps = COMPUTED(product(gram(a), x), 2);
  CHECK(VSIP_D(qrdsolr)(qr, VSIP_MAT_HERM, SCALAR_OF(2), in_steps) == 0);
  CHECK(VSIP_D(qrdsolr)(qr, VSIP_MAT_NTRANS, SCALAR_OF(1), in_steps) == 0);
  CHECK(HOLDS(in_steps, scaled(2, x)));

  Table const b = NOISE_TABLE(a.rows, 2, 3);
  MATRIX* const fit = COMPUTED(b, 3);
  CHECK(VSIP_D(qrsol)(qr, VSIP_LLS, fit) == 0);
  CHECK(VSIP_D(is_least_squares)(a, b, fit));

  if (option != VSIP_QRD_NOSAVEQ)
    VSIP_D(check_factors)(qr, a, option == VSIP_QRD_SAVEQ ? a.rows : a.columns);
  CHECK(VSIP_D(qrd_destroy)(qr) == 0);
}

static void VSIP_D(check_tall_solvers_of)(vsip_length rows, vsip_length columns)
{
  Table const a = VSIP_D(full_rank)(rows, columns, 1);
  VSIP_D(check_qr)(a, VSIP_QRD_NOSAVEQ);
  VSIP_D(check_qr)(a, VSIP_QRD_SAVEQ);
  VSIP_D(check_qr)(a, VSIP_QRD_SAVEQ1);

  CASE("%zu x %zu", rows, columns);
  Table const x = NOISE_TABLE(columns, 3, 2);
  MATRIX* const covariance = COMPUTED(product(gram(a), x), 2);
  CHECK(VSIP_D(covsol)(COMPUTED(a, 1), covariance) == 0);
  CHECK(HOLDS(covariance, x));
  Table const b = NOISE_TABLE(rows, 2, 3);
  MATRIX* const fit = COMPUTED(b, 3);
  CHECK(VSIP_D(llsqsol)(COMPUTED(a, 1), fit) == 0);
  CHECK(VSIP_D(is_least_squares)(a, b, fit));
}

static void VSIP_D(check_qr_failures)(void)
{
  MATRIX* const a = MATRIX_OF(VSIP_D(low_rank)(6, 4), 1);
  MATRIX* const four = MATRIX_OF(NOISE_TABLE(4, 2, 2), 2);
  MATRIX* const six = MATRIX_OF(NOISE_TABLE(6, 2, 3), 3);
  CHECK(VSIP_D(covsol)(a, four) > 0);
  CHECK(VSIP_D(llsqsol)(a, six) > 0);

  VSIP_D(qr)* const qr = VSIP_D(qrd_create)(6, 4, VSIP_QRD_SAVEQ);
  for (int turn = 0; turn != 2; ++turn)
  {
    CASE("%s", turn == 0 ? "before a decomposition" : "after a failure");
    CHECK(VSIP_D(qrsol)(qr, VSIP_COV, four) != 0);
    CHECK(VSIP_D(qrsol)(qr, VSIP_LLS, six) != 0);
    CHECK(VSIP_D(qrdsolr)(qr, VSIP_MAT_NTRANS, SCALAR_OF(1), four) != 0);
    CHECK(VSIP_D(qrdprodq)(qr, VSIP_MAT_NTRANS, VSIP_MAT_LSIDE, six) != 0);
    CHECK(VSIP_D(qrd)(qr, MATRIX_OF(VSIP_D(full_rank)(6, 4, 1), 1)) == 0);
    CHECK(VSIP_D(qrd)(qr, a) > 0);
  }
  /* A failure changes no view. */
  CHECK(HOLDS(four, NOISE_TABLE(4, 2, 2)) && HOLDS(six, NOISE_TABLE(6, 2, 3)));
  CHECK(HOLDS(a, VSIP_D(low_rank)(6, 4)));
  CHECK(VSIP_D(qrd_destroy)(qr) == 0 && VSIP_D(qrd_destroy)(NULL) == 0);
  CHECK(VSIP_D(qrd_create)(3, 4, VSIP_QRD_SAVEQ) == NULL);
  CHECK(VSIP_D(qrd_create)(3, 0, VSIP_QRD_SAVEQ) == NULL);
  CHECK(VSIP_D(qrd_create)(4, 3, BAD(vsip_qrd_qopt)) == NULL);
}

static void VSIP_D(check_tall_solvers)(void)
{
  VSIP_D(check_tall_solvers_of)(9, 5);
  if (is_thorough)
  {
    VSIP_D(check_tall_solvers_of)(4, 4);
    VSIP_D(check_tall_solvers_of)(3, 1);
  }
  VSIP_D(check_qr_failures)();
}

#endif
