// Finds the outputs of overlap-save that an outlier has spoiled, though it is no term of theirs.
//
// A transform spreads the rounding errors of its largest inputs over all its outputs. So an output
// is *masked* if all its own inputs are far smaller. Output k has inputs k to k + order.
#pragma once

#include "cpu/ranges.hpp"

#include <vsip/impl/ir/scalar_math.hpp>

#include <span>

namespace vsip::impl::cpu
{

/// The largest magnitude. It is not finite if any value is not.
float peak_of(std::span<float const>);
double peak_of(std::span<double const>);

/// The level up to which a block's inputs are masked, as in kernels/filter/outliers.cl.
template <typename T>
Real_of<T> masking_level(std::span<T const> inputs)
{
  using R = Real_of<T>;
  return peak_of({reinterpret_cast<R const*>(inputs.data()), inputs.size_bytes() / sizeof(R)}) /
         1024;
}

/// Calls `visit` with each longest run of outputs whose inputs have no part above `level`. Where
/// there is none, it reads about one input in `order`.
template <typename T>
void for_each_quiet_run(T const* inputs, std::int64_t order, Range outputs, Real_of<T> level,
                        auto const& visit)
{
  auto const is_quiet = [&](std::int64_t i) {
    return std::abs(real_part(inputs[i])) <= level && std::abs(imag_part(inputs[i])) <= level;
  };
  for (auto k = outputs.first; k < outputs.end;)
  {
    auto loud = k + order;
    while (loud >= k && is_quiet(loud))
      --loud;
    if (loud < k)
    {
      loud = k + order + 1;
      while (loud < outputs.end + order && is_quiet(loud))
        ++loud;
      visit(Range{k, loud - order});
    }
    k = loud + 1;
  }
}

} // namespace vsip::impl::cpu
