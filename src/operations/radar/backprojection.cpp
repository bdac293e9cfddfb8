// Backprojection: an inverse transform turns each pulse into a range profile, and one kernel adds
// up the profiles at each pixel's ranges.

#include "operations/linalg/operands.hpp"
#include "operations/signal/segment_parts.hpp"

#include <clvsip/sar.hpp>
#include <vsip/impl/signal/fft_plan.hpp>

namespace clvsip
{
namespace
{

using namespace vsip;
using namespace vsip::impl;

constexpr char const* sar_call = "clvsip::Backprojection";
constexpr double speed_of_light = 299'792'458;

struct Frequency_line
{
  double first;
  double step;
};

/// By least squares, because files often hold frequencies that were rounded to float.
Frequency_line fit_line(std::span<double const> frequencies)
{
  auto const count = static_cast<double>(frequencies.size());
  auto const middle = (count - 1) / 2;
  double sum = 0;
  double moment = 0;
  for (double k = -middle; double const frequency : frequencies)
  {
    sum += frequency - frequencies[0];
    moment += k++ * (frequency - frequencies[0]);
  }
  auto const step = count == 1 ? 0 : 12 * moment / (count * (count * count - 1));
  return {frequencies[0] + sum / count - middle * step, step};
}

Frequency_line even_frequencies(std::span<double const> frequencies)
{
  positive_count(sar_call, "the number of frequencies", frequencies.size());
  if (!std::ranges::all_of(frequencies, [](double f) { return std::isfinite(f); }))
    refuse(sar_call, "a frequency is NaN or infinite.");
  auto const line = fit_line(frequencies);
  for (std::size_t k = 0; k != frequencies.size(); ++k)
    if (auto const error =
            std::abs(line.first + line.step * static_cast<double>(k) - frequencies[k]);
        error > 0.01 * std::abs(line.step))
      refuse(sar_call,
             "frequency {} is {:.6g} Hz from its place at steps of {:.6g} Hz, but they must be "
             "evenly spaced.",
             k, error, line.step);
  return line;
}

std::int64_t period_for(std::size_t frequencies, length_type oversampling)
{
  constexpr auto longest = primitive::Backprojection::longest_period;
  constexpr std::int64_t shortest = 16;
  auto const factor = positive_count(sar_call, "the oversampling", oversampling);
  auto const count = static_cast<std::int64_t>(frequencies);
  if (factor > longest / count)
    refuse(sar_call, "{} frequencies, oversampled {} times, are over the limit of {} range bins.",
           count, factor, longest);
  return std::max(power_of_two_above(count * factor), shortest);
}

Storage_ref tabulated(std::int64_t count, auto const& function)
{
  std::vector<cscalar_f> values(count);
  for (std::int64_t n = 0; n != count; ++n)
    values[n] = cscalar_f(function(n));
  return storage_holding(std::span<cscalar_f const>(values));
}

} // namespace

struct Backprojection::Plan
{
  /// Adds the image of some pulses to `image`, or with `is_first`, sets it to theirs.
  void add(Formula const& history, Formula const& antenna, Image_grid const& grid,
           Region const& image, bool is_first) const
  {
    auto kernel = blank;
    kernel.pulses = history.shape.size[0];
    kernel.grid = {grid.origin, grid.row_step, grid.column_step};
    Temporary const profiles(kernel.type, {2, {kernel.pulses, kernel.pitch()}});
    Temporary const positions(Type::f64, antenna.shape);
    write_profiles(history, profiles.region().operand);
    submit_assignment(positions.region().operand, antenna);
    kernel.profiles = profiles.region().operand.storage;
    kernel.antenna = positions.region().operand.storage;

    auto last = output_stage(image);
    if (auto& sum = last.stores.front().value; !is_first)
      sum = last.add({Op::add, kernel.type, 2, {last.load(image.operand), sum}});
    impl::submit(sar_call, {{idle_stage(image.shape), std::move(last)}, {kernel}});
  }

  void write_profiles(Formula const& history, Operand const& profiles) const
  {
    auto const type = blank.type;
    auto const times = [&](Postfix const& rows, Storage_ref const& factors) {
      return Postfix(Op::mul, type, {rows, Operand{factors.get(), type, 0, {0, 1}}});
    };
    auto const pulses = history.shape.size[0];
    Shape const periods{2, {pulses, blank.period}};
    {
      Temporary const uncentred(type, periods);
      Fft_plan const inverse{sar_call, type, type, periods, 1, Fft_plan::Scope::one_axis_resizing,
                             false,    1};
      inverse.submit(times(history, gains).over(history.shape), uncentred.region());
      submit_assignment(profiles, times(uncentred.formula(), centring).over(periods));
    }
    auto repeats = profiles;
    repeats.offset += blank.period;
    submit_assignment(repeats, Postfix(profiles).over({2, {pulses, blank.taps - 1}}));
  }

  std::int64_t frequencies;
  primitive::Backprojection blank;
  /// For each frequency, what undoes the interpolation's response.
  Storage_ref gains;
  /// For each bin, what moves the middle frequency to zero, where the profile varies least.
  Storage_ref centring;
};

Backprojection::Backprojection(std::span<double const> frequencies,
                               Backprojection_options const& options)
{
  using std::numbers::pi;
  auto const line = even_frequencies(frequencies);
  auto const count = std::ssize(frequencies);
  auto const middle = count / 2;
  auto const period = period_for(frequencies.size(), options.oversampling);
  bool const is_cubic = options.interpolation == Range_interpolation::cubic;
  primitive::Backprojection const blank{
      .type = Type::cf32,
      .profiles = nullptr,
      .antenna = nullptr,
      .pulses = 0,
      .period = period,
      .taps = is_cubic ? 4 : 2,
      .bins_per_metre = 2 * line.step * static_cast<double>(period) / speed_of_light,
      .turns_per_metre =
          2 * (line.first + line.step * static_cast<double>(middle)) / speed_of_light,
      .grid = {}};

  auto const gain = [&](std::int64_t k) {
    auto const angle = pi * static_cast<double>(k - middle) / static_cast<double>(period);
    auto const droop = angle == 0 ? 1 : std::pow(std::sin(angle) / angle, blank.taps);
    // The cubic weights add up to 6, and centre on the second sample.
    return is_cubic ? std::polar(1 / (6 * droop), -2 * angle) : 1 / droop;
  };
  auto const centring = [&](std::int64_t bin) {
    return std::polar(1.0, -2 * pi * static_cast<double>(bin * middle % period) /
                               static_cast<double>(period));
  };
  plan_ = std::make_shared<Plan>(
      Plan{count, blank, tabulated(count, gain), tabulated(period, centring)});
}

void Backprojection::submit(Formula const& history, Formula const& antenna, Image_grid const& grid,
                            Region const& image) const
{
  auto const pulses = history.shape.size[0];
  if (history.shape.size[1] != plan_->frequencies)
    refuse(sar_call, "the history is {}, but must be pulses x {} frequencies.",
           to_string(history.shape), plan_->frequencies);
  if (antenna.shape != Shape{2, {pulses, 4}})
    refuse(sar_call,
           "the antenna is {}, but each of the {} pulses needs a row of x, y, z and the reference "
           "range.",
           to_string(antenna.shape), pulses);
  for (auto const& point : {grid.origin, grid.row_step, grid.column_step})
    if (!std::isfinite(point[0] + point[1] + point[2]))
      refuse(sar_call, "a coordinate of the grid is NaN or infinite.");
  if (pulses == 0 || image.shape.count() == 0)
    return static_cast<void>(
        submit_assignment(image.operand, Postfix(Scalar{Type::cf32}).over(image.shape)));

  // The profiles are many times as large as the history, so they are made 256 MiB at a time.
  constexpr std::int64_t batch_bins = 1 << 25;
  auto const batch = batch_bins / plan_->blank.period;
  for (std::int64_t first = 0; first < pulses; first += batch)
  {
    auto const count = std::min(batch, pulses - first);
    plan_->add(skipping(history, first).over({2, {count, plan_->frequencies}}),
               skipping(antenna, first).over({2, {count, 4}}), grid, image, first == 0);
  }
}

} // namespace clvsip
