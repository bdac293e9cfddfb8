// Spectra over time, in bounded memory however many there are.
#pragma once

#include <algorithm>
#include <cstdint>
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

  /// The sums to which the power of the next segment must be added.
  std::span<double> next_segment()
  {
    if (segments_ == most_rows_ * group_)
      merge_pairs();
    auto const row = segments_++ / group_;
    if (row == sums_.size())
      sums_.emplace_back(bins_);
    return sums_[row];
  }

  std::uint64_t segments() const { return segments_; }
  /// The segments in a row.
  std::uint64_t group() const { return group_; }
  std::size_t rows() const { return sums_.size(); }

  double mean(std::size_t row, std::size_t bin) const
  {
    return sums_[row][bin] / static_cast<double>(std::min(group_, segments_ - row * group_));
  }

private:
  void merge_pairs()
  {
    for (std::size_t row = 1; row != sums_.size(); ++row)
      if (row % 2 == 0)
        sums_[row / 2] = std::move(sums_[row]);
      else
        for (std::size_t bin = 0; bin != bins_; ++bin)
          sums_[row / 2][bin] += sums_[row][bin];
    sums_.resize((sums_.size() + 1) / 2);
    group_ *= 2;
  }

  std::size_t most_rows_;
  std::size_t bins_;
  std::uint64_t segments_ = 0;
  std::uint64_t group_ = 1;
  std::vector<std::vector<double>> sums_;
};

} // namespace tool
