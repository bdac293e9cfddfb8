// A buffer that orders the work of different lanes on it. Within one lane that costs nothing.
#pragma once

#include "backends/opencl/lane.hpp"

#include <boost/container/small_vector.hpp>

namespace vsip::impl::opencl
{

class Buffer
{
public:
  /// `host` is the memory that it was created on, if any.
  Buffer(cl::Buffer handle, std::size_t capacity, std::byte* host = nullptr)
    : handle_(std::move(handle)), capacity_(capacity), host_(host)
  {}

  /// On host memory, which `owner` keeps alive until the driver's last command on it is over.
  static std::unique_ptr<Buffer> on_host_memory(cl::Context const&, std::span<std::byte>,
                                                std::shared_ptr<void> owner);

  cl::Buffer const& handle() const { return handle_; }
  std::size_t capacity() const { return capacity_; }
  std::byte* host() const { return host_; }
  /// Whether it suits vector loads. The user's memory may not.
  bool is_aligned() const;

  /// Makes the lane's next command wait for the conflicting ones of other lanes.
  cl::Buffer const& use(Lane&, bool writes);
  /// Says which command that was, so that other lanes need not wait for the lane's later ones.
  void used_until(Lane const&, cl::Event const&);
  /// The ends of all work on it so far. From now on, other lanes wait for no more than that.
  std::vector<cl::Event> ends();

private:
  struct Use // NOLINT(bugprone-exception-escape): the bindings throw if a release fails
  {
    Lane* lane = nullptr;
    /// Null until somebody asks.
    cl::Event end = {};

    cl::Event const& known_end();
  };

  Use* reading_by(Lane const&);

  cl::Buffer handle_;
  std::size_t capacity_;
  std::byte* host_;

  std::mutex mutex_;
  Use writer_;
  /// Since that write, each after waiting for it.
  boost::container::small_vector<Use, 2> readers_;
};

} // namespace vsip::impl::opencl
