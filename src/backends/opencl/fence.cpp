#include "backends/opencl/fence.hpp"

#include <algorithm>

namespace vsip::impl::opencl
{
namespace
{

class Event_fence final : public Fence
{
public:
  explicit Event_fence(std::vector<cl::Event> events) : events_(std::move(events)) {}

  bool is_reached() const override
  {
    return !driver_is_usable() ||
           translating_errors([&] { return std::ranges::all_of(events_, is_over); });
  }

  void wait() const override
  {
    if (driver_is_usable())
      translating_errors([&] { cl::Event::waitForEvents(events_); });
  }

private:
  std::vector<cl::Event> events_;
};

} // namespace

std::shared_ptr<Fence> fence_of(std::vector<cl::Event> events)
{
  if (events.empty())
    return nullptr;
  return {new Event_fence(std::move(events)), Delete_with_driver()};
}

} // namespace vsip::impl::opencl
