#include "peers/cuda.hpp"
#include "peers/cuda_kernels.hpp"

namespace versus
{
namespace
{

class Fused_compression : public Cuda_buffers
{
public:
  Fused_compression(measure::Problem const& problem, Fused_kernel kernel)
    : Cuda_buffers(problem), kernel_(std::move(kernel))
  {}

  void call() const { kernel_.launch(input(), input(1), output(), work_.rows); }

private:
  Fused_kernel kernel_;
};

Peer start_cufftdx()
{
  auto const gpu = select_cuda_device();
  if (10 * gpu.major + gpu.minor != VERSUS_CUFFTDX_ARCHITECTURE)
    throw Absent("it was built for another GPU; set CLVSIP_CUFFTDX_ARCHITECTURE");
  return {cufftdx_version(), [](measure::Problem const& problem) {
            std::vector<Method> methods;
            for (auto const& kernel : fused_kernels())
              if (kernel.length == problem.work.columns)
                methods.push_back(method_of(kernel.configuration, [=, &problem] {
                  return device_run<Fused_compression>(problem, kernel);
                }));
            return methods;
          }};
}

Enrolment const cufftdx_enrolment{Peer_id::cufftdx, start_cufftdx};

} // namespace
} // namespace versus
