// CUDA's memory as the user storage of a block. See docs/cuda.md.
// It needs no CUDA header or library. Each call starts the device, and throws std::runtime_error
// that says what is missing if CUDA cannot share that device's memory.
#pragma once

#include <vsip/dense.hpp>

#include <memory>

struct CUstream_st;

namespace vsip::impl
{

namespace cuda
{
class Allocation;
}

/// Throws std::bad_alloc.
std::shared_ptr<cuda::Allocation> allocate_for_cuda(length_type count, std::size_t element_size);
void* address_of(cuda::Allocation const&);

} // namespace vsip::impl

namespace clvsip::cuda
{

/// The same type as cudaStream_t and CUstream. Null is the legacy default stream.
using Stream = CUstream_st*;

/// CUDA's number for the GPU that clVSIP works on.
int device();

/// Memory on that GPU which both CUDA and clVSIP work on in place. Its values start unspecified.
template <typename T>
class Buffer
{
  static_assert(std::is_trivially_destructible_v<T>, "the values are kept as bytes");

public:
  explicit Buffer(vsip::length_type size)
    : allocation_(vsip::impl::allocate_for_cuda(size, sizeof(T))), size_(size)
  {}

  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;
  ~Buffer() = default;

  vsip::length_type size() const { return allocation_ ? size_ : 0; }
  /// A device pointer, for CUDA's use while no block has the buffer admitted.
  T* data() const
  {
    return allocation_ ? static_cast<T*>(vsip::impl::address_of(*allocation_)) : nullptr;
  }

  vsip::impl::cuda::Allocation* impl_allocation() const { return allocation_.get(); }

private:
  std::shared_ptr<vsip::impl::cuda::Allocation> allocation_;
  vsip::length_type size_;
};

/// The buffer as a Dense block's user storage, in array format:
/// `Dense<1, float> block(size, user_buffer(buffer, stream));`, or `block.rebind(...)`.
/// `admit` follows the work in the stream, and later work there follows `release`.
template <typename T>
vsip::impl::User_buffer user_buffer(Buffer<T> const& buffer, Stream stream = nullptr)
{
  return {vsip::impl::User_buffer::Kind::cuda_buffer, buffer.impl_allocation(), stream,
          buffer.size() * sizeof(T)};
}

/// The same for any other CUDA memory. `admit` and `release` copy it within the device, unless
/// their `update` is false.
inline vsip::impl::User_buffer user_buffer(void* device_pointer, Stream stream = nullptr)
{
  return {vsip::impl::User_buffer::Kind::cuda_pointer, device_pointer, stream};
}

} // namespace clvsip::cuda
