// What the factorisations share: products, triangular solves, and the order of blocked work.
#pragma once

#include "cpu/ranges.hpp"
#include "operations/linalg/solvers/checks.hpp"
#include "operations/linalg/solvers/lapack.hpp"

#include <vsip/impl/solvers/solution.hpp>

namespace vsip::impl::solvers
{

using cpu::Range;

/// In real ones, for the product of an m x k and a k x n matrix.
template <typename W>
double multiply_adds(std::int64_t m, std::int64_t k, std::int64_t n)
{
  return double(m) * double(k) * double(n) * (Complex<W> ? 4 : 1);
}

/// c = alpha op(a) op(b) + beta c, where each op is 'N' or 'C'.
template <typename W>
void multiply_into(Submatrix<W> const& c, double alpha, char a_op, Submatrix<W> const& a, char b_op,
                   Submatrix<W> const& b, double beta)
{
  lapack<W>(Routine::gemm, a_op, b_op, c.rows, c.columns, a_op == 'N' ? a.columns : a.rows,
            W(alpha), a, b, W(beta), c);
}

/// Replaces x by the solution for a triangle of `t`. The letters are those of trsm.
template <typename W>
void solve_triangle(char half, bool adjoint, char diagonal, Submatrix<W> const& t,
                    Submatrix<W> const& x)
{
  auto const op = operation<W>(adjoint);
  if (x.columns == 1)
    lapack<W>(Routine::trsv, half, op, diagonal, x.rows, t, x.data, 1);
  else
    lapack<W>(Routine::trsm, 'L', half, op, diagonal, x.rows, x.columns, W(1), t, x);
}

/// Calls `work(first, width)` for tiles of the columns of x, each of whose values takes `terms`.
template <typename W>
void for_each_tile(Submatrix<W> const& x, std::int64_t terms, auto const& work)
{
  constexpr std::int64_t tile = 128;
  Lapack_session const session;
  if (x.columns > tile)
    share_pieces((x.columns + tile - 1) / tile, multiply_adds<W>(x.rows, terms, x.columns),
                 [&](std::int64_t n) { work(n * tile, std::min(tile, x.columns - n * tile)); });
  else if (x.columns != 0)
    work(0, x.columns);
}

/// op(a) b.
template <typename W>
Mat<W> product_of(bool adjoint, Submatrix<W> const& a, Submatrix<W> const& b)
{
  Mat<W> c(adjoint ? a.columns : a.rows, b.columns);
  for_each_tile(c, b.rows, [&](std::int64_t j, std::int64_t width) {
    multiply_into(c.some_columns(j, width), 1, operation<W>(adjoint), a, 'N',
                  b.some_columns(j, width), 0);
  });
  return c;
}

/// Goes through `a` a panel of columns at a time. `factor(panel)` decomposes one, and
/// `update(panel, columns)` applies it to later ones. The next panel is updated first, and is
/// decomposed while other threads update the rest. It stops if `factor` returns false.
template <typename W>
bool factor_by_panels(Submatrix<W> const& a, std::int64_t width, auto const& factor,
                      auto const& update)
{
  auto const n = a.columns;
  auto const tile = std::max<std::int64_t>(width, n > 512 ? 128 : 64);
  Range panel{0, std::min(width, n)};
  bool is_sound = factor(panel);
  while (is_sound && panel.end != n)
  {
    Range const next{panel.end, std::min(panel.end + width, n)};
    auto const work = multiply_adds<W>(a.rows - panel.first, width, n - panel.end);
    share_pieces(1 + (n - next.end + tile - 1) / tile, work, [&](std::int64_t piece) {
      auto const end = next.end + piece * tile;
      update(panel, piece == 0 ? next : Range{end - tile, std::min(end, n)});
      if (piece == 0)
        is_sound = factor(next);
    });
    panel = next;
  }
  return is_sound;
}

/// op(F) M or M op(F), from the only two forms that a factorisation has to offer:
/// `multiply(false, x)` replaces x by F x, and `multiply(true, x)` by herm(F) x.
template <typename W>
Host_matrix<W> product(mat_op_type op, product_side_type side, Host_matrix<W> const& m,
                       auto const& multiply)
{
  // M op(F) is trans(trans(op(F)) trans(M)), and conj(F) M is conj(F conj(M)).
  bool const from_right = side == mat_rside;
  bool const adjoint = transposes(op) != from_right;
  bool const conjugated = (op == mat_herm || op == mat_conj) != adjoint;

  auto x = to_mat(from_right ? transpose_of(m) : m);
  if (conjugated)
    conjugate_all(x);
  multiply(adjoint, x);
  if (conjugated)
    conjugate_all(x);
  return from_right ? transpose_of(x.shared()) : x.shared();
}

} // namespace vsip::impl::solvers
