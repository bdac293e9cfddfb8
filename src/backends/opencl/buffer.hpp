// A buffer that orders the work of different streams on it. Within one stream that costs nothing.
#pragma once

#include "backends/opencl/memory_budget.hpp"
#include "backends/opencl/stream.hpp"

#include <boost/container/small_vector.hpp>

namespace vsip::impl::opencl
{

class Buffer
{
public:
  /// The application's own buffers have no `charge`.
  Buffer(cl::Buffer handle, std::size_t capacity, Memory_budget::Charge charge = {})
    : charge_(std::move(charge)), handle_(std::move(handle)), capacity_(capacity)
  {}

  /// On host memory, which `owner` keeps alive until the driver's last command on it is over.
  static std::unique_ptr<Buffer> on_host_memory(cl::Context const&, std::span<std::byte>,
                                                std::shared_ptr<void> owner, Memory_budget::Charge);

  cl::Buffer const& handle() const { return handle_; }
  std::size_t capacity() const { return capacity_; }
  /// The memory that it was created on, if any.
  std::byte* host() const { return host_; }
  std::shared_ptr<void> const& host_owner() const { return host_owner_; }
  /// Whether it suits vector loads. The user's memory may not.
  bool is_aligned() const;

  /// Says which command a stream's last Turn was for, so that other streams need not wait for its
  /// later ones.
  void used_until(Stream const&, cl::Event const&);
  /// The ends of all work on it so far. From now on, other streams wait for no more than that.
  std::vector<cl::Event> ends();

private:
  friend class Turn;

  struct Use // NOLINT(bugprone-exception-escape): the bindings throw if a release fails
  {
    Stream* stream = nullptr;
    /// Null until somebody asks.
    cl::Event end = {};

    cl::Event const& known_end();
  };

  Use* reading_by(Stream const&);
  void order(Stream&, bool writes);

  Memory_budget::Charge charge_;
  cl::Buffer handle_;
  std::size_t capacity_;
  std::byte* host_ = nullptr;
  std::shared_ptr<void> host_owner_;

  std::mutex mutex_;
  Use writer_;
  /// Since that write, each after waiting for it.
  boost::container::small_vector<Use, 2> readers_;
};

struct Claim
{
  Buffer* buffer;
  bool writes;
};

using Claims = boost::container::small_vector<Claim, 8>;

/// Makes a stream's next commands wait for the conflicting ones of other streams. Enqueue them
/// while it lives: it holds other threads off, which could otherwise mark the stream too early.
class Turn
{
public:
  Turn(Stream&, Claims&&);

private:
  boost::container::small_vector<std::unique_lock<std::mutex>, 8> locks_;
};

} // namespace vsip::impl::opencl
