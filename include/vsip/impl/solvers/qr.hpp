// [math.solvers.qr], [math.solvers.covsol] and [math.solvers.llsqsol].
#pragma once

#include <vsip/impl/solvers/solution.hpp>

namespace vsip
{
namespace impl
{

/// The compiled part of qrd, covsol and llsqsol. `call` names the one in use, for errors.
template <typename W>
class Qr
{
public:
  Qr(char const* call, Sizes<2> const& sizes, storage_type);

  Sizes<2> const& sizes() const { return sizes_; }
  storage_type storage() const { return storage_; }
  bool decompose(Host_matrix<W> const& a, double precision);

  Solution<2, W> multiply_by_q(mat_op_type, product_side_type, Host_matrix<W> const& m) const;
  Solution<2, W> solve_r(mat_op_type, Host_matrix<W> const& b, W alpha) const;
  Solution<2, W> solve_covariance(char const* call, Host_matrix<W> const& b) const;
  Solution<2, W> solve_least_squares(char const* call, Host_matrix<W> const& b) const;

private:
  struct Factors;

  /// Checks that `b` has that many rows and that R is regular, then gives `solver()`.
  Solution<2, W> solve(char const* call, Host_matrix<W> const& b, length_type rows,
                       auto const& solver) const;

  Sizes<2> sizes_;
  storage_type storage_;
  /// Never modified, so copies share them.
  std::shared_ptr<Factors const> factors_;
};

template <typename T, typename Block>
Qr<Wide<T>> qr_of(char const* call, const_Matrix<T, Block> const& a)
{
  static_assert(Floating<T>, "covsol and llsqsol take float or double values, real or complex");
  Qr<Wide<T>> qr(call, a.impl_sizes(), qrd_nosaveq);
  qr.decompose(host_matrix(a), precision_of<T>);
  return qr;
}

} // namespace impl

/// A = Q R, for an A with at least as many rows as columns.
template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type = by_value>
class qrd
{
  static_assert(impl::Floating<T>, "qrd takes float or double values, real or complex");

public:
  qrd(length_type rows, length_type columns, storage_type storage)
    : qr_("qrd", {rows, columns}, storage)
  {}

  length_type rows() const { return qr_.sizes()[0]; }
  length_type columns() const { return qr_.sizes()[1]; }
  storage_type qstorage() const { return qr_.storage(); }

  /// False if the columns of `a` are dependent or not finite.
  template <typename Block>
  bool decompose(const_Matrix<T, Block> const& a)
  {
    return qr_.decompose(impl::host_matrix(a), impl::precision_of<T>);
  }

  /// op(Q) M or M op(Q).
  template <mat_op_type Op, product_side_type Side, typename Block>
  Matrix<T> prodq(const_Matrix<T, Block> const& m) const
  {
    return qr_.multiply_by_q(Op, Side, impl::host_matrix(m)).template as_view<T>();
  }

  template <mat_op_type Op, product_side_type Side, typename Block0, typename Block1>
  bool prodq(const_Matrix<T, Block0> const& m, Matrix<T, Block1> product) const
  {
    return qr_.multiply_by_q(Op, Side, impl::host_matrix(m)).store_in(product);
  }

  /// Solves op(R) X = alpha B.
  template <mat_op_type Op, typename Block>
  Matrix<T> rsol(const_Matrix<T, Block> const& b, T alpha) const
  {
    return qr_.solve_r(Op, impl::host_matrix(b), alpha).template as_view<T>();
  }

  template <mat_op_type Op, typename Block0, typename Block1>
  bool rsol(const_Matrix<T, Block0> const& b, T alpha, Matrix<T, Block1> x) const
  {
    return qr_.solve_r(Op, impl::host_matrix(b), alpha).store_in(x);
  }

  /// Solves herm(A) A X = B.
  template <typename Block>
  Matrix<T> covsol(const_Matrix<T, Block> const& b) const
  {
    return qr_.solve_covariance("qrd::covsol", impl::host_matrix(b)).template as_view<T>();
  }

  template <typename Block0, typename Block1>
  bool covsol(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const
  {
    return qr_.solve_covariance("qrd::covsol", impl::host_matrix(b)).store_in(x);
  }

  /// Minimises the norm of A X - B.
  template <typename Block>
  Matrix<T> lsqsol(const_Matrix<T, Block> const& b) const
  {
    return qr_.solve_least_squares("qrd::lsqsol", impl::host_matrix(b)).template as_view<T>();
  }

  template <typename Block0, typename Block1>
  bool lsqsol(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const
  {
    return qr_.solve_least_squares("qrd::lsqsol", impl::host_matrix(b)).store_in(x);
  }

private:
  impl::Qr<impl::Wide<T>> qr_;
};

/// Solves herm(A) A X = B. Throws computation_error if the columns of A are dependent.
template <typename T, typename Block0, typename Block1>
Matrix<T> covsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b)
{
  return impl::qr_of("covsol", a)
      .solve_covariance("covsol", impl::host_matrix(b))
      .template as_view<T>();
}

template <typename T, typename Block0, typename Block1, typename Block2>
Matrix<T, Block2> covsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b,
                         Matrix<T, Block2> x)
{
  return impl::qr_of("covsol", a)
      .solve_covariance("covsol", impl::host_matrix(b))
      .store_or_throw(x);
}

/// Minimises the norm of A X - B. Throws computation_error if the columns of A are dependent.
template <typename T, typename Block0, typename Block1>
Matrix<T> llsqsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b)
{
  auto const qr = impl::qr_of("llsqsol", a);
  return qr.solve_least_squares("llsqsol", impl::host_matrix(b)).template as_view<T>();
}

template <typename T, typename Block0, typename Block1, typename Block2>
Matrix<T, Block2> llsqsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b,
                          Matrix<T, Block2> x)
{
  return impl::qr_of("llsqsol", a)
      .solve_least_squares("llsqsol", impl::host_matrix(b))
      .store_or_throw(x);
}

} // namespace vsip
