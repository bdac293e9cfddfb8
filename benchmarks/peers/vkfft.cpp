#include "peers/opencl.hpp"

#include <fmt/format.h>

#define VKFFT_BACKEND 3 // OpenCL
#include <vkFFT.h>

namespace versus
{
namespace
{

void check(VkFFTResult result)
{
  if (result != VKFFT_SUCCESS)
    throw std::runtime_error(fmt::format("VkFFT error {}", static_cast<int>(result)));
}

class Transform : public Opencl_buffers
{
public:
  explicit Transform(measure::Problem const& problem)
    : Opencl_buffers(problem), device_(queue_.getInfo<CL_QUEUE_DEVICE>()),
      bytes_(problem.output_bytes())
  {
    // VkFFT keeps these pointers.
    VkFFTConfiguration configuration{};
    configuration.FFTdim = 1;
    configuration.size[0] = problem.work.columns;
    configuration.numberBatches = problem.work.rows;
    configuration.device = &device_();
    configuration.context = &context_();
    configuration.makeForwardPlanOnly = 1;
    configuration.isInputFormatted = 1;
    configuration.inputBuffer = &inputs_[0]();
    configuration.inputBufferSize = &bytes_;
    configuration.buffer = &output_();
    configuration.bufferSize = &bytes_;
    check(initializeVkFFT(&application_, configuration));
  }
  ~Transform() { deleteVkFFT(&application_); }

  Transform(Transform const&) = delete;
  Transform& operator=(Transform const&) = delete;

  void call()
  {
    constexpr int forward = -1;
    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue_();
    check(VkFFTAppend(&application_, forward, &launch));
  }

private:
  cl::Device device_;
  std::uint64_t bytes_;
  VkFFTApplication application_{};
};

Peer start_vkfft()
{
  auto const version = VkFFTGetVersion();
  return device_peer<Transform>(
      fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100));
}

Enrolment const vkfft_enrolment{Peer_id::vkfft, start_vkfft};

} // namespace
} // namespace versus
