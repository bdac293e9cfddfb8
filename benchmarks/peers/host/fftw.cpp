#include "peers/host/fftw_plan.hpp"

namespace versus
{
namespace
{

std::string version() { return fftwf_version; }

measure::Run set_up(measure::Problem const& problem)
{
  auto const x = measure::aligned_zeros(problem.inputs[0].bytes);
  auto const y = measure::aligned_zeros(x.bytes);
  auto const plan = plan_rows(problem.work, x, y, FFTW_FORWARD);
  std::memcpy(x.memory.get(), problem.inputs[0].memory.get(), x.bytes);
  return host_run(problem, y, [plan, kept = x] { fftwf_execute(plan.get()); });
}

} // namespace
} // namespace versus

constinit versus::Module const versus_module{versus::version, versus::set_up, VERSUS_PEER_FLAGS};
