// [view.tensor]
#pragma once

#include <vsip/matrix.hpp>

namespace vsip
{
namespace impl
{

/// The subviews of a tensor have one type for each dimension, whichever indices are fixed.
template <typename Subview, typename Const_subview>
struct Tensor_subviews
{
  using type = Subview;
  using const_type = Const_subview;
  using subset_type = Subview;
  using const_subset_type = Const_subview;
};

} // namespace impl

/// A read-only Tensor. Expressions and most results are of this kind.
template <typename T, typename Block>
class const_Tensor : public impl::Const_view<3, T, Block>
{
  using Base = impl::Const_view<3, T, Block>;
  using Map = typename Block::map_type;
  template <dimension_type E>
  using Subviews = impl::Tensor_subviews<typename Base::template Const_subview<E>,
                                         typename Base::template Const_subview<E>>;

public:
  template <dimension_type Fixed1, dimension_type Fixed2>
  using subvector = Subviews<1>;
  template <dimension_type Fixed>
  using submatrix = Subviews<2>;
  template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
  using transpose_view = Subviews<3>;

  using Base::Base;
  using Base::operator=;

  const_Tensor(length_type z, length_type y, length_type x, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({z, y, x}, map))
  {}

  const_Tensor(length_type z, length_type y, length_type x, T const& value, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({z, y, x}, value, map))
  {}

  /// Copies the values of a view with another block type.
  template <impl::Copyable_view<3, T> Source>
    requires(!std::is_base_of_v<const_Tensor, Source> && !impl::Term<Block>)
  const_Tensor(Source const& source) : Base(impl::From_handle(), Base::copy_of(source))
  {}

  /// Dimension 0 of the result is dimension D0 of this view, and so on.
  template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
  typename Subviews<3>::const_type transpose() const
  {
    static_assert(((1U << D0) | (1U << D1) | (1U << D2)) == 7,
                  "transpose takes the dimensions 0, 1 and 2, each once");
    return impl::const_view_of(
        this->mapped(impl::permutation<3>(this->impl_sizes(), {D0, D1, D2})));
  }
};

/// A view of a block in three dimensions. Copies and subviews share its values.
template <typename T, typename Block>
class Tensor : public impl::Writable_view<Tensor<T, Block>, const_Tensor<T, Block>>
{
  using Base = impl::Writable_view<Tensor, const_Tensor<T, Block>>;
  using Map = typename Block::map_type;
  template <dimension_type E>
  using Subviews = impl::Tensor_subviews<typename Base::template Subview<E>,
                                         typename Base::template Const_subview<E>>;

public:
  template <dimension_type Fixed1, dimension_type Fixed2>
  using subvector = Subviews<1>;
  template <dimension_type Fixed>
  using submatrix = Subviews<2>;
  template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
  using transpose_view = Subviews<3>;

  using Base::Base;
  using Base::operator=;

  Tensor(length_type z, length_type y, length_type x, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({z, y, x}, map))
  {}

  Tensor(length_type z, length_type y, length_type x, T const& value, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({z, y, x}, value, map))
  {}

  /// Copies the values of a view of any other type.
  template <impl::Copyable_view<3, T> Source>
    requires(!std::is_base_of_v<Tensor, Source> && !impl::Term<Block>)
  Tensor(Source const& source) : Base(impl::From_handle(), Base::copy_of(source))
  {}

  void put(index_type i, index_type j, index_type k, T const& value) const
  {
    this->put_at(this->point(i, j, k), value);
  }

  template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
  typename Subviews<3>::const_type transpose() const
  {
    return Base::template transpose<D0, D1, D2>();
  }

  template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
  typename Subviews<3>::type transpose()
  {
    return impl::view_of(Base::template transpose<D0, D1, D2>().block());
  }
};

} // namespace vsip
