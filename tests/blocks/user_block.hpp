// Blocks as a user writes them: no more than [block.req] asks, and const only where it must be.
#pragma once

#include <vsip/vector.hpp>

#include <vector>

namespace test
{

/// Has no put, and cannot be allocated.
struct Squares
{
  using value_type = float;
  using reference_type = float&;
  using const_reference_type = float const&;
  using map_type = vsip::Local_map;

  float get(vsip::index_type i) { return static_cast<float>(i * i); }
  vsip::length_type size() { return length; }
  vsip::length_type size(vsip::dimension_type, vsip::dimension_type) { return length; }
  void increment_count() { ++count; }
  void decrement_count() { --count; }
  map_type& map() { return local; }

  vsip::length_type length;
  int count = 1;
  map_type local{};
};

/// Modifiable and allocatable. `Indices` is index_type, once for each dimension.
template <typename T, typename... Indices>
class Basic_user_block
{
  using Domain = vsip::Domain<sizeof...(Indices)>;

public:
  using value_type = T;
  using reference_type = T&;
  using const_reference_type = T const&;
  using map_type = vsip::Local_map;

  static inline int alive = 0;
  int count = 1;
  int increments = 0;

  Basic_user_block(Domain const& domain, map_type const& map) : Basic_user_block(domain, T(), map)
  {}
  Basic_user_block(Domain const& domain, T value, map_type const&)
    : domain_(domain), values_(domain.size(), value)
  {
    ++alive;
  }
  Basic_user_block(Basic_user_block const&) = delete;
  ~Basic_user_block() { --alive; }

  T get(Indices... at) { return values_.at(offset(at...)); }
  void put(Indices... at, T value) { values_.at(offset(at...)) = value; }
  vsip::length_type size() { return values_.size(); }
  vsip::length_type size(vsip::dimension_type, vsip::dimension_type d) { return domain_[d].size(); }
  map_type& map() { return map_; }

  void increment_count() { ++count, ++increments; }
  void decrement_count()
  {
    if (--count == 0)
      delete this;
  }

private:
  vsip::index_type offset(Indices... at) const
  {
    vsip::index_type offset = 0;
    vsip::dimension_type d = 0;
    ((offset = offset * domain_[d++].size() + at), ...);
    return offset;
  }

  Domain domain_;
  std::vector<T> values_;
  map_type map_;
};

template <typename T>
using User_vector = vsip::Vector<T, Basic_user_block<T, vsip::index_type>>;
template <typename T>
using User_matrix = vsip::Matrix<T, Basic_user_block<T, vsip::index_type, vsip::index_type>>;
template <typename T>
using User_tensor =
    vsip::Tensor<T, Basic_user_block<T, vsip::index_type, vsip::index_type, vsip::index_type>>;

} // namespace test
