// [view.matrix]
#pragma once

#include <vsip/vector.hpp>

namespace vsip
{

/// A read-only Matrix. Expressions and most results are of this kind.
template <typename T, typename Block>
class const_Matrix : public impl::Const_view<2, T, Block>
{
  using Base = impl::Const_view<2, T, Block>;
  using Map = typename Block::map_type;

public:
  using row_type = typename Base::template Const_subview<1>;
  using col_type = row_type;
  using diag_type = row_type;
  using transpose_type = typename Base::template Const_subview<2>;
  using const_row_type = row_type;
  using const_col_type = col_type;
  using const_diag_type = diag_type;
  using const_transpose_type = transpose_type;

  using Base::Base;
  using Base::operator=;

  const_Matrix(length_type rows, length_type columns, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({rows, columns}, map))
  {}

  const_Matrix(length_type rows, length_type columns, T const& value, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({rows, columns}, value, map))
  {}

  /// Copies the values of a view with another block type.
  template <impl::Copyable_view<2, T> Source>
    requires(!std::is_base_of_v<const_Matrix, Source> && !impl::Term<Block>)
  const_Matrix(Source const& source) : Base(impl::From_handle(), Base::copy_of(source))
  {}

  const_row_type row(index_type i) const { return (*this)(i, whole_domain); }
  const_col_type col(index_type j) const { return (*this)(whole_domain, j); }

  /// A positive offset is above the main diagonal.
  const_diag_type diag(index_difference_type offset = 0) const
  {
    return impl::const_view_of(this->mapped(impl::diagonal(this->impl_sizes(), offset)));
  }

  const_transpose_type transpose() const
  {
    return impl::const_view_of(this->mapped(impl::permutation<2>(this->impl_sizes(), {1, 0})));
  }
};

/// A view of a block in rows and columns. Copies and subviews share its values.
template <typename T, typename Block>
class Matrix : public impl::Writable_view<Matrix<T, Block>, const_Matrix<T, Block>>
{
  using Base = impl::Writable_view<Matrix, const_Matrix<T, Block>>;
  using Map = typename Block::map_type;

public:
  using row_type = typename Base::template Subview<1>;
  using col_type = row_type;
  using diag_type = row_type;
  using transpose_type = typename Base::template Subview<2>;

  using Base::Base;
  using Base::operator=;

  Matrix(length_type rows, length_type columns, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({rows, columns}, map))
  {}

  Matrix(length_type rows, length_type columns, T const& value, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate({rows, columns}, value, map))
  {}

  /// Copies the values of a view of any other type.
  template <impl::Copyable_view<2, T> Source>
    requires(!std::is_base_of_v<Matrix, Source> && !impl::Term<Block>)
  Matrix(Source const& source) : Base(impl::From_handle(), Base::copy_of(source))
  {}

  void put(index_type i, index_type j, T const& value) const
  {
    this->put_at(this->point(i, j), value);
  }

  using Base::col;
  using Base::diag;
  using Base::row;
  using Base::transpose;

  row_type row(index_type i) { return (*this)(i, whole_domain); }
  col_type col(index_type j) { return (*this)(whole_domain, j); }

  diag_type diag(index_difference_type offset = 0)
  {
    return impl::view_of(std::as_const(*this).diag(offset).block());
  }

  transpose_type transpose() { return impl::view_of(std::as_const(*this).transpose().block()); }
};

} // namespace vsip
