// The compiled part of Convolution and Correlation.
#pragma once

#include <vsip/impl/ir/formula.hpp>
#include <vsip/impl/signal/types.hpp>

namespace vsip::impl
{

/// In each dimension, y[n] = sum of h[k] x[n decimation + offset - k], with zeros outside x.
struct Convolution_plan
{
  char const* call;
  /// If so, h is the reference reversed, which centres an even one differently.
  bool is_correlation;
  Shape kernel;
  Shape input;
  support_region_type support;
  std::int64_t decimation;
  alg_hint_type hint;
  /// If h is a column times a row, those two.
  Storage_ref factors = {};

  /// Throws unless the sizes make sense.
  void check() const;
  std::int64_t offset(int dimension) const;
  Shape output_shape() const;

  // `taps` holds h, packed by rows.

  /// For a matrix h that is on the host and never changes: finds `factors`, if there are any.
  void separate(Storage const& taps, Type);
  void submit(Storage& taps, Formula const& values, Region const& output) const;
};

} // namespace vsip::impl
