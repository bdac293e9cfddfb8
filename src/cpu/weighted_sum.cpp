#include "cpu/weighted_sum.hpp"

#include "cpu/pack.hpp"

#include <algorithm>
#include <vector>

namespace vsip::impl::cpu
{
namespace
{

constexpr std::int64_t batch_terms = 256;
/// More terms than this are summed in halves, or the batches' rounding errors would add up.
constexpr std::size_t most_serial_terms = 64 * batch_terms;

template <typename T>
struct Batch
{
  T const* weights;
  T const* const* lines;
  std::int64_t terms;
  bool is_first;
};

/// `Packs` packs of sums from the kth on, which stay in registers through the whole batch.
template <typename P, int Packs, typename T>
VSIP_IMPL_INLINED void sum_packs(T* sums, std::int64_t k, Batch<T> const& batch)
{
  constexpr std::int64_t step = sizeof(P) / sizeof(T);
  // By the real parts of the weights, and by the imaginary ones.
  P straight[Packs] = {};
  P crossed[Packs] = {};
  for (std::int64_t t = 0; t != batch.terms; ++t)
  {
    auto const* const line = batch.lines[t] + k;
    auto const* const weight = reinterpret_cast<Real_of<T> const*>(batch.weights + t);
    VSIP_IMPL_UNROLLED
    for (int p = 0; p != Packs; ++p)
    {
      auto const values = load<P>(line + p * step);
      straight[p] += values * weight[0];
      if constexpr (Complex<T>)
        crossed[p] += values * weight[1];
    }
  }
  VSIP_IMPL_UNROLLED
  for (int p = 0; p != Packs; ++p)
  {
    if constexpr (Complex<T>)
      straight[p] += swapped(crossed[p]) * in_each_lane<P>(-1, 1);
    auto* const to = sums + k + p * step;
    store(to, batch.is_first ? straight[p] : load<P>(to) + straight[p]);
  }
}

/// Takes as many sums as it can with these packs, and leaves the rest to fewer or narrower ones.
template <typename T, int Bytes, int Packs>
VSIP_IMPL_INLINED void sum_from(T* sums, std::int64_t k, std::int64_t count, Batch<T> batch)
{
  constexpr std::int64_t step = Packs * std::int64_t{Bytes / sizeof(T)};
  for (; k + step <= count; k += step)
    sum_packs<Pack<Real_of<T>, Bytes>, Packs>(sums, k, batch);
  if constexpr (Packs > 1)
    sum_from<T, Bytes, Packs / 2>(sums, k, count, batch);
  else if constexpr (Bytes > sizeof(T))
    sum_from<T, Bytes / 2, 1>(sums, k, count, batch);
}

} // namespace

template <typename T>
void weighted_sum(T* sums, std::int64_t count, T const* weights, std::span<T const* const> lines)
{
  static auto const sum = visit_simd([]<Simd Level>() {
    // Enough sums to keep two units of four cycles busy.
    return compiled<Level, sum_from<T, vector_bytes(Level), Complex<T> ? 4 : 8>>;
  });
  if (auto const half = lines.size() / 2; lines.size() > most_serial_terms)
  {
    std::vector<T> rest(count);
    weighted_sum(sums, count, weights, lines.first(half));
    weighted_sum(rest.data(), count, weights + half, lines.subspan(half));
    std::transform(rest.begin(), rest.end(), sums, sums, std::plus());
    return;
  }
  for (std::int64_t t = 0; t < std::ssize(lines); t += batch_terms)
    sum(sums, 0, count,
        {weights + t, lines.data() + t, std::min(batch_terms, std::ssize(lines) - t), t == 0});
}

template void weighted_sum(float*, std::int64_t, float const*, std::span<float const* const>);
template void weighted_sum(double*, std::int64_t, double const*, std::span<double const* const>);
template void weighted_sum(complex<float>*, std::int64_t, complex<float> const*,
                           std::span<complex<float> const* const>);
template void weighted_sum(complex<double>*, std::int64_t, complex<double> const*,
                           std::span<complex<double> const* const>);

} // namespace vsip::impl::cpu
