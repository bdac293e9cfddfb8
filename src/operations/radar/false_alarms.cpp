// With power in units of one look's mean, a cell is Gamma(looks) distributed. So for every rule the
// rate is the integral, over the cell's density at x, of the chance that the noise level is below
// x / factor.

#include "operations/radar/false_alarms.hpp"

#include "operations/radar/falling_root.hpp"

#include <boost/math/special_functions/beta.hpp>

#include <cmath>

namespace clvsip::radar
{
namespace
{

using vsip::impl::primitive::Cfar;
namespace policies = boost::math::policies;
/// Far out in a tail, a Gamma function in the denominator overflows, and the chance is rightly 0.
using In_double = policies::policy<policies::promote_double<false>,
                                   policies::overflow_error<policies::ignore_error>>;

double chance_of_noise_below(double level, primitive::Cfar const& cfar,
                             primitive::Cfar::Counts const& halves, double looks)
{
  auto const cells = halves[0] + halves[1];
  auto const mean_is_below = [&](double count) {
    return count == 0 ? 1 : gamma_below(count * looks, count * level);
  };
  if (cfar.rule == primitive::Cfar::Rule::mean)
    return mean_is_below(cells);
  if (cfar.rule == primitive::Cfar::Rule::greater_half)
    return mean_is_below(halves[0]) * mean_is_below(halves[1]);
  if (cfar.rule == primitive::Cfar::Rule::smaller_half)
  {
    auto const [first, second] = std::pair(mean_is_below(halves[0]), mean_is_below(halves[1]));
    return halves[0] == 0 || halves[1] == 0 ? first * second : first + second - first * second;
  }
  auto const rank = static_cast<double>(cfar.rank_among(cells));
  return boost::math::ibeta(rank, cells - rank + 1, mean_is_below(1), In_double());
}

/// By the trapezoid rule in log x, which converges geometrically for a smooth bump like this one.
double false_alarm_rate(double factor, primitive::Cfar const& cfar,
                        primitive::Cfar::Counts const& halves, False_alarms const& wanted)
{
  // The narrowest feature is the rise of the noise level's distribution, or the cell's own tail.
  auto const looks = wanted.looks;
  auto const depth = 20 - std::log(wanted.rate);
  auto const step = 0.5 / std::sqrt(looks * static_cast<double>(halves[0] + halves[1]) + depth);
  auto const scale = std::lgamma(looks);
  double rate = 0;
  for (auto u = std::log(looks + std::sqrt(2 * looks * depth) + 2 * depth); true; u -= step)
  {
    auto const x = std::exp(u);
    auto const term =
        std::exp(looks * u - x - scale) * chance_of_noise_below(x / factor, cfar, halves, looks);
    rate += term * step;
    if (x < looks && term <= 1e-12 * rate)
      return rate;
  }
}

} // namespace

double threshold_factor(primitive::Cfar const& cfar, primitive::Cfar::Counts const& halves,
                        False_alarms const& wanted)
{
  auto const excess = [&](double log_factor) {
    auto const found = false_alarm_rate(std::exp(log_factor), cfar, halves, wanted);
    return std::log(std::max(found / wanted.rate, 1e-9));
  };
  auto const with_known_noise =
      boost::math::gamma_q_inv(wanted.looks, wanted.rate, In_double()) / wanted.looks;
  return std::exp(falling_root(excess, std::log(with_known_noise), 0.25 / std::sqrt(wanted.looks)));
}

/// Its median, by Tukey's formula.
double ranked_share(primitive::Cfar const& cfar, std::int64_t cells)
{
  return (3.0 * cfar.rank_among(cells) - 1) / (3.0 * cells + 1);
}

double gamma_below(double shape, double x)
{
  if (shape < 1e6)
    return boost::math::gamma_p(shape, x, In_double());
  // Boost's series grows with the shape, but the cube root is then normal (Wilson and Hilferty).
  auto const variance = 1 / (9 * shape);
  return std::erfc((1 - variance - std::cbrt(x / shape)) / std::sqrt(2 * variance)) / 2;
}

double gamma_quantile(double shape, double share)
{
  return boost::math::gamma_p_inv(shape, share, In_double());
}

} // namespace clvsip::radar
