// Who holds device buffers, and their reuse.
#pragma once

#include "backends/opencl/buffer.hpp"
#include "support/fork_guard.hpp"

#include <map>

namespace vsip::impl::opencl
{

class Buffer_pool;

/// A buffer on loan from the pool, or one of its holder's own.
class Held_buffer : public Device_memory
{
public:
  explicit Held_buffer(std::unique_ptr<Buffer> buffer, Buffer_pool* lender = nullptr,
                       Stream const* borrower = nullptr)
    : buffer_(std::move(buffer)), lender_(lender), borrower_(borrower)
  {}
  ~Held_buffer() override;

  std::byte* shared_address() const override { return buffer_->host(); }
  std::shared_ptr<Fence> fence() final;
  std::shared_ptr<void> take_shared_memory() override;

  Buffer& buffer() const { return *buffer_; }

private:
  std::unique_ptr<Buffer> buffer_;
  Buffer_pool* lender_;
  Stream const* borrower_;
};

inline Buffer& buffer_of(Device_memory& memory)
{
  return static_cast<Held_buffer&>(memory).buffer();
}

inline Buffer& buffer_of(Storage& storage)
{
  return buffer_of(*static_cast<Mirrored_storage&>(storage).device_memory);
}

/// Keeps returned buffers for later loans, so a steady pipeline allocates nothing.
class Buffer_pool
{
public:
  struct Limits
  {
    /// For all buffers together: those in use, idle ones and tables.
    std::size_t total_bytes;
    std::size_t buffer_bytes;
    /// Idle buffers are freed once they exceed this.
    std::size_t idle_bytes;
  };

  /// With `shares_memory`, the buffers lie in host memory.
  Buffer_pool(cl::Context, Limits, bool shares_memory);

  std::size_t largest_buffer() const { return limits_.buffer_bytes; }

  /// For a new buffer. Frees the idle ones if it must, and throws if there is still no room.
  Memory_budget::Charge charge(std::size_t bytes);
  /// A stream gets back only its own buffers: another's would make it wait for that one's work.
  std::unique_ptr<Held_buffer> borrow(std::size_t bytes, Stream const&);
  /// Calls no driver, so it is safe in a static destructor.
  void give_back(std::unique_ptr<Buffer>, Stream const*) noexcept;
  /// Frees every idle buffer, and waits for their last commands: until then the driver keeps them.
  void trim();

private:
  using Idle =
      std::map<std::pair<Stream const*, std::size_t>, std::vector<std::unique_ptr<Buffer>>>;

  void require_fit(std::size_t bytes) const;
  std::unique_ptr<Buffer> create(std::size_t capacity);
  Idle take_idle();

  cl::Context context_;
  Limits limits_;
  bool shares_memory_;
  Memory_budget budget_;

  /// Held while buffers are neither idle nor yet freed, so that no thread gives up on them.
  Mutex trimming_;
  Mutex mutex_;
  Idle idle_;
  std::size_t idle_bytes_ = 0;
};

} // namespace vsip::impl::opencl
