#include "operations/radar/axis_noise.hpp"

#include <algorithm>

namespace clvsip::radar
{

void Covariance::turn_phases()
{
  auto const cells = std::ssize(band_) / pitch_;
  Complex_values turns(cells, 1);
  for (std::int64_t i = 1; i < cells && pitch_ > 1; ++i)
    turns[i] = turns[i - 1] * std::polar(1.0, -arg(at(first_ + i - 1, 1)));
  for (std::int64_t i = 0; i != cells; ++i)
    for (std::int64_t lag = 1; lag != std::min(pitch_, cells - i); ++lag)
      at(first_ + i, lag) *= turns[i + lag] * conj(turns[i]);
}

Axis_noise::Axis_noise(std::optional<Map_axis> const& axis) : axis_(axis ? &*axis : nullptr)
{
  if (!axis || axis->kind != Map_axis::Kind::fft)
    return;
  auto squares = axis->weights;
  for (auto& weight : squares)
    weight = norm(weight);
  by_lag_ = spectrum_of(squares, axis->length);
  if (axis->removes_mean)
    of_mean_ = spectrum_of(axis->weights, axis->length);
  for (auto& share : of_mean_)
    share /= std::sqrt(axis->weights.size());
}

Covariance Axis_noise::around(std::int64_t bin, std::int64_t first, std::int64_t last,
                              std::int64_t lags) const
{
  lags = axis_ ? std::min(lags, last - first) : 0;
  Covariance cells(first, last, lags);
  for (std::int64_t lag = 0; lag <= lags; ++lag)
    if (!axis_)
      std::ranges::fill(cells.band_, 1);
    else if (axis_->kind == Map_axis::Kind::fft)
      fill_for_fft(cells, bin, last, lag);
    else
      fill_for_correlation(cells, bin, last, lag);
  cells.turn_phases();
  return cells;
}

void Axis_noise::fill_for_fft(Covariance& cells, std::int64_t bin, std::int64_t last,
                              std::int64_t lag) const
{
  for (auto i = cells.first_; i + lag <= last; ++i)
  {
    cells.at(i, lag) = cyclic(by_lag_, lag);
    if (!of_mean_.empty())
      cells.at(i, lag) -= cyclic(of_mean_, bin + i + lag) * conj(cyclic(of_mean_, bin + i));
  }
}

/// Two cells share the samples that both replicas cover. The nearer they are, the more of those lie
/// before the end of the pulse, so one sum grows through all of them.
void Axis_noise::fill_for_correlation(Covariance& cells, std::int64_t bin, std::int64_t last,
                                      std::int64_t lag) const
{
  auto const& replica = axis_->weights;
  auto const taps = std::ssize(replica);
  auto const samples = static_cast<std::int64_t>(axis_->length);
  bool const is_linear = axis_->kind == Map_axis::Kind::linear_correlation;
  std::complex<double> sum;
  std::int64_t n = 0;
  for (auto i = last - lag; i >= cells.first_; --i)
  {
    for (; n < (is_linear ? std::min(taps, samples - (bin + i + lag)) : taps); ++n)
      if (auto const other = n + lag < samples ? n + lag : n + lag - samples; other < taps)
        sum += conj(replica[n]) * replica[other];
    cells.at(i, lag) = sum;
  }
}

std::int64_t Axis_noise::notched_bins() const
{
  constexpr double least_loss = 1e-3;
  auto bins = of_mean_.empty() ? 0 : std::ssize(of_mean_) / 2 + 1;
  while (bins > 0 && norm(of_mean_[bins - 1]) < least_loss * by_lag_[0].real())
    --bins;
  return bins;
}

std::int64_t Axis_noise::faded_bins() const
{
  return axis_ && axis_->kind == Map_axis::Kind::linear_correlation ? std::ssize(axis_->weights) - 1
                                                                    : 0;
}

} // namespace clvsip::radar
