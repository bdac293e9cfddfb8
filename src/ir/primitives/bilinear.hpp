#pragma once

#include "ir/interface.hpp"
#include "ir/numerics/border.hpp"

namespace vsip::impl::primitive
{

/// Takes a complex place, of which the real part counts rows and the imaginary part columns, and
/// gives the value there of the matrix `source`.
struct Bilinear
{
  /// A place beyond this on either side counts as this.
  static constexpr std::int64_t farthest = 1 << 30;

  Type type;
  Region source;
  Border border;

  std::string name() const { return "bilinear interpolation"; }
  Accesses accesses() const { return {{source}}; }
  void list_parameters(Parameters& all) { all.add(source.operand); }
  Axes axes(int) const { return {}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const&, Shape const& out) const { return {Cost_class::sin, 8 * elements(out)}; }
  bool operator==(Bilinear const&) const = default;
};

} // namespace vsip::impl::primitive
