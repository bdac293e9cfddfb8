#pragma once

#include "ir/interface.hpp"
#include "ir/numerics/chirp.hpp"

namespace vsip::impl::primitive
{

/// Along `axis`, unscaled. A real transform's complex side has `length / 2 + 1` values. The
/// task's last stage may take only a part of each line.
struct Fft
{
  enum class Kind : std::uint8_t { forward, inverse, real_forward, real_inverse };

  Kind kind;
  /// The complex type.
  Type type;
  int axis;
  std::int64_t length;

  bool is_real() const { return kind == Kind::real_forward || kind == Kind::real_inverse; }
  bool is_inverse() const { return kind == Kind::inverse || kind == Kind::real_inverse; }
  std::int64_t outputs() const { return kind == Kind::real_forward ? length / 2 + 1 : length; }

  std::string name() const
  {
    return std::string(is_real() ? "real " : "") + (is_inverse() ? "ifft" : "fft");
  }
  Accesses accesses() const { return {}; }
  void list_parameters(Parameters&) {}
  Axes axes(int) const { return {{axis}}; }
  void move_axes(Dimensions const&, int first) { axis = first; }
  void add_outer_dimension() { ++axis; }
  /// A real inverse reads most values twice, as their conjugates are not stored.
  Reads reads() const { return kind == Kind::real_inverse ? Reads::shared : Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    auto const lines = elements(in) / static_cast<double>(in.size[axis]);
    auto const n = static_cast<double>(length);
    // A large prime factor takes two transforms of twice the length.
    auto const factor = (has_factor_above(length, 13) ? 4 : 1) * (is_real() ? 0.5 : 1);
    return {Cost_class::fft,
            lines * n * std::log2(n) / fft_class_passes * factor * precision_of(type),
            std::max<double>(lines, threads_for_line(nanoseconds_per_transform(type, length))),
            length > 8192 ? 2 : 1};
  }
  bool operator==(Fft const&) const = default;
};

} // namespace vsip::impl::primitive
