/* The LU, Cholesky and Toeplitz solvers. Each right-hand side is made from its solution. */

#if VSIP_IMPL_FLOATING

#define COMPUTED VSIP_D(test_computed)

/* The solvers run on the host, so their operands come from work that may still be on the device. */
static MATRIX* COMPUTED(Table t, vsip_index seed)
{
  MATRIX* const m = BLANK_MATRIX(t.rows, t.columns, seed);
  VSIP_D(mtrans)(MATRIX_OF(transpose(t), seed), m);
  return m;
}

/* It is far from singular. Its values have few bits, so that their products are exact in float. */
static Table VSIP_D(full_rank)(vsip_length rows, vsip_length columns, vsip_index seed)
{
  Table a = NOISE_TABLE(rows, columns, seed);
  for (vsip_index j = 0; j != columns; ++j)
    a.at[(j + 1) % columns][j] += 10;
  /* Elimination has to pivot. */
  if (columns != 1)
    a.at[0][0] = 0;
  return a;
}

/* The last column is a sum of the first two. */
static Table VSIP_D(low_rank)(vsip_length rows, vsip_length columns)
{
  Table a = VSIP_D(full_rank)(rows, columns, 1);
  for (vsip_index i = 0; i != rows; ++i)
    a.at[i][columns - 1] = a.at[i][0] + a.at[i][1];
  return a;
}

static void VSIP_D(check_lu)(vsip_length size)
{
  VSIP_D(lu)* const lu = VSIP_D(lud_create)(size);
  UNSET(VSIP_D(lu_attr), attributes);
  VSIP_D(lud_getattr)(lu, &attributes);
  CHECK(attributes.n == size);
  /* The object is used twice, with another number of right-hand sides. */
  for (vsip_index seed = 1; seed != 3; ++seed)
  {
    Table const a = VSIP_D(full_rank)(size, size, seed);
    Table const x = NOISE_TABLE(size, 5 - 2 * seed, 3);
    CHECK(VSIP_D(lud)(lu, COMPUTED(a, 1)) == 0);
    for (vsip_index k = 0; k != COUNT(operations); ++k)
    {
      CASE("size %zu, operation %d", size, operations[k]);
      MATRIX* const xb = COMPUTED(product(applied(operations[k], a), x), 2);
      CHECK(VSIP_D(lusol)(lu, operations[k], xb) == 0);
      CHECK(HOLDS(xb, x));
    }
  }
  CHECK(VSIP_D(lud_destroy)(lu) == 0);
}

static void VSIP_D(check_lu_failures)(void)
{
  VSIP_D(lu)* const lu = VSIP_D(lud_create)(4);
  MATRIX* const xb = MATRIX_OF(NOISE_TABLE(4, 2, 2), 2);
  CHECK(VSIP_D(lusol)(lu, VSIP_MAT_NTRANS, xb) != 0);
  CHECK(VSIP_D(lud)(lu, MATRIX_OF(identity(4), 1)) == 0);
  /* A failure ends the decomposition before it, and does not spoil the next. */
  CHECK(VSIP_D(lud)(lu, MATRIX_OF(VSIP_D(low_rank)(4, 4), 1)) > 0);
  CHECK(VSIP_D(lusol)(lu, VSIP_MAT_NTRANS, xb) != 0);
  CHECK(VSIP_D(lud)(lu, MATRIX_OF(scaled(NAN, identity(4)), 1)) != 0);
  CHECK(VSIP_D(lud)(lu, MATRIX_OF(identity(4), 1)) == 0);
  CHECK(VSIP_D(lusol)(lu, VSIP_MAT_NTRANS, xb) == 0);
  CHECK(VSIP_D(lud_destroy)(lu) == 0);
  CHECK(VSIP_D(lud_create)(0) == NULL && VSIP_D(lud_destroy)(NULL) == 0);
}

static void VSIP_D(check_cholesky)(vsip_length size, vsip_mat_uplo uplo)
{
  CASE("size %zu, half %d", size, uplo);
  VSIP_D(chol)* const chol = VSIP_D(chold_create)(uplo, size);
  UNSET(VSIP_D(chol_attr), attributes);
  VSIP_D(chold_getattr)(chol, &attributes);
  CHECK(attributes.n == size && attributes.uplo == uplo);

  Table const a = gram(VSIP_D(full_rank)(size + 1, size, 1));
  Table const x = NOISE_TABLE(size, 3, 2);
  MATRIX* const xb = COMPUTED(product(a, x), 2);
  CHECK(VSIP_D(cholsol)(chol, MATRIX_OF(x, 2)) != 0);

  /* The other half is neither read nor written. */
  Table half = a;
  FOR_CELLS(half) { half.at[i][j] = (uplo == VSIP_TR_LOW ? i < j : i > j) ? -1000 : a.at[i][j]; }
  MATRIX* const m = COMPUTED(half, 1);
  CHECK(VSIP_D(chold)(chol, m) == 0);
  CHECK(VSIP_D(cholsol)(chol, xb) == 0);
  CHECK(HOLDS(xb, x));
  CHECK(HOLDS(m, half));

  /* Only the last pivot is negative. */
  half.at[size - 1][size - 1] = -1;
  CHECK(VSIP_D(chold)(chol, MATRIX_OF(half, 1)) != 0);
  CHECK(VSIP_D(cholsol)(chol, xb) != 0);
  CHECK(VSIP_D(chold_destroy)(chol) == 0);
}

static void VSIP_D(check_toeplitz)(vsip_length size)
{
  CASE("size %zu", size);
  VECTOR* const first_row = NOISE(size, 1);
  VSIP_D(vput)(first_row, 0, SCALAR_OF(20));
  Table t = zeros(size, size);
  FOR_CELLS(t) { t.at[i][j] = j >= i ? AT(first_row, j - i) : conj(AT(first_row, i - j)); }
  VECTOR* const b = NOISE(size, 2);
  VECTOR* const workspace = BLANK(size, 3);
  VECTOR* const x = BLANK(size, 0);
  CHECK(VSIP_D(toepsol)(first_row, b, workspace, x) == 0);
  CHECK(NEAR_TABLE(product(t, VSIP_D(test_column)(x)), VSIP_D(test_column)(b)));

  /* Neither matrix is singular, but neither is positive definite. */
  VSIP_D(vput)(first_row, size - 1, SCALAR_OF(-50));
  CHECK(VSIP_D(toepsol)(first_row, b, workspace, x) > 0);
  VSIP_D(vput)(first_row, 0, SCALAR_OF(-100));
  CHECK(VSIP_D(toepsol)(first_row, b, workspace, x) > 0);
}

static void VSIP_D(check_square_solvers)(void)
{
  for (vsip_length size = 1; size <= 7; size += 6)
  {
    VSIP_D(check_lu)(size);
    VSIP_D(check_cholesky)(size, VSIP_TR_LOW);
    VSIP_D(check_cholesky)(size, VSIP_TR_UPP);
    VSIP_D(check_toeplitz)(size);
  }
  VSIP_D(check_lu_failures)();
  CHECK(VSIP_D(chold_create)(VSIP_TR_LOW, 0) == NULL);
  CHECK(VSIP_D(chold_create)(BAD(vsip_mat_uplo), 4) == NULL);
  CHECK(VSIP_D(chold_destroy)(NULL) == 0);
}

#endif
