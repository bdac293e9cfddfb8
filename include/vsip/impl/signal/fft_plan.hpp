// The compiled part of Fft and Fftm.
#pragma once

#include <vsip/impl/ir/formula.hpp>

#include <memory>

namespace vsip::impl
{

namespace cpu
{
class Line_transform;
} // namespace cpu

struct Fft_plan
{
  /// With `one_axis_resizing`, a call may have a shorter input or output along the axis.
  enum class Scope : std::uint8_t { every_axis, one_axis, one_axis_resizing };

  /// For errors.
  char const* call;
  Type input_type;
  Type output_type;
  /// The sizes of the transform. For a real one, those of the real side.
  Shape shape;
  /// The dimension that is transformed, or with `every_axis`, that a real transform halves.
  int axis;
  Scope scope;
  bool forward;
  double scale;
  /// Set if the transform is so small that it is best done at once, where its values are.
  std::shared_ptr<cpu::Line_transform const> on_host = {};
  /// Keeps the host's plans for any other transform, once they have been made.
  std::shared_ptr<void const> host_plans = {};

  Shape input_shape() const;
  Shape output_shape() const;
  /// A bit for each dimension that is transformed.
  unsigned axes() const { return scope == Scope::every_axis ? (1U << shape.rank) - 1 : 1U << axis; }
  /// Throws std::invalid_argument unless a call may have these sizes.
  void require_fit(Shape const& input, Shape const& output) const;

  /// Sets one of those two. If the transform will run on the device, builds its kernels.
  void prepare();
  void submit(Formula const& input, Region const& output) const;
  /// For any number of lines, in place of all.
  void submit_lines(Formula const& input, Region const& output) const;
};

} // namespace vsip::impl
