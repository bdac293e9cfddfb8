#include "peers/host/fftw_plan.hpp"
#include "peers/host/module.hpp"

namespace versus
{
namespace
{

std::string version() { return fftwf_version; }

Host_run start(measure::Problem const& problem)
{
  auto const x = aligned_zeros(problem.inputs[0].bytes);
  auto const y = aligned_zeros(x.bytes);
  auto const plan = plan_rows(problem.work, x, y, FFTW_FORWARD);
  copy_into(x, problem.inputs[0]);
  return {measure::repeated([plan, kept = x] { fftwf_execute(plan.get()); }), y};
}

} // namespace
} // namespace versus

constinit versus::Module const versus_module{versus::version, versus::start, VERSUS_PEER_FLAGS};
