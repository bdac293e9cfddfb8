// A FIR filter as one dot product for each output.

#include "peers/host/module.hpp"

#include <volk/constants.h>
#include <volk/volk.h>

#include <algorithm>

namespace versus
{
namespace
{

/// With the set of kernels that VOLK chose for this processor.
std::string version() { return std::string(volk_version()) + ' ' + volk_get_machine(); }

/// `dot` is VOLK's variable, which its first call sets to the best kernel.
template <typename T>
measure::Run filter(measure::Problem const& problem, auto const& dot)
{
  auto const size = problem.work.size();
  auto const count = static_cast<unsigned>(problem.work.order);
  auto const x = aligned_copy(problem.inputs[0], (count - 1) * sizeof(T));
  auto const taps = aligned_copy(problem.inputs[1]);
  std::reverse(taps.as<T>(), taps.as<T>() + count);
  auto const y = measure::aligned_zeros(size * sizeof(T));
  return host_run(problem, y, [=, &dot] {
    for (std::size_t i = 0; i != size; ++i)
      dot(y.as<T>() + i, x.as<T>() + i, taps.as<T>(), count);
  });
}

measure::Run set_up(measure::Problem const& problem)
{
  return problem.work.operation == measure::Operation::fir
             ? filter<float>(problem, volk_32f_x2_dot_prod_32f)
             : filter<lv_32fc_t>(problem, volk_32fc_x2_dot_prod_32fc);
}

} // namespace
} // namespace versus

constinit versus::Module const versus_module{versus::version, versus::set_up, VERSUS_PEER_FLAGS};
