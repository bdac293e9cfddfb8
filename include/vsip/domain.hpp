// [domains]: indices and sets of indices.
#pragma once

#include <vsip/support.hpp>

#include <array>
#include <concepts>

namespace vsip
{

/// The place of one element in D dimensions.
template <dimension_type D>
class Index
{
public:
  static constexpr dimension_type dim = D;

  constexpr Index() = default;
  constexpr Index(index_type i)
    requires(D == 1)
    : at_{i}
  {}
  constexpr Index(index_type i, index_type j)
    requires(D == 2)
    : at_{i, j}
  {}
  constexpr Index(index_type i, index_type j, index_type k)
    requires(D == 3)
    : at_{i, j, k}
  {}

  constexpr index_type operator[](dimension_type d) const { return at_[d]; }
  constexpr index_type& operator[](dimension_type d) { return at_[d]; }

  friend constexpr bool operator==(Index const&, Index const&) = default;

private:
  std::array<index_type, D> at_{};
};

template <dimension_type D>
class Domain;

/// The indices first, first + stride, ...: `length` of them.
template <>
class Domain<1>
{
public:
  static constexpr dimension_type dim = 1;

  /// The indices from 0 to `length - 1`. The default domain is empty.
  constexpr Domain(length_type length = 0) : length_(length) {}
  constexpr Domain(index_type first, stride_type stride, length_type length)
    : first_(first), stride_(stride), length_(length)
  {}

  constexpr index_type first() const { return first_; }
  constexpr stride_type stride() const { return stride_; }
  constexpr length_type length() const { return length_; }
  constexpr length_type size() const { return length_; }
  constexpr Domain const& operator[](dimension_type) const { return *this; }

  constexpr bool element_conformant(Domain const& rhs) const { return length_ == rhs.length_; }
  constexpr bool product_conformant(Domain<2> const&) const { return false; }

  constexpr index_type impl_last() const
  {
    return first_ + (length_ - 1) * static_cast<index_type>(stride_);
  }

private:
  index_type first_ = 0;
  stride_type stride_ = 1;
  length_type length_;
};

/// A set of indices in D dimensions, with a Domain<1> for each.
template <dimension_type D>
class Domain
{
  static_assert(D == 2 || D == 3, "a Domain has one, two or three dimensions");

public:
  static constexpr dimension_type dim = D;

  constexpr Domain() = default;
  constexpr Domain(Domain<1> const& d0, Domain<1> const& d1)
    requires(D == 2)
    : axes_{d0, d1}
  {}
  constexpr Domain(Domain<1> const& d0, Domain<1> const& d1, Domain<1> const& d2)
    requires(D == 3)
    : axes_{d0, d1, d2}
  {}

  constexpr Domain<1> const& operator[](dimension_type d) const { return axes_[d]; }

  constexpr length_type size() const
  {
    length_type product = 1;
    for (auto const& axis : axes_)
      product *= axis.size();
    return product;
  }

  constexpr bool element_conformant(Domain const& rhs) const
  {
    for (dimension_type d = 0; d != D; ++d)
      if (axes_[d].size() != rhs[d].size())
        return false;
    return true;
  }

  template <std::same_as<Domain<2>> Domain2>
  constexpr bool product_conformant(Domain2 const& rhs) const
  {
    return D == 2 && axes_[1].size() == rhs[0].size();
  }

private:
  std::array<Domain<1>, D> axes_;
};

namespace impl
{

/// The domain whose dimension d is `axis(d)`.
template <dimension_type D>
constexpr Domain<D> make_domain(auto axis)
{
  if constexpr (D == 1)
    return axis(0);
  else if constexpr (D == 2)
    return {axis(0), axis(1)};
  else
    return {axis(0), axis(1), axis(2)};
}

constexpr bool same_indices(Domain<1> const& a, Domain<1> const& b)
{
  bool const same_ends = (a.first() == b.first() && a.impl_last() == b.impl_last()) ||
                         (a.first() == b.impl_last() && a.impl_last() == b.first());
  bool const single_index = a.first() == a.impl_last();
  return same_ends && (single_index || a.length() == b.length());
}

} // namespace impl

/// Compares the sets of indices, whatever their order.
template <dimension_type D>
constexpr bool operator==(Domain<D> const& a, Domain<D> const& b)
{
  if (a.size() == 0 || b.size() == 0)
    return a.size() == b.size();
  for (dimension_type d = 0; d != D; ++d)
    if (!impl::same_indices(a[d], b[d]))
      return false;
  return true;
}

template <dimension_type D>
constexpr bool operator!=(Domain<D> const& a, Domain<D> const& b)
{
  return !(a == b);
}

template <dimension_type D>
constexpr Domain<D> operator+(Domain<D> const& domain, index_difference_type shift)
{
  return impl::make_domain<D>([&](dimension_type d) {
    return Domain<1>(domain[d].first() + static_cast<index_type>(shift), domain[d].stride(),
                     domain[d].length());
  });
}

template <dimension_type D>
constexpr Domain<D> operator+(index_difference_type shift, Domain<D> const& domain)
{
  return domain + shift;
}

template <dimension_type D>
constexpr Domain<D> operator-(Domain<D> const& domain, index_difference_type shift)
{
  return domain + -shift;
}

template <dimension_type D>
constexpr Domain<D> operator*(Domain<D> const& domain, stride_scalar_type factor)
{
  return impl::make_domain<D>([&](dimension_type d) {
    return Domain<1>(domain[d].first(), domain[d].stride() * static_cast<stride_type>(factor),
                     domain[d].length());
  });
}

template <dimension_type D>
constexpr Domain<D> operator*(stride_scalar_type factor, Domain<D> const& domain)
{
  return domain * factor;
}

template <dimension_type D>
constexpr Domain<D> operator/(Domain<D> const& domain, stride_scalar_type divisor)
{
  return impl::make_domain<D>([&](dimension_type d) {
    return Domain<1>(domain[d].first(), domain[d].stride() / static_cast<stride_type>(divisor),
                     domain[d].length());
  });
}

} // namespace vsip
