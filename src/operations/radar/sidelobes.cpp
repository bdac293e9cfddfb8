#include "operations/radar/sidelobes.hpp"

#include "operations/radar/host_spectrum.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

namespace clvsip::radar
{
namespace
{

/// The work is this times the number of peaks.
constexpr std::size_t most_sources = 256;
/// Over the noise's amplitude. Less would hardly change a cell's false-alarm rate.
constexpr double least_sidelobe = 0.5;

double amplitude_of(double decibels) { return std::pow(10, decibels / 20); }
double noise_amplitude_of(Detection const& cell)
{
  return amplitude_of(cell.power_db - cell.snr_db);
}

/// The correlation of the pulse with the weights, with a value between each two lags.
Complex_values interpolated_correlation(Map_axis const& axis)
{
  auto const& pulse = axis.pulse.empty() ? axis.weights : axis.pulse;
  auto const length = static_cast<std::int64_t>(
      axis.kind == Map_axis::Kind::circular_correlation
          ? axis.length
          : std::bit_ceil(2 * std::max(pulse.size(), axis.weights.size()) + 4));
  auto const echo = spectrum_of(pulse, length);
  auto const filter = spectrum_of(axis.weights, length);
  Complex_values product(length);
  std::complex<double> centre;
  for (std::int64_t k = 0; k != length; ++k)
  {
    product[k] = echo[k] * conj(filter[k]);
    centre += std::polar(abs(product[k]), 2 * std::numbers::pi * k / length);
  }
  // The zeros go opposite the middle of the band. A pulse that fills the band is around 0 Hz.
  auto const energy = std::transform_reduce(product.begin(), product.end(), 0.0, std::plus(),
                                            [](auto value) { return abs(value); });
  auto const middle =
      abs(centre) > 0.2 * energy ? std::lround(arg(centre) / (2 * std::numbers::pi) * length) : 0;
  Complex_values padded(2 * length);
  for (std::int64_t k = 0; k != length; ++k)
    padded[k] = cyclic(product, middle - length / 2 + k);
  return signal_of(padded);
}

} // namespace

Point_response::Point_response(std::optional<Map_axis> const& axis)
{
  if (!axis)
    return;
  auto const response = axis->kind == Map_axis::Kind::fft
                            ? spectrum_of(axis->weights, 2 * axis->length)
                            : interpolated_correlation(*axis);
  auto const peak = abs(response[0]);
  auto const is_higher = [&](auto value) { return norm(value) > 1.02 * peak * peak; };
  // Weights that move the peak leave no way to tell from a detection where its target is.
  if (peak == 0 || std::ranges::any_of(response, is_higher))
    return;
  amplitudes_.resize(response.size());
  std::ranges::transform(response, amplitudes_.begin(),
                         [&](auto value) { return std::sqrt(norm(value)) / peak; });
  extent_ = axis->kind == Map_axis::Kind::linear_correlation
                ? std::ssize(axis->weights)
                : std::numeric_limits<std::int64_t>::max();
  is_correlation_ = axis->kind != Map_axis::Kind::fft;
  pulses_ = axis->removes_mean ? std::ssize(axis->weights) : 0;
  ceilings_.resize(amplitudes_.size() / 4 + 1);
  double ceiling = 0;
  for (auto distance = std::ssize(ceilings_); distance-- != 0;)
    ceilings_[distance] = ceiling = std::max({ceiling, at(distance, 1), at(-distance, 1)});
}

std::int64_t Point_response::reach(double level) const
{
  return std::ranges::lower_bound(ceilings_, level, std::greater()) - ceilings_.begin();
}

/// As a target leaves the middle of its cell, its sidelobes grow up to twice as fast as its
/// shoulder does.
double Point_response::straddle(double shoulder) const
{
  double const centred = std::max(cyclic(amplitudes_, -2), cyclic(amplitudes_, 2));
  return std::min(1.0, 2 * std::abs(std::sqrt(shoulder) - centred) / std::max(1 - centred, 1e-3));
}

double Point_response::at(std::int64_t distance, double straddle) const
{
  if (std::abs(distance) > extent_)
    return 0;
  // A delay also moves a pulse's sharp ends past the samples, which shifts its far sidelobes.
  int const spread = is_correlation_ && std::abs(distance) > 3 ? 3 : 1;
  float highest = 0;
  for (int halves = -spread; halves <= spread; ++halves)
    highest = std::max(highest, cyclic(amplitudes_, 2 * distance + halves));
  return std::lerp(cyclic(amplitudes_, 2 * distance), highest / amplitudes_[1], straddle);
}

/// The mean is taken without the window, so it has the sidelobes of a plain sum.
double Point_response::of_mean(std::int64_t source, std::int64_t bin, double straddle) const
{
  if (pulses_ == 0)
    return 0;
  auto const bins = std::ssize(amplitudes_) / 2;
  auto const angle = std::numbers::pi * std::abs(std::abs(source) - 0.5) / bins;
  auto const mean = (bins == pulses_ ? straddle : 1) / (pulses_ * std::sin(angle));
  return std::min(mean, 1.0) * cyclic(amplitudes_, 2 * bin) / amplitudes_[1];
}

struct Sidelobes::Source
{
  Detection detection;
  double amplitude;
  double doppler_straddle;
  double range_straddle;
  /// In range bins. Most peaks are further off, and need no closer look.
  std::int64_t reach;
};

Sidelobes::Sidelobes(std::optional<Map_axis> const& range, std::optional<Map_axis> const& doppler,
                     std::int64_t rows, double threshold)
  : range_(range), doppler_(doppler), range_bins_(range ? range->length : 0), rows_(rows),
    // A fixed threshold may be far above any noise, which has 4 times its amplitude once in 1e7.
    noise_margin_(std::min(std::sqrt(threshold), 4.0))
{
  if (range && range->is_real)
    mirror_ = range->kind == Map_axis::Kind::fft ? -1 : 1;
}

double Sidelobes::amplitude_at(Detection const& cell, Source const& source) const
{
  auto const from = [&](std::int64_t range_bin, std::int64_t doppler_bin) {
    return range_.at(static_cast<std::int64_t>(cell.range_bin) - range_bin, source.range_straddle) *
           (doppler_.at(cell.doppler_bin - doppler_bin, source.doppler_straddle) +
            doppler_.of_mean(doppler_bin, cell.doppler_bin, source.doppler_straddle));
  };
  auto const range_bin = static_cast<std::int64_t>(source.detection.range_bin);
  auto const doppler_bin = source.detection.doppler_bin;
  return source.amplitude *
         (from(range_bin, doppler_bin) + (mirror_ ? from(*mirror_ * range_bin, -doppler_bin) : 0));
}

bool Sidelobes::is_explained(Detection const& cell, std::vector<Source> const& sources) const
{
  auto const noise = noise_amplitude_of(cell);
  double sum = 0;
  double power = 0;
  for (auto const& source : sources)
  {
    auto const distance =
        std::abs(static_cast<std::int64_t>(cell.range_bin - source.detection.range_bin));
    bool const is_near = distance < source.reach ||
                         (distance < range_bins_ && range_bins_ - distance < source.reach);
    if (!is_near || source.detection.channel != cell.channel)
      continue;
    if (auto const sidelobe = amplitude_at(cell, source); sidelobe > least_sidelobe * noise)
    {
      sum += sidelobe;
      power += sidelobe * sidelobe;
    }
  }
  // A few sidelobes may add up in phase, but many do not.
  auto const sidelobes = std::min(sum, 2 * std::sqrt(power));
  // A sidelobe of a target in the middle of its cell meets its bound, but for rounding.
  return sum > 0 && amplitude_of(cell.power_db) <= 1.01 * sidelobes + noise_margin_ * noise;
}

bool Sidelobes::mirrors_itself(std::int64_t range_bin) const
{
  return mirror_ && (*mirror_ * range_bin - range_bin) % range_bins_ == 0;
}

std::vector<Detection> Sidelobes::targets_among(std::vector<Peak> const& peaks) const
{
  auto least_noise = std::numeric_limits<double>::infinity();
  for (auto const& peak : peaks)
    least_noise = std::min(least_noise, noise_amplitude_of(peak.detection));
  std::vector<Detection> targets;
  std::vector<Source> sources;
  for (auto [detection, shoulders] : peaks)
  {
    if (is_explained(detection, sources))
      continue;
    // Only rounding made this peak stronger than its image.
    if (mirrors_itself(detection.range_bin) && -2 * detection.doppler_bin != rows_)
      detection.doppler_bin = std::abs(detection.doppler_bin);
    targets.push_back(detection);
    if (sources.size() == most_sources)
      continue;
    // Its mirror image is no nearer, and may double a sidelobe.
    auto const amplitude = amplitude_of(detection.power_db);
    sources.push_back({detection, amplitude, doppler_.straddle(shoulders[0]),
                       range_.straddle(shoulders[1]),
                       range_.reach(least_sidelobe * least_noise / (2 * amplitude))});
  }
  return targets;
}

} // namespace clvsip::radar
