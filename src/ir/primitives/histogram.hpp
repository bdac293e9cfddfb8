#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Sets the int `counts` to how many values fall in each bin: see ir/numerics/binning.hpp.
/// No stage follows.
struct Histogram
{
  Type type;
  Scalar low;
  Scalar high;
  /// Packed. With three dimensions, the first two number the nearly equal tiles of a matrix.
  Region counts;
  /// If not null, the counts start from these instead of zero.
  Storage* earlier = nullptr;

  bool has_tiles() const { return counts.shape.rank == 3; }
  std::int64_t bins() const { return counts.shape.size[counts.shape.rank - 1]; }

  std::string name() const { return "histogram"; }
  Accesses accesses() const
  {
    Accesses all;
    if (earlier)
      all.push_back({{packed_operand(earlier, counts.operand.type, counts.shape), counts.shape}});
    all.push_back({counts, Effect::writes_all});
    return all;
  }
  void list_parameters(Parameters& all)
  {
    all.add(counts.operand);
    all.add(earlier);
  }
  Axes axes(int) const { return {has_tiles() ? Dimensions{0, 1} : Dimensions{}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    return {.kind = Cost_class::sin, .elements = 2 * elements(in), .launches = 2};
  }
  bool operator==(Histogram const&) const = default;
};

} // namespace vsip::impl::primitive
