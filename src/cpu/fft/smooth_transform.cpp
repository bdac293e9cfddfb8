#include "cpu/fft/smooth_transform.hpp"

#include "cpu/fft/plan_cache.hpp"
#include "cpu/fft/roots.hpp"

namespace vsip::impl::cpu
{

template <typename R>
bool Smooth_transform<R>::takes(std::int64_t length)
{
  return is_smooth(length) && length % 4 == 0 && length != 4;
}

template <typename R>
std::shared_ptr<Smooth_transform<R> const> Smooth_transform<R>::of(std::int64_t length)
{
  return cached_plan<Smooth_transform>({Plan_key::Family::smooth, type_of<C>, length},
                                       [&] { return std::make_unique<Smooth_transform>(length); });
}

template <typename R>
Smooth_transform<R>::Smooth_transform(std::int64_t length)
  : radix_(length % 8 == 0 && length >= 32 ? 8 : 4), rows_(length / radix_),
    kernels_(Fft_kernels<R>::get(std::min(radix_, rows_))),
    groups_(ceil_div(rows_, kernels_.lanes)),
    twiddles_(groups_ * (radix_ - 1) * kernels_.lanes * sizeof(C)), columns_(rows_, kernels_)
{
  Roots<R> const root(length);
  auto const lanes = kernels_.lanes;
  auto* twiddle = twiddles_.as<C>();
  for (std::int64_t group = 0; group != groups_; ++group)
    for (std::int64_t q = 1; q != radix_; ++q)
      for (std::int64_t lane = 0; lane != lanes; ++lane)
        *twiddle++ = root(q * (std::min(group * lanes, rows_ - lanes) + lane));
}

template <typename R>
std::int64_t Smooth_transform<R>::scratch_bytes() const
{
  return Aligned_buffer::round_up(rows_ * radix_ * sizeof(C));
}

template <typename R>
auto Smooth_transform<R>::band_in(Workspace workspace) const -> Band
{
  return {reinterpret_cast<C*>(workspace.scratch), radix_, workspace.threads};
}

/// The last group may overlap the one before, so they go to the same thread.
template <typename R>
void Smooth_transform<R>::for_each_range_of_groups(int threads, auto const& work) const
{
  auto const count = std::max<std::int64_t>(1, groups_ - 1);
  for_each_range(count, threads, [&](Range range) {
    work(Range{range.first, range.end == count ? groups_ : range.end});
  });
}

template <typename R>
void Smooth_transform<R>::split(C const* line, Band const& band) const
{
  for_each_range_of_groups(band.threads, [&](Range groups) {
    kernels_.radix[radix_].forward_edge({band.data, rows_, twiddles_.as<C>()}, groups, line);
  });
}

template <typename R>
void Smooth_transform<R>::join(Band const& band, C* line, R scale) const
{
  for_each_range_of_groups(band.threads, [&](Range groups) {
    kernels_.radix[radix_].inverse_edge({band.data, rows_, twiddles_.as<C>()}, groups, line, scale);
  });
}

template <typename R>
void Smooth_transform<R>::forward(C const* input, C* output, R scale, Workspace workspace) const
{
  auto const band = band_in(workspace);
  split(input, band);
  columns_.forward(band, output, radix_, scale);
}

template <typename R>
void Smooth_transform<R>::inverse(C const* input, C* output, R scale, Workspace workspace) const
{
  auto const band = band_in(workspace);
  columns_.inverse(band, input, radix_);
  join(band, output, scale);
}

template <typename R>
void Smooth_transform<R>::filter(C const* input, C const* response, C* output, R scale,
                                 Workspace workspace) const
{
  auto const band = band_in(workspace);
  split(input, band);
  columns_.filter(band, response, radix_);
  join(band, output, scale);
}

template class Smooth_transform<float>;
template class Smooth_transform<double>;

} // namespace vsip::impl::cpu
