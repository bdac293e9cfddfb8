// Device buffers, and their reuse.
#pragma once

#include "backends/opencl/api.hpp"

#include <boost/container/small_vector.hpp>

#include <map>
#include <mutex>

namespace vsip::impl::opencl
{

/// A buffer that orders the work of different queues on it. Within one queue it costs nothing.
class Buffer
{
public:
  Buffer(cl::Context const&, std::size_t capacity);

  cl::Buffer const& handle() const { return handle_; }
  std::size_t capacity() const { return capacity_; }

  /// Makes the next command of `queue` wait for the conflicting ones of other queues.
  /// Queues outlive buffers.
  void order(cl::CommandQueue const& queue, bool writes);

private:
  cl::Buffer handle_;
  std::size_t capacity_;

  std::mutex mutex_;
  cl::CommandQueue const* writer_ = nullptr;
  /// The other queues that have read it since, each after waiting for the writer.
  boost::container::small_vector<cl::CommandQueue const*, 2> readers_;
};

class Buffer_pool;

/// A buffer on loan from the pool.
class Pooled_buffer final : public Device_memory
{
public:
  Pooled_buffer(Buffer_pool& pool, std::unique_ptr<Buffer> buffer)
    : pool_(pool), buffer_(std::move(buffer))
  {}
  ~Pooled_buffer() override;

  Buffer& buffer() const { return *buffer_; }

private:
  Buffer_pool& pool_;
  std::unique_ptr<Buffer> buffer_;
};

inline Buffer& buffer_of(Device_memory& memory)
{
  return static_cast<Pooled_buffer&>(memory).buffer();
}

inline Buffer& buffer_of(Storage& storage)
{
  return buffer_of(*static_cast<Mirrored_storage&>(storage).device_memory);
}

/// Keeps returned buffers for later loans, so a steady pipeline allocates nothing.
class Buffer_pool
{
public:
  /// Idle buffers are freed once they exceed `max_idle_bytes`.
  Buffer_pool(cl::Context context, std::size_t max_buffer_bytes, std::size_t max_idle_bytes);

  std::unique_ptr<Pooled_buffer> borrow(std::size_t bytes);
  /// Calls no driver, so it is safe in a static destructor.
  void give_back(std::unique_ptr<Buffer>) noexcept;
  /// Frees every idle buffer.
  void trim();

private:
  cl::Context context_;
  std::size_t max_buffer_bytes_;
  std::size_t max_idle_bytes_;

  std::mutex mutex_;
  std::map<std::size_t, std::vector<std::unique_ptr<Buffer>>> idle_;
  std::size_t idle_bytes_ = 0;
};

} // namespace vsip::impl::opencl
