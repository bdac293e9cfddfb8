#pragma once

#include "ir/interface.hpp"

#include <algorithm>

namespace vsip::impl::primitive
{

/// Takes power, in maps over the last two dimensions, and gives each cell's noise level. Only cells
/// that are in the map and finite train; with none, the level is infinite. A vector is a map of one
/// row.
struct Cfar
{
  /// The halves of the window are the cells before and after its centre, in column-major order.
  enum class Rule : std::uint8_t { mean, greater_half, smaller_half, ranked };

  /// In cells on each side of the centre. The window is no longer than the axis.
  struct Extent
  {
    std::int64_t guard;
    /// The guard and training cells together.
    std::int64_t reach;

    bool operator==(Extent const&) const = default;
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

    bool operator==(Corrections const&) const = default;
  };

  /// Takes the place of the next stage. `storage` holds i64: the number of hits, and then an entry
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

    bool operator==(List const&) const = default;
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

  bool compares_halves() const { return rule == Rule::greater_half || rule == Rule::smaller_half; }

  /// Each count has a second entry in the corrections, for a comparison with one half empty. The
  /// half with fewer cells decides how low a `smaller_half` can fall, so it stands for both.
  std::int64_t count_entry(Counts const& cells) const
  {
    auto const fewer = std::min(cells[0], cells[1]);
    if (rule == Rule::smaller_half && fewer != 0)
      return 4 * fewer;
    return 2 * (cells[0] + cells[1]) + (compares_halves() && fewer == 0);
  }

  /// Sums of cells up to this cannot overflow. As a power of two, it is exact in `type`.
  double greatest_power() const
  {
    return std::ldexp(1.0, (is_double(type) ? 1022 : 126) -
                               std::ilogb(static_cast<double>(training_cells())));
  }

  std::string name() const { return "cfar"; }
  Accesses accesses() const
  {
    Accesses all;
    if (corrections)
      all.push_back(reading(corrections->storage, Type::f32));
    if (list)
      all.push_back(writing(list->storage, Type::i64));
    return all;
  }
  void list_parameters(Parameters& all)
  {
    if (corrections)
      all.add(corrections->storage);
    if (list)
      all.add(list->storage);
  }
  Axes axes(int rank) const { return {rank == 1 ? Dimensions{0} : Dimensions{rank - 2, rank - 1}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::freely; }
  Cost cost(Shape const& in, Shape const&) const
  {
    constexpr int terms_worth_a_threshold = 128;
    auto const terms =
        terms_worth_a_threshold +
        (rule == Rule::ranked ? training_cells() : 2 * (window[0].reach + window[1].reach + 1));
    return {Cost_class::fir,
            elements(in) * static_cast<double>(terms) * precision_of(type) / fir_class_taps};
  }
  bool operator==(Cfar const&) const = default;
};

} // namespace vsip::impl::primitive
