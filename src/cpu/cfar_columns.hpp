// What differs between the columns of a map for CFAR: the count of training cells, and the factor.
#pragma once

#include "ir/primitive.hpp"

#include <vector>

namespace vsip::impl::cpu
{

/// The arrays have an entry for each column of the patch.
template <typename T>
class Cfar_columns
{
public:
  using Counts = primitive::Cfar::Counts;

  Cfar_columns(primitive::Cfar const& cfar, std::int64_t columns, std::int64_t capacity)
    : cfar_(cfar), reach_(cfar.window[1].reach), columns_(columns), ranks_(capacity),
      shares_{std::vector<T>(capacity), std::vector<T>(capacity)}, factors_(capacity),
      row_factors_(capacity)
  {}

  bool is_in_map(std::int64_t column) const
  {
    return cfar_.range_wraps || (column >= 0 && column < columns_);
  }

  Counts cells_in_map(std::int64_t column) const
  {
    auto const half = [&](std::int64_t room) {
      return cfar_.half_cells(cfar_.range_wraps ? reach_ : std::min(room, reach_));
    };
    return {half(column), half(columns_ - 1 - column)};
  }

  void move_to_patch(std::int64_t first, std::int64_t count)
  {
    auto const last = first + count - 1;
    auto const& table = cfar_.corrections;
    bool const is_uniform = count > 1 && is_in_map(first - reach_) && is_in_map(last + reach_) &&
                            (!table || table->column_entry(first) == table->column_entry(last));
    count_ = count;
    if (is_uniform && count <= uniform_count_)
      return;
    uniform_count_ = is_uniform ? count : 0;
    for (std::int64_t i = 0; i != count; ++i)
    {
      auto const cells = cells_in_map(first + i);
      auto const all = cells[0] + cells[1];
      ranks_[i] = cfar_.rank_among(all);
      for (int half = 0; half != 2; ++half)
        shares_[half][i] =
            1 / static_cast<T>(cfar_.rule == primitive::Cfar::Rule::mean ? all : cells[half]);
      factors_[i] = static_cast<T>(cfar_.factor.value_or(0)) *
                    (table ? correction(table->column_entry(first + i)) : 1);
    }
  }

  std::int64_t const* ranks() const { return ranks_.data(); }
  /// The weight of a half's cells in their mean.
  T const* shares(int half) const { return shares_[half].data(); }

  T const* factors(std::int64_t row)
  {
    if (!cfar_.corrections || !cfar_.corrections->by_row)
      return factors_.data();
    auto const by_row = correction(*cfar_.corrections->by_row + row);
    for (std::int64_t i = 0; i != count_; ++i)
      row_factors_[i] = factors_[i] * by_row;
    return row_factors_.data();
  }

  /// What the factor is multiplied by if only some of the cells in the map are finite.
  T correction_for(Counts const& finite, Counts const& in_map) const
  {
    return cfar_.corrections
               ? correction(cfar_.count_entry(finite)) / correction(cfar_.count_entry(in_map))
               : 1;
  }

private:
  T correction(std::int64_t entry) const
  {
    return reinterpret_cast<float const*>(cfar_.corrections->storage->host())[entry];
  }

  primitive::Cfar const& cfar_;
  std::int64_t reach_;
  std::int64_t columns_;
  std::int64_t count_ = 0;
  /// So many entries hold for any patch that is far from the map's ends.
  std::int64_t uniform_count_ = 0;
  std::vector<std::int64_t> ranks_;
  std::array<std::vector<T>, 2> shares_;
  std::vector<T> factors_;
  std::vector<T> row_factors_;
};

} // namespace vsip::impl::cpu
