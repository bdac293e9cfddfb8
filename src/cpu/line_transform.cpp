#include "cpu/line_transform.hpp"

#include <map>
#include <mutex>

namespace vsip::impl::cpu
{

Line_transform const& line_transform(Fft_core const& fft)
{
  struct Plans
  {
    std::mutex mutex;
    std::map<std::tuple<Fft_core::Kind, Type, std::int64_t>, std::unique_ptr<Line_transform>> made;
  };
  // Never destroyed: the destructors of the user's static objects may still transform.
  static auto& plans = *new Plans;

  std::scoped_lock const lock(plans.mutex);
  auto& plan = plans.made[{fft.kind, fft.type, fft.length}];
  if (!plan)
#ifdef CLVSIP_WITH_FFTW
    plan = fftw_transform(fft);
#else
    plan = eigen_transform(fft);
#endif
  return *plan;
}

} // namespace vsip::impl::cpu
