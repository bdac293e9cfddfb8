#include "backends/cuda/cuda_memory.hpp"

#include "support/trace.hpp"

namespace vsip::impl::cuda
{

Cuda_memory::Cuda_memory(std::shared_ptr<Allocation> allocation, void* stream,
                         std::span<std::byte> original)
  : Held_buffer(std::make_unique<opencl::Buffer>(allocation->buffer(), allocation->bytes())),
    allocation_(std::move(allocation)), stream_(stream), original_(original)
{}

Cuda_memory::~Cuda_memory()
{
  if (is_admitted_)
    without_throwing("CUDA memory", [&] { allocation_->used_until(fence()); });
}

void Cuda_memory::admit(bool update)
{
  Link::Scope const scope(allocation_->link());
  if (update && !original_.empty())
    start_copy(allocation_->address(), original_.data());
  driver().finish_stream(stream_);
  allocation_->set_cuda_has_finished(!original_.empty());
  allocation_->pass_to(Owner::opencl);
  is_admitted_ = true;
}

void Cuda_memory::release(bool update)
{
  if (auto const work = fence())
    work->wait();
  allocation_->pass_to(Owner::cuda);
  is_admitted_ = false;
  if (!update || original_.empty())
    return;
  Link::Scope const scope(allocation_->link());
  start_copy(original_.data(), allocation_->address());
}

void Cuda_memory::start_copy(void* to, void const* from)
{
  allocation_->set_cuda_has_finished(false);
  driver().start_copy(to, from, original_.size(), stream_);
}

} // namespace vsip::impl::cuda
