#pragma once

#include "ir/interface.hpp"

#include <algorithm>

namespace vsip::impl::primitive
{

/// Takes matrices as batch x rows x columns, and gives one kind of result for each. A matrix that
/// fails gets zeros.
struct Decompose
{
  enum class Result : std::uint8_t {
    /// Of a Hermitian matrix, from its lower triangle. They are real, rising, and batch x rows.
    eigenvalues,
    /// In columns, in the order of those values.
    eigenvectors,
    /// They are real, falling, and batch x the lesser of the rows and the columns.
    singular_values,
    inverse
  };

  /// The most that the lesser of the rows and the columns may be.
  static constexpr std::int64_t max_order = 64;

  Type type;
  Result result;
  /// A whole storage, which receives a bool for each of the batch.
  Storage* succeeded;
  /// Receives the values that go with eigenvectors. For other results it has no storage.
  Region eigenvalues = {};

  bool is_hermitian() const { return result <= Result::eigenvectors; }

  std::string name() const
  {
    constexpr std::array names{"eigenvalues", "eigenvectors", "singular values", "inverse"};
    return names.at(static_cast<std::size_t>(result));
  }
  Accesses accesses() const
  {
    Accesses all{writing(succeeded, Type::boolean)};
    if (result == Result::eigenvectors)
      all.push_back({eigenvalues, Effect::writes_all});
    return all;
  }
  void list_parameters(Parameters& all)
  {
    all.add(succeeded);
    all.add(eigenvalues.operand);
  }
  Axes axes(int) const { return {{0, 1, 2}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::freely; }
  Cost cost(Shape const& in, Shape const&) const
  {
    // For each entry. An iteration's roots and divisions take the time of many terms.
    auto const overhead = result == Result::inverse ? 80 : 300;
    auto const order = std::min(in.size[1], in.size[2]);
    auto const terms = (result == Result::eigenvectors ? 8 : 3) * order + overhead;
    // One item runs the iteration, which has about as many steps as the matrix has entries.
    auto const step = result == Result::inverse           ? 60
                      : result == Result::singular_values ? 950
                                                          : 420;
    return {Cost_class::fir,
            elements(in) * static_cast<double>(terms) * weight_of(type) / fir_class_taps,
            static_cast<double>(in.size[0]), 1, static_cast<double>(order * order * step)};
  }
  bool operator==(Decompose const&) const = default;
};

} // namespace vsip::impl::primitive
