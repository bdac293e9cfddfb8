#pragma once

#include "ir/interface.hpp"
#include "ir/numerics/recurrence.hpp"

namespace vsip::impl::primitive
{

/// A cascade of second-order sections along the last dimension. Whatever `type` is, it computes in
/// double, and its storages hold that precision. ir/numerics/recurrence.hpp describes their values.
struct Iir
{
  Type type;
  std::int64_t sections;
  Storage* coefficients;
  Storage* powers;
  Power_layout power_layout;
  /// Unless `primed`, it counts as zeros.
  Storage* state;
  bool primed;
  Storage* next_state;

  Type wide_type() const { return is_complex(type) ? Type::cf64 : Type::f64; }

  std::string name() const { return "iir (order " + std::to_string(2 * sections) + ")"; }
  Accesses accesses() const
  {
    return {reading(coefficients, wide_type()), reading(powers, wide_type()),
            reading(state, wide_type()), writing(next_state, wide_type())};
  }
  void list_parameters(Parameters& all)
  {
    all.add(coefficients);
    all.add(powers);
    all.add(state);
    all.add(next_state);
  }
  Axes axes(int rank) const { return {{rank - 1}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    return {Cost_class::iir, elements(in) * static_cast<double>(sections) / iir_class_sections,
            static_cast<double>(line_count(in)), 3};
  }
  bool operator==(Iir const&) const = default;
};

} // namespace vsip::impl::primitive
