/* Small matrices of reference values, and plain loops over them. check.h includes this. */
#ifndef TABLE_H
#define TABLE_H

enum { table_limit = 12 };

typedef struct
{
  vsip_length rows, columns;
  Value at[table_limit][table_limit];
} Table;

#define FOR_CELLS(table)                                                                           \
  for (vsip_index i = 0; i != (table).rows; ++i)                                                   \
    for (vsip_index j = 0; j != (table).columns; ++j)

static inline Table zeros(vsip_length rows, vsip_length columns)
{
  if (rows > table_limit || columns > table_limit)
    abort();
  Table const t = {rows, columns, {{0}}};
  return t;
}

static inline Table identity(vsip_length size)
{
  Table t = zeros(size, size);
  for (vsip_index i = 0; i != size; ++i)
    t.at[i][i] = 1;
  return t;
}

/* The first rows and columns, with zeros for any that are new. */
static inline Table resized(Table a, vsip_length rows, vsip_length columns)
{
  Table t = zeros(rows, columns);
  FOR_CELLS(t) { t.at[i][j] = i < a.rows && j < a.columns ? a.at[i][j] : 0; }
  return t;
}

static vsip_mat_op const operations[] = {VSIP_MAT_NTRANS, VSIP_MAT_TRANS, VSIP_MAT_HERM,
                                         VSIP_MAT_CONJ};

/* Each operation is its own inverse. */
static inline Table applied(vsip_mat_op op, Table a)
{
  int const turns = op == VSIP_MAT_TRANS || op == VSIP_MAT_HERM;
  Table t = turns ? zeros(a.columns, a.rows) : a;
  FOR_CELLS(t)
  {
    Value const x = turns ? a.at[j][i] : a.at[i][j];
    t.at[i][j] = op == VSIP_MAT_HERM || op == VSIP_MAT_CONJ ? conj(x) : x;
  }
  return t;
}

static inline Table transpose(Table a) { return applied(VSIP_MAT_TRANS, a); }
static inline Table adjoint(Table a) { return applied(VSIP_MAT_HERM, a); }

static inline Table combination(Value alpha, Table a, Value beta, Table b)
{
  FOR_CELLS(a) { a.at[i][j] = alpha * a.at[i][j] + beta * b.at[i][j]; }
  return a;
}

static inline Table scaled(Value alpha, Table a) { return combination(alpha, a, 0, a); }

static inline Table product(Table a, Table b)
{
  Table t = zeros(a.rows, b.columns);
  FOR_CELLS(t)
  {
    for (vsip_index k = 0; k != a.columns; ++k)
      t.at[i][j] += a.at[i][k] * b.at[k][j];
  }
  return t;
}

static inline Table gram(Table a) { return product(adjoint(a), a); }

static inline double norm(Table a)
{
  double sum = 0;
  FOR_CELLS(a) { sum += creal(a.at[i][j] * conj(a.at[i][j])); }
  return sqrt(sum);
}

/* Of each row or column. */
static inline Table dft(Table a, int sign, vsip_major major)
{
  vsip_length const length = major == VSIP_ROW ? a.columns : a.rows;
  Table w = zeros(length, length);
  FOR_CELLS(w) { w.at[i][j] = cexp(sign * 2 * VSIP_PI * I * (double)(i * j) / (double)length); }
  return major == VSIP_ROW ? product(a, w) : product(w, a);
}

/* Taking the real parts drops the imaginary ones at zero frequency and at Nyquist. */
static inline Table real_inverse_dft(Table half, vsip_length length, vsip_major major)
{
  if (major == VSIP_ROW)
    return transpose(real_inverse_dft(transpose(half), length, VSIP_COL));
  Table t = zeros(length, half.columns);
  FOR_CELLS(t) { t.at[i][j] = i < half.rows ? half.at[i][j] : conj(half.at[length - i][j]); }
  t = dft(t, 1, VSIP_COL);
  FOR_CELLS(t) { t.at[i][j] = creal(t.at[i][j]); }
  return t;
}

#endif
