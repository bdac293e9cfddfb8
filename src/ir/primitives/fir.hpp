#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// y[k] = sum of taps[i] x[phase + k decimation - i], along the last dimension.
struct Fir
{
  Type type;
  std::int64_t length;
  std::int64_t decimation;
  std::int64_t phase;
  Storage* taps;
  /// For each line, the inputs before x[0]. Unless `primed`, they count as zeros.
  Storage* history = nullptr;
  bool primed = false;
  /// Receives as many of each line's last inputs.
  Storage* next_history = nullptr;
  /// x is the input with this many values, less one, of zero after each of its own.
  std::int64_t interpolation = 1;
  /// The user has asked for the least rounding noise.
  bool sums_directly = false;
  /// Whether `taps` has a filter for each line. There is then no interpolation.
  bool has_taps_by_line = false;

  bool may_use_transforms() const { return interpolation == 1 && !sums_directly; }
  /// If not, it is a convolution: any phase and number of outputs, with zeros all around the input.
  bool is_streaming() const { return history != nullptr; }

  std::string name() const { return "fir (" + std::to_string(length) + " taps)"; }
  Accesses accesses() const
  {
    if (!is_streaming())
      return {reading(taps, type)};
    return {reading(taps, type), reading(history, type), writing(next_history, type)};
  }
  void list_parameters(Parameters& all)
  {
    all.add(taps);
    all.add(history);
    all.add(next_history);
  }
  Axes axes(int rank) const { return {{rank - 1}}; }
  void move_axes(Dimensions const&, int) {}
  void add_outer_dimension() {}
  /// Tiles share their edges. Unless it keeps the last inputs, it may skip some.
  Reads reads() const
  {
    return is_streaming() && interpolation == 1 ? Reads::shared : Reads::freely;
  }
  Cost cost(Shape const& in, Shape const& out) const
  {
    constexpr double taps_worth_a_transform = 80;
    auto const direct =
        elements(out) * static_cast<double>(ceil_div(length, interpolation)) * weight_of(type);
    auto const by_transforms =
        elements(in) * taps_worth_a_transform * precision_of(type) * (is_complex(type) ? 2 : 1);
    bool const transforms = may_use_transforms() && by_transforms < direct;
    return {.kind = Cost_class::fir,
            .elements = (transforms ? by_transforms : direct) / fir_class_taps,
            .launches = transforms || is_complex(type) ? 2 : 1};
  }
  bool operator==(Fir const&) const = default;
};

} // namespace vsip::impl::primitive
