#include <clvsip/impl/design.hpp>
#include <clvsip/windows.hpp>

#include <fmt/format.h>

#include <numbers>
#include <numeric>
#include <vector>

namespace vsip::impl
{
namespace
{

using std::numbers::pi;

constexpr char const* resampler = "clvsip::Resampler";
/// A resampler's tables grow with its factors.
constexpr std::int64_t largest_factor = 1 << 20;

// The default resampling filter, which is that of SciPy's resample_poly.
constexpr length_type zero_crossings = 10;
constexpr double kaiser_beta = 5;

/// `turns` is between -1 and 1.
std::uint64_t fixed_point(double turns)
{
  auto const high = std::round(std::ldexp(turns, 32));
  auto const low = std::llround(std::ldexp(std::ldexp(turns, 32) - high, 32));
  return (static_cast<std::uint64_t>(std::llround(high)) << 32) + static_cast<std::uint64_t>(low);
}

/// The response, `time` samples from its middle, of a filter that passes up to `edge` turns a
/// sample.
double ideal_low_pass(double edge, double time)
{
  return time == 0 ? 2 * edge : std::sin(2 * pi * edge * time) / (pi * time);
}

void require_factors(length_type up, length_type down)
{
  if (std::max(positive_count(resampler, "up", up), positive_count(resampler, "down", down)) >
      largest_factor)
    reject(resampler,
           fmt::format("the ratio is {} / {}, but neither may exceed {}. Resample in two steps.",
                       up, down, largest_factor));
}

} // namespace

void require_sample_rate(char const* call, double sample_rate)
{
  if (!std::isfinite(sample_rate) || sample_rate <= 0)
    reject(call, fmt::format("the sample rate is {}, but must be positive.", sample_rate));
}

std::uint64_t turns_per_sample(char const* call, double frequency, double sample_rate)
{
  require_sample_rate(call, sample_rate);
  if (!std::isfinite(frequency))
    reject(call, fmt::format("the frequency is {}, but must be finite.", frequency));
  // Both remainders are exact, so the quotient has twice the digits of a double.
  auto const aliased = std::fmod(frequency, sample_rate);
  auto const turns = aliased / sample_rate;
  return fixed_point(turns) + fixed_point(std::fma(-turns, sample_rate, aliased) / sample_rate);
}

void check_bands(char const* call, Bands const& bands)
{
  auto const& [edges, passes_zero, sample_rate] = bands;
  require_sample_rate(call, sample_rate);
  for (double below = 0; double const edge : edges)
    if (!(edge > std::exchange(below, edge) && edge < sample_rate / 2))
      reject(call, fmt::format(
                       "the cutoff is {}{} between 0 and half the sample rate, {}.", *edges.begin(),
                       edges.size() == 1 ? ", but must lie"
                                         : fmt::format(" to {}, but must rise", edges.begin()[1]),
                       sample_rate / 2));
}

void apply_sinc(char const* call, std::span<double> window, Bands const& bands)
{
  positive_count(call, "the window's length", window.size());
  check_bands(call, bands);
  auto const& [edges, passes_zero, sample_rate] = bands;
  // In turns a sample: the start and the end of each band that passes.
  std::vector<double> bounds(passes_zero ? 1 : 0);
  for (double const edge : edges)
    bounds.push_back(edge / sample_rate);
  if (bounds.size() % 2 == 1)
  {
    if (window.size() % 2 == 0)
      reject(call,
             fmt::format("{} taps cannot pass half the sample rate. Use a window of odd length.",
                         window.size()));
    bounds.push_back(0.5);
  }

  auto const unit_gain_at = passes_zero ? 0 : bounds[1] == 0.5 ? 0.5 : (bounds[0] + bounds[1]) / 2;
  double gain = 0;
  for (double time = (1 - static_cast<double>(window.size())) / 2; auto& tap : window)
  {
    double ideal = 0;
    for (std::size_t b = 0; b != bounds.size(); b += 2)
      ideal += ideal_low_pass(bounds[b + 1], time) - ideal_low_pass(bounds[b], time);
    tap *= ideal;
    gain += tap * std::cos(2 * pi * unit_gain_at * time++);
  }
  if (!std::isnormal(gain))
    reject(call,
           fmt::format("with this window the gain is {}, which cannot be scaled to 1.", gain));
  for (auto& tap : window)
    tap /= gain;
}

Resampling resampling_with(length_type taps, length_type up, length_type down)
{
  positive_count(resampler, "the number of taps", taps);
  require_factors(up, down);
  return {up, down, static_cast<double>(taps - 1) / static_cast<double>(2 * down)};
}

Default_resampling default_resampling(length_type up, length_type down)
{
  positive_count(resampler, "up", up);
  positive_count(resampler, "down", down);
  auto const common = std::gcd(up, down);
  up /= common;
  down /= common;
  require_factors(up, down);

  auto const factor = std::max(up, down);
  auto const half = factor == 1 ? 0 : zero_crossings * factor;
  // Zeros before the filter make its delay a whole number of outputs.
  auto const delay = (half + down - 1) / down;
  Packed<1, double> const taps({delay * down + half + 1});
  std::ranges::fill(taps.values(), 0);
  auto const filter = taps.values().last(2 * half + 1);
  auto const window = clvsip::kaiser<double>(filter.size(), kaiser_beta);
  for (index_type i = 0; i != filter.size(); ++i)
    filter[i] = window.get(i);
  if (factor != 1)
    apply_sinc(resampler, filter, {{0.5}, true, static_cast<double>(factor)});
  for (auto& tap : filter)
    tap *= static_cast<double>(up);
  return {{up, down, static_cast<double>(delay)}, taps};
}

} // namespace vsip::impl
