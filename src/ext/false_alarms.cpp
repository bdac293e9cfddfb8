// With power in units of one look's mean, a cell is Gamma(looks) distributed. So for every rule the
// rate is the integral, over the cell's density at x, of the chance that the noise level is below
// x / factor.

#include "ext/false_alarms.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/tools/toms748_solve.hpp>

#include <cmath>

namespace clvsip::ext
{
namespace
{

using vsip::impl::Cfar_core;
using In_double = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double chance_of_noise_below(double level, Cfar_core const& cfar, double looks)
{
  auto const cells = static_cast<double>(cfar.training_cells());
  auto const mean_is_below = [&](double count) {
    return boost::math::gamma_p(count * looks, count * level, In_double());
  };
  if (cfar.rule == Cfar_core::Rule::mean)
    return mean_is_below(cells);
  if (cfar.rule == Cfar_core::Rule::greater_half)
    return std::pow(mean_is_below(cells / 2), 2);
  auto const rank = static_cast<double>(cfar.rank);
  return boost::math::ibeta(rank, cells - rank + 1, mean_is_below(1), In_double());
}

/// By the trapezoid rule in log x, which converges geometrically for a smooth bump like this one.
double false_alarm_rate(double factor, Cfar_core const& cfar, double looks, double least_rate)
{
  // The narrowest feature is the rise of the noise level's distribution, or the cell's own tail.
  auto const depth = 20 - std::log(least_rate);
  auto const step = 0.5 / std::sqrt(looks * static_cast<double>(cfar.training_cells()) + depth);
  auto const scale = std::lgamma(looks);
  double rate = 0;
  for (auto u = std::log(2 * (looks + depth)); true; u -= step)
  {
    auto const x = std::exp(u);
    auto const term =
        std::exp(looks * u - x - scale) * chance_of_noise_below(x / factor, cfar, looks);
    rate += term * step;
    if (x < looks && term <= 1e-12 * rate)
      return rate;
  }
}

} // namespace

double threshold_factor(Cfar_core const& cfar, double rate, std::size_t looks)
{
  auto const excess = [&](double log_factor) {
    auto const found =
        false_alarm_rate(std::exp(log_factor), cfar, static_cast<double>(looks), rate);
    return std::log(std::max(found / rate, 1e-9));
  };
  constexpr double widest = 120;
  std::uintmax_t iterations = 100;
  auto const [low, high] = boost::math::tools::toms748_solve(
      excess, -widest, widest, [](double a, double b) { return std::abs(a - b) < 1e-10; },
      iterations);
  return std::exp((low + high) / 2);
}

} // namespace clvsip::ext
