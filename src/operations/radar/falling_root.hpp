// The root of a falling function.
#pragma once

#include <boost/math/tools/toms748_solve.hpp>

#include <cmath>
#include <utility>

namespace clvsip::radar
{

/// Walks from the guess, in steps that double, until it has passed the root.
double falling_root(auto const& function, double guess, double step)
{
  auto from = guess;
  auto at_from = function(from);
  step = std::copysign(step, at_from);
  auto to = from + step;
  auto at_to = function(to);
  while (at_from * at_to > 0)
  {
    step *= 2;
    from = std::exchange(to, to + step);
    at_from = std::exchange(at_to, function(to));
  }
  if (step < 0)
  {
    std::swap(from, to);
    std::swap(at_from, at_to);
  }
  std::uintmax_t iterations = 100;
  auto const [low, high] = boost::math::tools::toms748_solve(
      function, from, to, at_from, at_to, [](double a, double b) { return b - a < 1e-9; },
      iterations);
  return (low + high) / 2;
}

} // namespace clvsip::radar
