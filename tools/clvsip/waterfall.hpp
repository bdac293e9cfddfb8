// Spectra over time, in bounded memory however many there are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace tool
{

/// Each row is the mean of a power of two of consecutive segments: the least that makes them fit.
/// The last row may have fewer. The length of the stream need not be known.
class Waterfall
{
public:
  Waterfall(std::size_t most_rows, std::size_t bins) : most_rows_(most_rows), bins_(bins) {}

  /// Takes the power of the next segment. One that is not finite keeps its place in time, but
  /// counts in no mean.
  void add(std::span<float const> power)
  {
    if (segments_ == most_rows_ * group_)
      merge_pairs();
    if (segments_++ / group_ == rows_.size())
      rows_.push_back({std::vector<double>(bins_)});
    if (std::ranges::all_of(power, [](float cell) { return std::isfinite(cell); }))
      rows_.back().add(power, 1);
    else
      ++left_out_;
  }

  std::uint64_t left_out() const { return left_out_; }
  /// The segments in a row.
  std::uint64_t group() const { return group_; }
  std::size_t rows() const { return rows_.size(); }

  /// NaN if all of the row's segments were left out.
  double mean(std::size_t row, std::size_t bin) const
  {
    auto const& [sums, count] = rows_[row];
    return count == 0 ? NAN : sums[bin] / static_cast<double>(count);
  }

private:
  struct Row
  {
    std::vector<double> sums;
    std::uint64_t count = 0;

    void add(auto const& power, std::uint64_t segments)
    {
      std::ranges::transform(sums, power, sums.begin(), std::plus());
      count += segments;
    }
  };

  void merge_pairs()
  {
    for (std::size_t row = 1; row != rows_.size(); ++row)
      if (row % 2 == 0)
        rows_[row / 2] = std::move(rows_[row]);
      else
        rows_[row / 2].add(rows_[row].sums, rows_[row].count);
    rows_.resize((rows_.size() + 1) / 2);
    group_ *= 2;
  }

  std::size_t most_rows_;
  std::size_t bins_;
  std::uint64_t segments_ = 0;
  std::uint64_t group_ = 1;
  std::uint64_t left_out_ = 0;
  std::vector<Row> rows_;
};

} // namespace tool
