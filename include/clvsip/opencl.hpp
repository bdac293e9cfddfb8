// clVSIP beside an application's own OpenCL code. See docs/embedding.md.
// Each call starts the device, and throws std::runtime_error if there is none.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300 // the header's default, which it would announce
#endif
#include <CL/cl.h>

#include <vsip/dda.hpp>
#include <vsip/dense.hpp>
#include <vsip/impl/view_fwd.hpp>

namespace vsip::impl
{

/// Brings the region's storage to the device, and orders the thread's queue after the work on it.
cl_mem lend(Region const&, bool reads, bool writes);
/// Orders later work on the storage after the commands that the thread's queue has now.
void take_back(Region const&, bool writes) noexcept;

} // namespace vsip::impl

namespace clvsip::opencl
{

/// Makes clVSIP work in the application's context, which it retains. It must come before the first
/// work on a device, or name the context and the device that are in use.
void use_context(cl_context, cl_device_id);

// Those in use. The caller gets no reference of its own.

cl_context context();
cl_device_id device();
/// The calling thread's. It is in order.
cl_command_queue queue();

/// While it lives, the calling thread's kernels go to the application's in-order queue, after the
/// thread's earlier work and before its later work. It calls `use_context` for that queue.
class Scoped_queue
{
public:
  explicit Scoped_queue(cl_command_queue);
  ~Scoped_queue();

  Scoped_queue(Scoped_queue const&) = delete;
  Scoped_queue& operator=(Scoped_queue const&) = delete;

private:
  cl_command_queue previous_;
};

/// The application's read-write buffer as a Dense block's user storage, in array format:
/// `Dense<1, float> block(size, user_buffer(memory));`, or `block.rebind(user_buffer(memory));`.
/// `admit` follows the commands in `queue()`, and later commands there follow `release`.
inline vsip::impl::User_buffer user_buffer(cl_mem memory)
{
  return {vsip::impl::User_buffer::Kind::opencl, memory};
}

/// A view's values on the device, for the commands that the application puts in `queue()` while
/// this lives. `Sync` says what they do: `vsip::dda::in`, `out` or `inout`.
template <vsip::dda::sync_policy Sync>
class Borrowed_buffer
{
  static constexpr bool reads = (Sync & vsip::dda::in) != 0;
  static constexpr bool writes = (Sync & vsip::dda::out) != 0;

public:
  template <vsip::impl::View View>
  explicit Borrowed_buffer(View const& view)
  {
    using Term = std::remove_cvref_t<decltype(view.impl_term())>;
    constexpr bool has_buffer = vsip::impl::Stored<Term> && Term::impl_native;
    static_assert(has_buffer,
                  "only stored numbers have a buffer; assign the values to a view first");
    if constexpr (has_buffer)
    {
      auto const& term = view.impl_term();
      storage_ = vsip::impl::Storage_ref(term.impl_storage());
      region_ = term.impl_region();
      buffer_ = vsip::impl::lend(region_, reads, writes);
    }
  }

  ~Borrowed_buffer() { vsip::impl::take_back(region_, writes); }

  Borrowed_buffer(Borrowed_buffer const&) = delete;
  Borrowed_buffer& operator=(Borrowed_buffer const&) = delete;

  /// That of the view's whole block.
  cl_mem buffer() const { return buffer_; }

  // The view's element (i, j) is the buffer's element offset() + i stride(0) + j stride(1).

  vsip::stride_type offset() const { return region_.operand.offset; }
  vsip::stride_type stride(vsip::dimension_type d) const { return region_.operand.stride.at(d); }

private:
  vsip::impl::Storage_ref storage_;
  vsip::impl::Region region_;
  cl_mem buffer_ = nullptr;
};

} // namespace clvsip::opencl
