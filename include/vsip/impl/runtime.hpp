// What inline code asks of the compiled runtime.
#pragma once

#include <vsip/impl/ir/formula.hpp>
#include <vsip/impl/ir/reduction_math.hpp>

namespace vsip::impl
{

/// Statements on fewer elements than this run inline when their data is on the host. It is zero
/// until the runtime has met the thread, and while the thread's backend is `opencl`.
extern thread_local constinit length_type inline_limit;
/// From this size on, the library's vector loops are faster on packed data.
inline constexpr length_type packed_inline_limit = 64;
/// A loop over the lines of a smaller block on the host is over before batching could repay.
inline constexpr std::size_t large_block_bytes = 1 << 18;

void call_out_of_line(void (*function)(void const*), void const* argument);

// Storage. Each function that creates one throws std::bad_alloc if the size is impossible.

Storage_ref create_storage(Shape const&, std::size_t element_size);
/// For the result of an operation: takes no memory until a backend writes it.
Storage_ref create_temporary_storage(Shape const&, std::size_t element_size);
/// Starts released, and bound to no memory.
Storage_ref create_user_storage();
/// Fills a new storage, on whichever side first needs the values.
void set_initial_value(Storage&, Scalar const&);

// Host access. Each waits for the work that it must follow, and throws on a released storage.

void acquire_for_reading(Storage&);
void acquire_for_writing(Storage&);
/// The old values may be lost.
void acquire_for_overwriting(Storage&);
// Only those elements may then be used, whatever the storage's state says.
void acquire_for_reading(Region const&, std::size_t element_size);
void acquire_for_writing(Region const&, std::size_t element_size);

/// Returns the host copy, in which the element of that number is then ready for the use. After a
/// reference, the whole copy is current between statements until `end_references` or a release.
///
/// It is declared pure so that a loop over elements can keep the views' sizes and addresses in
/// registers. No caller can tell: the values that it changes are reached only through its result,
/// or through Storage::host_for.
[[gnu::cold]] VSIP_IMPL_PURE_AND_MAY_THROW std::byte*
open_element(Storage&, Host_use, std::int64_t number, std::int64_t size);
void end_references(Storage&);

void pin_on_host(Region const&, std::size_t element_size);
void unpin_on_host(Storage&) noexcept;

/// Acquires a region for writing. Meanwhile the program may use it through a pointer, as it may
/// an element through a reference.
class Host_pin
{
public:
  Host_pin(Region const& region, std::size_t element_size) : storage_(*region.operand.storage)
  {
    pin_on_host(region, element_size);
  }
  ~Host_pin() { unpin_on_host(*storage_); }

  Host_pin(Host_pin const&) = delete;
  Host_pin& operator=(Host_pin const&) = delete;

  bool is_released() const { return (storage_->state() & Storage::released) != 0; }

private:
  Storage_ref storage_;
};

// User memory.

enum class Host_memory : std::uint8_t { users, own };

/// Resizes a released storage. Its host copy is then `memory`, or memory of its own.
void bind_storage(Storage&, Host_memory, void* memory, Shape const&, std::size_t element_size);
/// The application's memory on the device.
struct User_buffer
{
  enum class Kind : std::uint8_t { opencl, cuda_buffer, cuda_pointer };

  Kind kind;
  /// A cl_mem, a cuda::Allocation or a device pointer.
  void* handle;
  void* stream = nullptr;
  /// Of a CUDA buffer.
  std::size_t bytes = 0;
};

/// Resizes a released storage, whose device copy is then that buffer.
void bind_storage(Storage&, User_buffer, Shape const&, std::size_t element_size);
/// Without `update`, the storage need not take the values in the user's memory.
void admit_storage(Storage&, bool update);
/// With `update`, the user's memory is current afterwards.
void release_storage(Storage&, bool update);
/// Ends all use of the user's memory, for a block that is being destroyed.
void unbind_storage(Storage_ref const&) noexcept;

// Operations.

/// With `only_in_loop`, it does nothing and returns false unless the statement may be a loop's.
bool submit_assignment(Operand const& target, Formula const&, bool only_in_loop = false);

/// Tells the trace of work that no backend can take, unless it is tiny. Its cause is a value type
/// that they do not know, or else a C++ functor or a block of the program's own.
void trace_host_loop(char const* call, Shape const&, bool is_of_opaque_type);

struct Reduced
{
  Scalar value;
  /// For an extremum, its position in row-major order.
  std::int64_t position = 0;
};

/// Waits for the result. The formula has at least one element.
Reduced run_reduction(char const* call, Reduction, Formula const&);
/// The same into one element, with no wait.
void submit_reduction(char const* call, Reduction, Formula const&, Operand const& output);

} // namespace vsip::impl
