#include "backends/opencl/stream.hpp"

#include "backends/opencl/fence.hpp"
#include "backends/opencl/loss.hpp"

namespace vsip::impl::opencl
{
namespace
{

struct Streams
{
  std::mutex mutex;
  std::vector<Stream*> all;
};

Streams& streams()
{
  static auto& only = *new Streams; // never destroyed, like its members
  return only;
}

void barrier_in(cl::CommandQueue const& queue, cl::Event const& event)
{
  std::vector const events{event};
  queue.enqueueBarrierWithWaitList(&events);
}

} // namespace

Stream::Stream(cl::Context const& context, cl::Device const& device, char const* role)
  : handle_(context, device, profile::is_wanted() ? CL_QUEUE_PROFILING_ENABLE : 0), timeline_(role)
{
  std::scoped_lock const lock(streams().mutex);
  streams().all.push_back(this);
}

Stream::~Stream()
{
  std::scoped_lock const lock(streams().mutex);
  std::erase(streams().all, this);
}

cl_int Stream::finish_all()
{
  std::scoped_lock const lock(streams().mutex);
  cl_int first_error = CL_SUCCESS;
  for (auto* stream : streams().all)
  {
    std::scoped_lock const stream_lock(stream->mutex_);
    if (auto const status = clFinish(stream->handle_()); first_error == CL_SUCCESS)
      first_error = status;
  }
  return first_error;
}

cl::Event Stream::mark()
{
  cl::Event reached;
  std::unique_lock lock(mutex_);
  handle_.enqueueMarkerWithWaitList(nullptr, &reached);
  auto const status = clFlush(handle_());
  lock.unlock();
  check_flush(status);
  return reached;
}

void Stream::wait_for(cl::Event const& event) { barrier_in(handle_, event); }

cl::CommandQueue Stream::continue_in(cl::CommandQueue next)
{
  is_busy_ = true;
  try
  {
    barrier_in(next, mark());
  }
  catch (cl::Error const&)
  {
    check_wait("clFinish", clFinish(handle_()));
  }
  std::scoped_lock const lock(mutex_);
  return std::exchange(handle_, std::move(next));
}

void Stream::limit_lead()
{
  constexpr int commands_between_checkpoints = 512;
  if (commands_past_checkpoint_ < commands_between_checkpoints)
    return;
  commands_past_checkpoint_ = 0;
  if (auto const earlier = std::exchange(checkpoint_, mark()); earlier())
    opencl::wait_for(earlier);
}

void Stream::flush() { check_flush(clFlush(handle_())); }

void Stream::finish()
{
  if (!std::exchange(is_busy_, false))
    return;
  check_wait("clFinish", clFinish(handle_()));
  commands_past_checkpoint_ = 0;
  timeline_.collect();
}

} // namespace vsip::impl::opencl
