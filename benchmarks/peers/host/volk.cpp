// A FIR filter as one dot product for each output.

#include "peers/host/module.hpp"
#include "peers/host/volk_version.hpp"

#include <algorithm>

namespace versus
{
namespace
{

/// `dot` is VOLK's variable, which its first call sets to the best kernel.
template <typename T>
Host_run filter(measure::Problem const& problem, auto const& dot)
{
  auto const size = problem.work.size();
  auto const count = static_cast<unsigned>(problem.work.order);
  auto const history = (count - 1) * sizeof(T);
  auto const x = aligned_zeros(history + size * sizeof(T));
  copy_into(x, problem.inputs[0], history);
  auto const taps = aligned_copy(problem.inputs[1]);
  std::reverse(taps.as<T>(), taps.as<T>() + count);
  auto const y = aligned_zeros(size * sizeof(T));
  return {measure::repeated([=, &dot] {
            for (std::size_t i = 0; i != size; ++i)
              dot(y.as<T>() + i, x.as<T>() + i, taps.as<T>(), count);
          }),
          y};
}

Host_run start(measure::Problem const& problem)
{
  return problem.work.operation == measure::Operation::fir
             ? filter<float>(problem, volk_32f_x2_dot_prod_32f)
             : filter<lv_32fc_t>(problem, volk_32fc_x2_dot_prod_32fc);
}

} // namespace
} // namespace versus

constinit versus::Module const versus_module{versus::volk_text, versus::start, VERSUS_PEER_FLAGS};
