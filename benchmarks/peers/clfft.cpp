#include "peers/opencl.hpp"

#include <clFFT.h>
#include <fmt/format.h>

namespace versus
{
namespace
{

void check(clfftStatus status)
{
  if (status != CLFFT_SUCCESS)
    throw std::runtime_error(fmt::format("clFFT error {}", static_cast<int>(status)));
}

class Clfft_transform : public Opencl_buffers
{
public:
  explicit Clfft_transform(measure::Problem const& problem) : Opencl_buffers(problem)
  {
    auto const length = problem.work.columns;
    check(clfftCreateDefaultPlan(&plan_, context_(), CLFFT_1D, &length));
    owner_.reset(&plan_);
    check(clfftSetResultLocation(plan_, CLFFT_OUTOFPLACE));
    check(clfftSetPlanBatchSize(plan_, problem.work.rows));
    check(clfftSetPlanDistance(plan_, length, length));
    check(clfftBakePlan(plan_, 1, &queue_(), nullptr, nullptr));
  }

  void call()
  {
    check(clfftEnqueueTransform(plan_, CLFFT_FORWARD, 1, &queue_(), 0, nullptr, nullptr,
                                &inputs_[0](), &output_(), nullptr));
  }

private:
  clfftPlanHandle plan_ = 0;
  std::unique_ptr<clfftPlanHandle, decltype(&clfftDestroyPlan)> owner_{nullptr, clfftDestroyPlan};
};

bool has_only_small_factors(std::size_t length)
{
  for (std::size_t const prime : {2, 3, 5, 7, 11, 13})
    while (length % prime == 0)
      length /= prime;
  return length == 1;
}

Peer start_clfft()
{
  clfftSetupData setup{};
  check(clfftInitSetupData(&setup));
  check(clfftSetup(&setup));
  auto const peer =
      device_peer<Clfft_transform>(fmt::format("{}.{}.{}", setup.major, setup.minor, setup.patch));
  return {peer.version, [=](measure::Problem const& problem) {
            return has_only_small_factors(problem.work.columns) ? peer.methods(problem)
                                                                : std::vector<Method>();
          }};
}

Enrolment const clfft_enrolment{Peer_id::clfft, start_clfft};

} // namespace
} // namespace versus
