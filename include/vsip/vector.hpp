// [view.vector]
#pragma once

#include <vsip/dense.hpp>
#include <vsip/domain.hpp>
#include <vsip/impl/elementwise.hpp>
#include <vsip/impl/maps.hpp>
#include <vsip/impl/print.hpp>
#include <vsip/impl/user_functions.hpp>
#include <vsip/impl/view.hpp>
#include <vsip/support.hpp>

namespace vsip
{

/// A read-only Vector. Expressions and most results are of this kind.
template <typename T, typename Block>
class const_Vector : public impl::Const_view<1, T, Block>
{
  using Base = impl::Const_view<1, T, Block>;
  using Map = typename Block::map_type;

public:
  using Base::Base;
  using Base::operator=;

  explicit const_Vector(length_type length, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate(length, map))
  {}

  const_Vector(length_type length, T const& value, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate(length, value, map))
  {}

  /// Copies the values of a view with another block type.
  template <impl::Copyable_view<1, T> Source>
    requires(!std::is_base_of_v<const_Vector, Source> && !impl::Term<Block>)
  const_Vector(Source const& source) : Base(impl::From_handle(), Base::copy_of(source))
  {}

  length_type length() const { return this->size(); }

  using Base::operator();
  const_Vector const& operator()(whole_domain_type) const { return *this; }
};

/// A view of a block in one dimension. Copies and subviews share its values.
template <typename T, typename Block>
class Vector : public impl::Writable_view<Vector<T, Block>, const_Vector<T, Block>>
{
  using Base = impl::Writable_view<Vector, const_Vector<T, Block>>;
  using Map = typename Block::map_type;

public:
  using Base::Base;
  using Base::operator=;

  explicit Vector(length_type length, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate(length, map))
  {}

  Vector(length_type length, T const& value, Map const& map = Map())
    : Base(impl::From_handle(), Base::allocate(length, value, map))
  {}

  /// Copies the values of a view of any other type.
  template <impl::Copyable_view<1, T> Source>
    requires(!std::is_base_of_v<Vector, Source> && !impl::Term<Block>)
  Vector(Source const& source) : Base(impl::From_handle(), Base::copy_of(source))
  {}

  void put(index_type i, T const& value) const { this->put_at(this->point(i), value); }

  using Base::operator();
  Vector& operator()(whole_domain_type) { return *this; }
  Vector const& operator()(whole_domain_type) const { return *this; }
};

} // namespace vsip
