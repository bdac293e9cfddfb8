// The cores: the steps of a task that are not elementwise. Each takes the `feed` of the pass before
// it, and gives the `core_output` of the pass after it. `type` is the type that it works in.
#pragma once

#include "core/recurrence.hpp"
#include "core/types.hpp"

#include <vsip/impl/core/random_math.hpp>
#include <vsip/impl/runtime.hpp>

#include <variant>

namespace vsip::impl
{

/// Along `axis`, unscaled. A real transform's complex side has `length / 2 + 1` values.
struct Fft_core
{
  enum class Kind : std::uint8_t { forward, inverse, real_forward, real_inverse };

  Kind kind;
  /// The complex type.
  Type type;
  int axis;
  std::int64_t length;

  bool is_real() const { return kind == Kind::real_forward || kind == Kind::real_inverse; }
  bool is_inverse() const { return kind == Kind::inverse || kind == Kind::real_inverse; }
};

/// y[k] = sum of taps[i] x[phase + k decimation - i], over one vector.
struct Fir_core
{
  Type type;
  std::int64_t length;
  std::int64_t decimation;
  std::int64_t phase;
  Storage* taps;
  /// The `length - 1` inputs before x[0]. Unless `primed`, they count as zeros.
  Storage* history = nullptr;
  bool primed = false;
  /// Receives the last `length - 1` inputs.
  Storage* next_history = nullptr;

  /// If not, it is a convolution: any phase and number of outputs, with zeros all around the input.
  bool is_streaming() const { return history != nullptr; }
};

/// A cascade of second-order sections along the last dimension. Whatever `type` is, it computes in
/// double, and its storages hold that precision. core/recurrence.hpp describes their values.
struct Iir_core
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
};

/// A convolution over a matrix, with zeros all around it. In each dimension,
/// y[k] = sum of taps[i] x[phase + k decimation - i].
struct Stencil_core
{
  struct Axis
  {
    std::int64_t length;
    std::int64_t decimation;
    std::int64_t phase;
    /// Tap i lies at first_tap + i tap_stride.
    std::int64_t first_tap;
    std::int64_t tap_stride;
  };

  Type type;
  std::array<Axis, 2> axes;
  Storage* taps;
  /// If so, each axis finds a factor of a tap. If not, the sum of their two places finds the tap.
  bool separable = false;
};

/// Adds up along the last `summed` dimensions, which the next pass lacks. Products are such sums,
/// over broadcast operands.
struct Sum_core
{
  Type type;
  int summed;
};

/// Running sums along `axis`, each with its own element included.
struct Scan_core
{
  Type type;
  int axis;
};

/// Takes element numbers in the storage of `source`, and gives those elements.
struct Gather_core
{
  Type type;
  Region source;
};

/// Takes a number n, and gives the nth value of a sequence after the first `drawn` draws.
struct Random_core
{
  Type type;
  Deviate deviate;
  Random_sequence sequence;
  std::uint64_t drawn;
};

// The cores below end a task: no pass follows them.

struct Reduce_core
{
  Reduction kind;
  Type type;
  Reduced* result;
};

/// Writes each value to the storage of `target`, at the pass's `position` unless that is negative.
struct Scatter_core
{
  Type type;
  Region target;
};

/// Sets the int `counts` to how many values fall in each bin: see core/binning.hpp.
struct Histogram_core
{
  Type type;
  Scalar low;
  Scalar high;
  Region counts;
  /// If not null, the counts start from these instead of zero.
  Storage* earlier = nullptr;
};

using Core = std::variant<Fft_core, Fir_core, Iir_core, Stencil_core, Sum_core, Scan_core,
                          Gather_core, Random_core, Reduce_core, Scatter_core, Histogram_core>;

} // namespace vsip::impl
