// Frames that cross the bus while the program carries on. See docs/embedding.md.
#pragma once

#include <vsip/dense.hpp>

#include <memory>

namespace vsip::impl
{

class Async_release;

/// Zeroed. Throws std::bad_alloc.
std::shared_ptr<std::byte> allocate_pinned(length_type count, std::size_t element_size);

/// Releases a storage. Returns null if the user's memory is already theirs.
std::shared_ptr<Async_release> start_release(Storage&, bool update);

} // namespace vsip::impl

namespace clvsip
{

/// Zeroed host memory that the device reads and writes at the full speed of the bus, without the
/// host's help. Any part of it can be a Dense block's user storage. If the calling thread has no
/// device, it is ordinary memory.
template <typename T>
class Pinned_buffer
{
  static_assert(std::is_trivially_destructible_v<T>, "the values are kept as bytes");

public:
  explicit Pinned_buffer(vsip::length_type size)
    : memory_(vsip::impl::allocate_pinned(size, sizeof(T))), size_(size)
  {}

  Pinned_buffer(Pinned_buffer&&) noexcept = default;
  Pinned_buffer& operator=(Pinned_buffer&&) noexcept = default;
  ~Pinned_buffer() = default;

  vsip::length_type size() const { return memory_ ? size_ : 0; }

  T* data() { return reinterpret_cast<T*>(memory_.get()); }
  T const* data() const { return reinterpret_cast<T const*>(memory_.get()); }
  T& operator[](vsip::index_type i) { return data()[i]; }
  T const& operator[](vsip::index_type i) const { return data()[i]; }

  T* begin() { return data(); }
  T const* begin() const { return data(); }
  T* end() { return data() + size(); }
  T const* end() const { return data() + size(); }

private:
  std::shared_ptr<std::byte> memory_;
  vsip::length_type size_;
};

/// The end of a release. Destroying or replacing one waits for it.
class [[nodiscard]] Completion
{
public:
  /// One that is over.
  Completion() = default;
  explicit Completion(std::shared_ptr<vsip::impl::Async_release> async_release)
    : async_release_(std::move(async_release))
  {}

  Completion(Completion&&) noexcept = default;
  Completion& operator=(Completion&&) noexcept = default;
  ~Completion() = default;

  /// Whether `wait` would return at once.
  bool ready() const;
  /// Throws std::runtime_error if the transfer failed.
  void wait();

private:
  std::shared_ptr<vsip::impl::Async_release> async_release_;
};

/// `block.release(update)`, except that the memory is the caller's only when the result is over.
/// The block may be rebound and admitted again at once. It blocks unless the memory is in a
/// Pinned_buffer, in array or interleaved format.
template <vsip::dimension_type D, typename T, typename Order, typename Map>
Completion release_async(vsip::Dense<D, T, Order, Map>& block, bool update = true)
{
  auto const format = block.user_storage();
  if (block.admitted() && (format == vsip::array_format || format == vsip::interleaved_format))
    return Completion(vsip::impl::start_release(block.impl_stored().impl_storage(), update));
  block.release(update);
  return {};
}

} // namespace clvsip
