// What correlation between a window's cells does to the threshold for a false-alarm rate.
#pragma once

#include "operations/radar/axis_noise.hpp"
#include "operations/radar/false_alarms.hpp"

namespace clvsip::radar
{

/// From the cell under test.
struct Training_cell
{
  std::int64_t row;
  std::int64_t column;

  bool is_before() const
  {
    return std::pair(column, row) < std::pair<std::int64_t, std::int64_t>();
  }
};

struct Window_noise
{
  Covariance down;
  Covariance across;

  std::complex<double> operator()(Training_cell const& a, Training_cell const& b) const
  {
    return down(a.row, b.row) * across(a.column, b.column);
  }
};

/// So many training cells are taken exactly. Any others count by their mean and variance.
inline constexpr std::int64_t most_exact_cells = 256;

/// The threshold factor for these cells, over that for as many independent ones of equal power.
/// None if the cell under test holds no noise.
std::optional<double> correlation_loss(vsip::impl::primitive::Cfar const&,
                                       std::vector<Training_cell>, Window_noise const&,
                                       False_alarms);

} // namespace clvsip::radar
