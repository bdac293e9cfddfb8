#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Gives the strongest entries of a Cfar::List, in falling order of their power's bits and then in
/// that of their cells. An output is the power and the noise as one complex value, and its
/// `primitive_index` is the cell. Its first stage is idle.
///
/// Outputs past the last entry have a power of 0 and a noise of 1. If the list has overflowed, all
/// are such, but with a power of NaN.
struct Ranking
{
  Type type;
  Storage* hits;
  /// The capacity of that list.
  std::int64_t room;
  /// One u64, which receives the list's number of hits.
  Storage* found;
  /// The index of an output that has no entry.
  std::int64_t unused_cell;

  std::string name() const { return "ranking"; }
  Accesses accesses() const { return {reading(hits, Type::i64), writing(found, Type::u64)}; }
  void list_parameters(Parameters& all)
  {
    all.add(hits);
    all.add(found);
  }
  Axes axes(int) const { return {{0}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::freely; }
  Cost cost(Shape const&, Shape const& out) const { return {Cost_class::fir, elements(out), 1}; }
  bool operator==(Ranking const&) const = default;
};

} // namespace vsip::impl::primitive
