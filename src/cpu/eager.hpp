// Runs a small formula on packed operands straight from its tokens. runtime/eager.hpp says when.
#pragma once

#include "cpu/fft/line_transform.hpp"
#include "cpu/fold.hpp"

namespace vsip::impl::cpu
{

/// An assignment, unless it has a `fold` or a `transform`.
struct Eager_work
{
  Formula const& input;
  Operand const& output = nowhere;

  /// Reduces the input to `result`.
  Fold const* fold = nullptr;
  Reduced* result = nullptr;

  /// For each line of a vector or a matrix.
  Line_transform const* transform = nullptr;
  double scale = 1;

  static constexpr Operand nowhere{};
};

/// Whether it is so little work that a task would not be shared among threads either.
bool is_brief(Formula const&);

/// The storages are current on the host. If the operands do not suit, it does nothing and says so.
bool run(Eager_work const&);

} // namespace vsip::impl::cpu
