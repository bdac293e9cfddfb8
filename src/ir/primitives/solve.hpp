#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Takes matrices A as batch x rows x columns, and gives X as batch x columns x sides: for each of
/// the batch, A X = B by Cholesky's method, or the least-squares solution by QR.
struct Solve
{
  enum class Method : std::uint8_t { cholesky, qr };

  Type type;
  Method method;
  /// B, as batch x rows x sides.
  Region right_sides;
  /// A whole storage, which receives a bool for each of the batch.
  Storage* solved;

  std::string name() const { return method == Method::cholesky ? "cholesky solve" : "qr solve"; }
  Accesses accesses() const { return {{right_sides}, writing(solved, Type::boolean)}; }
  void list_parameters(Parameters& all)
  {
    all.add(right_sides.operand);
    all.add(solved);
  }
  Axes axes(int) const { return {{0, 1, 2}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::freely; }
  Cost cost(Shape const& in, Shape const&) const
  {
    constexpr int terms_worth_the_overhead = 40;
    auto const terms = in.size[2] + 2 * right_sides.shape.size[2] + terms_worth_the_overhead;
    return {Cost_class::fir,
            elements(in) * static_cast<double>(terms) * weight_of(type) / fir_class_taps,
            static_cast<double>(in.size[0])};
  }
  bool operator==(Solve const&) const = default;
};

} // namespace vsip::impl::primitive
