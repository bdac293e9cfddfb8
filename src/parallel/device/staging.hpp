// The pinned memory in which messages wait between the bus and the transport.
#pragma once

#include <clvsip/streaming.hpp>

#include <array>

namespace vsip::impl
{

/// A user storage on pinned memory. It is admitted while kernels use it, and released while the
/// transport does.
class Staging_slot
{
public:
  /// Waits for its last use, and leaves it released with that size.
  void resize(std::size_t bytes);
  /// With `update`, it starts the upload of all its bytes.
  Storage& admit(bool update);
  /// Launches its statements. With `update`, it starts the download of their results.
  void start_release(bool update);
  /// Until the memory is the host's. The device's buffer then goes back to its pool.
  void wait() { release_.wait(); }

  std::byte* data() const { return memory_.get(); }

private:
  std::shared_ptr<std::byte> memory_;
  std::size_t capacity_ = 0;
  Storage_ref storage_ = create_user_storage();
  clvsip::Completion release_;
};

/// The process keeps one between transfers, because pinning takes far longer than a transfer.
struct Staging
{
  /// So many legs may be under way in each direction.
  static constexpr std::size_t depth = 4;

  /// The one that was kept, unless another thread has it.
  static std::unique_ptr<Staging> take();
  /// Waits for its transfers.
  static void keep(std::unique_ptr<Staging>);

  std::array<Staging_slot, depth> outgoing;
  std::array<Staging_slot, depth> incoming;
};

} // namespace vsip::impl
