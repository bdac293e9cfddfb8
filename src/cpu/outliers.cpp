#include "cpu/outliers.hpp"

#include "cpu/simd.hpp"

#include <bit>

namespace vsip::impl::cpu
{
namespace
{

/// Magnitudes have the order of their bits, and the greatest of integers is quick to find.
template <typename R>
R peak_by_bits(R const* values, std::int64_t count)
{
  using Bits = std::conditional_t<sizeof(R) == 4, std::int32_t, std::int64_t>;
  Bits peak = 0;
#pragma omp simd reduction(max : peak)
  for (std::int64_t i = 0; i < count; ++i)
    peak = std::max(peak, std::bit_cast<Bits>(values[i]) & std::numeric_limits<Bits>::max());
  return std::bit_cast<R>(peak);
}

template <typename R>
R peak_in_vectors(std::span<R const> values)
{
  return visit_simd([&]<Simd Level>() {
    return Compiled_for<Level>::template run<peak_by_bits<R>>(values.data(), std::ssize(values));
  });
}

} // namespace

float peak_of(std::span<float const> values) { return peak_in_vectors(values); }
double peak_of(std::span<double const> values) { return peak_in_vectors(values); }

} // namespace vsip::impl::cpu
