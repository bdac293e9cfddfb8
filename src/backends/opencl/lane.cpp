#include "backends/opencl/lane.hpp"

namespace vsip::impl::opencl
{
namespace
{

cl::Event marker_in(cl::CommandQueue const& queue)
{
  cl::Event reached;
  queue.enqueueMarkerWithWaitList(nullptr, &reached);
  queue.flush();
  return reached;
}

void barrier_in(cl::CommandQueue const& queue, cl::Event const& event)
{
  std::vector const events{event};
  queue.enqueueBarrierWithWaitList(&events);
}

} // namespace

Lane::Lane(cl::Context const& context, cl::Device const& device, char const* role)
  : handle_(context, device, profile::is_on() ? CL_QUEUE_PROFILING_ENABLE : 0), timeline_(role)
{}

cl::Event Lane::mark()
{
  std::scoped_lock const lock(mutex_);
  return marker_in(handle_);
}

void Lane::wait_for(cl::Event const& event) { barrier_in(handle_, event); }

cl::CommandQueue Lane::continue_in(cl::CommandQueue next)
{
  std::scoped_lock const lock(mutex_);
  barrier_in(next, marker_in(handle_));
  is_busy_ = true;
  return std::exchange(handle_, std::move(next));
}

void Lane::finish()
{
  if (!std::exchange(is_busy_, false))
    return;
  handle_.finish();
  timeline_.collect();
}

} // namespace vsip::impl::opencl
