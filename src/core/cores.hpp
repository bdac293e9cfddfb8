// The cores: the steps of a task that are not elementwise. Each takes the `feed` of the pass before
// it, and gives the `core_output` of the pass after it. `type` is the type that it works in.
#pragma once

#include "core/border.hpp"
#include "core/recurrence.hpp"
#include "core/types.hpp"

#include <vsip/impl/core/random_math.hpp>
#include <vsip/impl/runtime.hpp>

#include <cmath>
#include <optional>
#include <variant>

namespace vsip::impl
{

/// Along `axis`, unscaled. A real transform's complex side has `length / 2 + 1` values. The
/// task's last pass may take only the start of each line.
struct Fft_core
{
  enum class Kind : std::uint8_t { forward, inverse, real_forward, real_inverse };

  Kind kind;
  /// The complex type.
  Type type;
  int axis;
  std::int64_t length;
  /// Whether a device may have only half of the lines in scratch memory at once.
  bool halves_scratch = false;

  bool is_real() const { return kind == Kind::real_forward || kind == Kind::real_inverse; }
  bool is_inverse() const { return kind == Kind::inverse || kind == Kind::real_inverse; }
  std::int64_t outputs() const { return kind == Kind::real_forward ? length / 2 + 1 : length; }

  friend bool operator==(Fft_core const&, Fft_core const&) = default;
};

/// y[k] = sum of taps[i] x[phase + k decimation - i], along the last dimension.
struct Fir_core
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

  bool may_use_transforms() const { return interpolation == 1 && !sums_directly; }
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

/// A convolution over a matrix, with the `border` all around it. In each dimension,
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
  Border border = Border::zero;
};

/// Adds up along the last `summed` dimensions, which the next pass lacks. Products are such sums,
/// over broadcast operands.
struct Sum_core
{
  Type type;
  int summed;
  /// If set, the one dimension that it adds up along. Arranging the task moves it to the end.
  std::optional<int> along = {};
};

/// As a Sum_core, but gives the greatest value, which is NaN only if all are, and its `core_index`.
struct Maximum_core
{
  Type type;
  std::optional<int> along = {};
};

/// Puts each line along `axis` in rising order, stably, with -0 before 0 and NaN last. The next
/// pass may take each value's `core_index`.
struct Sort_core
{
  Type type;
  int axis;
  /// If so, that pass gets only the lower and the upper middle of the values that are not NaN.
  bool gives_middle = false;
};

/// Takes a real place t, and gives the value there of a line of `source` that has zeros all around
/// it. The line starts at the element that the pass's `position` numbers.
struct Interpolation_core
{
  Type type;
  Region source;
  std::int64_t length;
  std::int64_t stride;
  /// The samples on each side. With 1 it is linear; with more, a windowed sinc.
  std::int64_t radius;
};

/// Takes a complex place, of which the real part counts rows and the imaginary part columns, and
/// gives the value there of the matrix `source`.
struct Bilinear_core
{
  /// A place beyond this on either side counts as this.
  static constexpr std::int64_t farthest = 1 << 30;

  Type type;
  Region source;
  Border border;
};

/// Takes power, in maps over the last two dimensions, and gives each cell's noise level. Only cells
/// that are in the map and finite train; with none, the level is infinite. A vector is a map of one
/// row.
struct Cfar_core
{
  /// The halves of the window are the cells before and after its centre, in column-major order.
  enum class Rule : std::uint8_t { mean, greater_half, ranked };

  /// In cells on each side of the centre. The window is no longer than the axis.
  struct Extent
  {
    std::int64_t guard;
    /// The guard and training cells together.
    std::int64_t reach;
  };

  /// Training cells, in each half of the window.
  using Counts = std::array<std::int64_t, 2>;

  /// Floats that multiply the factor: one for the cell's column, and one for its row. If some of
  /// its training cells are not finite, the entry for the count of the others does too, divided by
  /// that for all. The entries for counts come first.
  struct Corrections
  {
    Storage* storage;
    /// Where the entries for columns start. Column `head` and the `skipped` after it share one.
    std::int64_t by_column;
    std::int64_t head;
    std::int64_t skipped;
    std::optional<std::int64_t> by_row;

    std::int64_t column_entry(std::int64_t column) const
    {
      return by_column + std::min(column, std::max(head, column - skipped));
    }
  };

  /// Takes the place of the next pass. `storage` holds i64: the number of hits, and then an entry
  /// for as many as fit, in any order. A cell outside 0 to greatest_power() counts as a hit.
  struct List
  {
    /// The cell's row-major number, its power and its noise, each at the start of an i64. Then two
    /// floats: its greater neighbour over its power, within `peak_reach` along each axis.
    static constexpr std::int64_t entry_size = 4;

    Storage* storage;
    std::int64_t capacity;
    /// Leaves out a cell that a neighbour exceeds, within 0 or 1 rows and columns.
    std::array<std::int64_t, 2> peak_reach;
  };

  Type type;
  Rule rule;
  std::array<Extent, 2> window;
  /// The rows always wrap.
  bool range_wraps;
  /// For `ranked`, in units of 2^-32, so that every device finds the same rank.
  std::int64_t quantile;
  /// If set, a cell that does not exceed its noise by this factor is no hit, and gives infinity.
  std::optional<double> factor;
  std::optional<Corrections> corrections = {};
  std::optional<List> list = {};

  /// The training cells of a half that has so many columns beside the centre's.
  std::int64_t half_cells(std::int64_t columns) const
  {
    auto const [guard, reach] = window[0];
    return (2 * reach + 1) * columns - (2 * guard + 1) * std::min(columns, window[1].guard) +
           reach - guard;
  }

  std::int64_t training_cells() const { return 2 * half_cells(window[1].reach); }

  /// Which of so many training cells is the noise level, from 1 for the least.
  std::int64_t rank_among(std::int64_t cells) const
  {
    return (cells * quantile + UINT32_MAX) >> 32;
  }

  /// Each count has a second entry in the corrections, for a `greater_half` with one half empty.
  std::int64_t count_entry(Counts const& cells) const
  {
    bool const is_lone_half = rule == Rule::greater_half && (cells[0] == 0 || cells[1] == 0);
    return 2 * (cells[0] + cells[1]) + is_lone_half;
  }

  /// Sums of cells up to this cannot overflow. As a power of two, it is exact in `type`.
  double greatest_power() const
  {
    return std::ldexp(1.0, (is_double(type) ? 1022 : 126) -
                               std::ilogb(static_cast<double>(training_cells())));
  }
};

/// Takes matrices A as batch x rows x columns, and gives X as batch x columns x sides: for each of
/// the batch, A X = B by Cholesky's method, or the least-squares solution by QR.
struct Solve_core
{
  enum class Method : std::uint8_t { cholesky, qr };

  Type type;
  Method method;
  /// B, as batch x rows x sides.
  Region right_sides;
  /// A whole storage, which receives a bool for each of the batch.
  Storage* solved;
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

// The cores below end a task, as does a Cfar_core with a list: no pass follows them.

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
  /// Packed. With three dimensions, the first two number the nearly equal tiles of a matrix.
  Region counts;
  /// If not null, the counts start from these instead of zero.
  Storage* earlier = nullptr;

  bool has_tiles() const { return counts.shape.rank == 3; }
  std::int64_t bins() const { return counts.shape.size[counts.shape.rank - 1]; }
};

using Core =
    std::variant<Fft_core, Fir_core, Iir_core, Stencil_core, Sum_core, Maximum_core, Sort_core,
                 Interpolation_core, Bilinear_core, Cfar_core, Solve_core, Scan_core, Gather_core,
                 Random_core, Reduce_core, Scatter_core, Histogram_core>;

} // namespace vsip::impl
