// [math.solvers.svd]
#pragma once

#include <vsip/impl/solvers/solution.hpp>

namespace vsip
{
namespace impl
{

/// The compiled part of svd.
template <typename W>
class Svd
{
public:
  /// Each is also the dimension of A whose size is the factor's number of rows.
  enum Factor : std::uint8_t { u, v };

  Svd(Sizes<2> const& sizes, storage_type u_storage, storage_type v_storage);

  Sizes<2> const& sizes() const { return sizes_; }
  storage_type storage(Factor factor) const { return storage_[factor]; }
  Solution<1, double> decompose(Host_matrix<W> const& a);

  Solution<2, W> multiply_by(Factor, mat_op_type, product_side_type, Host_matrix<W> const& m) const;
  Solution<2, W> columns_of(Factor, index_type low, index_type high) const;

private:
  struct Factors;

  length_type stored_columns(Factor) const;
  /// Throws if the factor is not stored.
  Sizes<2> stored_sizes(char const* call, Factor) const;

  Sizes<2> sizes_;
  std::array<storage_type, 2> storage_;
  /// Never modified, so copies share them.
  std::shared_ptr<Factors const> factors_;
};

} // namespace impl

/// A = U S herm(V), for an A of any shape.
template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type = by_value>
class svd
{
  static_assert(impl::Floating<T>, "svd takes float or double values, real or complex");
  using Svd = impl::Svd<impl::Wide<T>>;
  using Real = impl::Real_of<T>;

public:
  svd(length_type rows, length_type columns, storage_type ustorage, storage_type vstorage)
    : svd_({rows, columns}, ustorage, vstorage)
  {}

  length_type rows() const { return svd_.sizes()[0]; }
  length_type columns() const { return svd_.sizes()[1]; }
  storage_type ustorage() const { return svd_.storage(Svd::u); }
  storage_type vstorage() const { return svd_.storage(Svd::v); }

  /// The singular values, largest first. It fails if `a` is not finite.
  template <typename Block>
  Vector<Real> decompose(const_Matrix<T, Block> const& a)
  {
    return svd_.decompose(impl::host_matrix(a)).template as_view<Real>();
  }

  template <typename Block0, typename Block1>
  bool decompose(const_Matrix<T, Block0> const& a, Vector<Real, Block1> values)
  {
    return svd_.decompose(impl::host_matrix(a)).store_in(values);
  }

  /// op(U) M or M op(U).
  template <mat_op_type Op, product_side_type Side, typename Block>
  Matrix<T> produ(const_Matrix<T, Block> const& m) const
  {
    return svd_.multiply_by(Svd::u, Op, Side, impl::host_matrix(m)).template as_view<T>();
  }

  template <mat_op_type Op, product_side_type Side, typename Block0, typename Block1>
  bool produ(const_Matrix<T, Block0> const& m, Matrix<T, Block1> product) const
  {
    return svd_.multiply_by(Svd::u, Op, Side, impl::host_matrix(m)).store_in(product);
  }

  /// op(V) M or M op(V).
  template <mat_op_type Op, product_side_type Side, typename Block>
  Matrix<T> prodv(const_Matrix<T, Block> const& m) const
  {
    return svd_.multiply_by(Svd::v, Op, Side, impl::host_matrix(m)).template as_view<T>();
  }

  template <mat_op_type Op, product_side_type Side, typename Block0, typename Block1>
  bool prodv(const_Matrix<T, Block0> const& m, Matrix<T, Block1> product) const
  {
    return svd_.multiply_by(Svd::v, Op, Side, impl::host_matrix(m)).store_in(product);
  }

  /// The columns of U from `low` up to and including `high`.
  Matrix<T> u(index_type low, index_type high) const
  {
    return svd_.columns_of(Svd::u, low, high).template as_view<T>();
  }

  template <typename Block>
  bool u(index_type low, index_type high, Matrix<T, Block> destination) const
  {
    return svd_.columns_of(Svd::u, low, high).store_in(destination);
  }

  /// The columns of V, not of herm(V), from `low` up to and including `high`.
  Matrix<T> v(index_type low, index_type high) const
  {
    return svd_.columns_of(Svd::v, low, high).template as_view<T>();
  }

  template <typename Block>
  bool v(index_type low, index_type high, Matrix<T, Block> destination) const
  {
    return svd_.columns_of(Svd::v, low, high).store_in(destination);
  }

private:
  Svd svd_;
};

} // namespace vsip
