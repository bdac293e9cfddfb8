// Device memory that CUDA and OpenCL both address.
#pragma once

#include "backends/cuda/link.hpp"
#include "support/fork_guard.hpp"

#include <list>

namespace vsip::impl::cuda
{

/// It belongs to one side at a time, at first to CUDA.
class Allocation : public std::enable_shared_from_this<Allocation>
{
public:
  Allocation(Link const&, std::size_t bytes);

  Link const& link() const { return link_; }
  std::size_t bytes() const { return bytes_; }
  void* address() const { return mapping_.get(); }
  cl::Buffer const& buffer() const { return buffer_; }

  void pass_to(Owner);
  /// For OpenCL's work that may still run when the allocation is next lent or freed.
  void used_until(std::shared_ptr<Fence> end) { last_work_ = std::move(end); }
  /// Until it is told otherwise, it assumes that any stream may have work on it.
  void set_cuda_has_finished(bool has_finished) { cuda_has_finished_ = has_finished; }
  /// Waits for all that its last holder may have started on it, as cudaFree does.
  void reclaim();

private:
  Link const& link_;
  std::size_t bytes_;
  std::shared_ptr<void> mapping_;
  cl::Buffer buffer_;
  Owner owner_ = Owner::cuda;
  std::shared_ptr<Fence> last_work_;
  bool cuda_has_finished_ = false;
};

/// Making an allocation takes as long as many frames, so some idle ones are kept.
class Allocation_pool
{
public:
  explicit Allocation_pool(opencl::Context&);

  Link const& link() const { return link_; }
  /// Of at least that size, and CUDA's.
  std::shared_ptr<Allocation> borrow(std::size_t bytes);
  /// The oldest go first.
  void free_idle_beyond(std::size_t bytes);

private:
  using Allocations = std::list<std::unique_ptr<Allocation>>;

  std::unique_ptr<Allocation> take_idle(std::size_t bytes);
  void give_back(Allocation*) noexcept;

  Link link_;
  std::size_t granularity_ = 0;
  Mutex mutex_;
  Allocations idle_;
  std::size_t idle_bytes_ = 0;
};

} // namespace vsip::impl::cuda
