// Fast convolution in three passes: transform every row, multiply every row, transform back.

#include "peers/host/fftw_plan.hpp"

#include <volk/constants.h>
#include <volk/volk.h>

namespace versus
{
namespace
{

std::string version() { return std::string(fftwf_version) + " and " + volk_version(); }

measure::Run set_up(measure::Problem const& problem)
{
  auto const work = problem.work;
  auto const x = measure::aligned_zeros(problem.inputs[0].bytes);
  auto const y = measure::aligned_zeros(x.bytes);
  auto const forward = plan_rows(work, x, y, FFTW_FORWARD);
  auto const inverse = plan_rows(work, y, y, FFTW_BACKWARD);
  std::memcpy(x.memory.get(), problem.inputs[0].memory.get(), x.bytes);

  // The inverse's scale goes into the spectrum, where it costs nothing.
  auto const spectrum = aligned_copy(problem.inputs[1]);
  for (auto& value : std::span(spectrum.as<lv_32fc_t>(), work.columns))
    value /= static_cast<float>(work.columns);

  return host_run(problem, y, [=, kept = x] {
    fftwf_execute(forward.get());
    for (std::size_t row = 0; row != work.rows; ++row)
    {
      auto* const line = y.as<lv_32fc_t>() + row * work.columns;
      volk_32fc_x2_multiply_32fc(line, line, spectrum.as<lv_32fc_t>(), work.columns);
    }
    fftwf_execute(inverse.get());
  });
}

} // namespace
} // namespace versus

constinit versus::Module const versus_module{versus::version, versus::set_up, VERSUS_PEER_FLAGS};
