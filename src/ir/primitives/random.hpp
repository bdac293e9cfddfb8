#pragma once

#include "ir/interface.hpp"

#include <vsip/impl/ir/random_math.hpp>

namespace vsip::impl::primitive
{

/// Takes a number n, and gives the nth value of a sequence after the first `drawn` draws.
struct Random
{
  Type type;
  Deviate deviate;
  Random_sequence sequence;
  std::uint64_t drawn;
  Integer_range range;

  std::string name() const { return "random"; }
  Accesses accesses() const { return {}; }
  void list_parameters(Parameters& all)
  {
    all.add_value(sequence);
    all.add_value(drawn);
    all.add_value(range);
  }
  Axes axes(int) const { return {}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    auto const draws = static_cast<double>(draws_per_value(deviate, is_complex(type)));
    return {Cost_class::sin, 5 * draws * elements(in), 1};
  }
  bool operator==(Random const&) const = default;
};

} // namespace vsip::impl::primitive
