#include "cpu/fft/band_transform.hpp"

#include "cpu/fft/plan_cache.hpp"
#include "cpu/fft/roots.hpp"
#include "ir/numerics/chirp.hpp"

#include <span>

namespace vsip::impl::cpu
{
namespace
{

/// A block up to this size goes through its remaining passes in the first-level cache.
constexpr std::int64_t cached_block_bytes = 1 << 14;

/// The passes' radices, and then the leaves'. Those have no twiddles, so take the largest they can.
std::vector<std::int64_t> radices_of(std::int64_t rows)
{
  std::vector<std::int64_t> radices;
  for (std::int64_t const radix : {8, 7, 5, 4, 3, 2, 11, 13})
    // 4 x 4 is better than 8 x 2.
    while (rows % radix == 0 && !(radix == 8 && rows % 32 == 16))
    {
      radices.push_back(radix);
      rows /= radix;
    }
  if (radices.empty() || radices.front() > Fft_kernels<float>::largest_leaf)
    radices.insert(radices.begin(), 1);
  std::ranges::reverse(radices);
  return radices;
}

} // namespace

bool is_smooth(std::int64_t length)
{
  return !has_factor_above(length, Fft_kernels<float>::largest_radix);
}

template <typename R>
std::shared_ptr<Band_transform<R> const> Band_transform<R>::of(std::int64_t rows)
{
  return cached_plan<Band_transform>({Plan_key::Family::band, type_of<C>, rows}, [&] {
    return std::make_unique<Band_transform>(rows, Kernels::get());
  });
}

template <typename R>
Band_transform<R>::Band_transform(std::int64_t rows, Kernels const& kernels) : leaf_rows_{0}
{
  auto const radices = radices_of(rows);
  leaf_kernels_ = &kernels.radix[radices.back()];

  Roots<R> const root(rows);
  for (auto const radix : std::span(radices).first(radices.size() - 1))
  {
    auto const blocks = std::ssize(leaf_rows_);
    auto const distance = rows / blocks / radix;
    auto& twiddles =
        passes_.emplace_back(Pass{&kernels.radix[radix], radix, distance, {}}).twiddles;
    twiddles.reserve(distance * (radix - 1));
    for (std::int64_t j = 0; j != distance; ++j)
      for (std::int64_t q = 1; q != radix; ++q)
        twiddles.push_back(root(j * q * blocks));
    // Output q of a pass has the frequencies whose next digit is q.
    for (std::int64_t q = 1; q != radix; ++q)
      for (std::int64_t block = 0; block != blocks; ++block)
        leaf_rows_.push_back(leaf_rows_[block] + q * distance);
  }
}

template <typename R>
std::int64_t Band_transform<R>::table_bytes() const
{
  auto bytes = leaf_rows_.capacity() * sizeof(std::int64_t);
  for (auto const& pass : passes_)
    bytes += pass.twiddles.capacity() * sizeof(C);
  return static_cast<std::int64_t>(bytes);
}

/// Takes `blocks` neighbouring blocks through the passes from `first` on. It goes depth first, so
/// that each level of the cache sees as many passes as it can.
template <typename R>
template <bool Inverse>
void Band_transform<R>::run_passes(Band const& band, std::size_t first, std::int64_t blocks) const
{
  if (first == passes_.size())
    return;
  auto const& pass = passes_[first];
  auto const block_size = pass.radix * pass.distance * band.width;
  bool const splits = band.threads == 1 ? blocks > 1 && block_size * std::int64_t{sizeof(C)} * 2 >
                                                            cached_block_bytes
                                        : blocks >= ranges_per_thread / 2 * band.threads;
  if (splits)
    return for_each_range(blocks, band.threads, [&](Range range) {
      for (auto block = range.first; block != range.end; ++block)
        run_passes<Inverse>({band.data + block * block_size, band.width}, first, 1);
    });

  if constexpr (Inverse)
    run_passes<Inverse>(band, first + 1, blocks * pass.radix);
  auto const kernel = Inverse ? pass.kernels->inverse_pass : pass.kernels->forward_pass;
  for_each_range(pass.distance, band.threads, [&](Range butterflies) {
    kernel({band.data, band.width, blocks, pass.distance, pass.twiddles.data()}, butterflies);
  });
  if constexpr (!Inverse)
    run_passes<Inverse>(band, first + 1, blocks * pass.radix);
}

template <typename R>
void Band_transform<R>::run_leaves(Band const& band, auto* spectrum, std::int64_t stride,
                                   auto kernel, auto... scale) const
{
  auto const count = std::ssize(leaf_rows_);
  for_each_range(count, band.threads, [&](Range range) {
    kernel({band.data, band.width, &leaf_rows_[range.first], range.end - range.first, stride,
            count * stride},
           spectrum + range.first * stride, scale...);
  });
}

template <typename R>
void Band_transform<R>::forward(Band const& band, C* spectrum, std::int64_t stride, R scale) const
{
  run_passes<false>(band, 0, 1);
  run_leaves(band, spectrum, stride, leaf_kernels_->forward_leaves, scale);
}

template <typename R>
void Band_transform<R>::inverse(Band const& band, C const* spectrum, std::int64_t stride) const
{
  run_leaves(band, spectrum, stride, leaf_kernels_->inverse_leaves);
  run_passes<true>(band, 0, 1);
}

template <typename R>
void Band_transform<R>::filter(Band const& band, C const* response, std::int64_t stride) const
{
  run_passes<false>(band, 0, 1);
  run_leaves(band, response, stride, leaf_kernels_->filter_leaves);
  run_passes<true>(band, 0, 1);
}

template class Band_transform<float>;
template class Band_transform<double>;

} // namespace vsip::impl::cpu
