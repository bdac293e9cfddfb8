#include "cpu/fft/line_transform.hpp"

#include "cpu/fft/plan_cache.hpp"

namespace vsip::impl::cpu
{

Line_transform const& line_transform(primitive::Fft const& fft)
{
  return cached_plan(std::tuple(fft.kind, fft.type, fft.length), [&] {
#ifdef CLVSIP_WITH_FFTW
    if (suits_fftw(fft))
      return fftw_transform(fft);
#endif
    return own_transform(fft);
  });
}

} // namespace vsip::impl::cpu
