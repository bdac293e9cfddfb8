// What inline code asks of the compiled runtime.
#pragma once

#include <vsip/impl/core/formula.hpp>
#include <vsip/impl/core/reduction_math.hpp>

namespace vsip::impl
{

/// Statements on fewer elements than this run inline when their data is on the host. It is zero
/// until the runtime has met the thread, and while the thread's backend is `opencl`.
extern thread_local constinit length_type inline_limit;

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
void read_element(Storage&, std::size_t byte_offset, std::size_t size, void* value);
void write_element(Storage&, std::size_t byte_offset, std::size_t size, void const* value);

/// Acquires the storage for writing, and keeps it on the host until each pin is taken out: tasks
/// that touch it run there, at once.
void pin_to_host(Storage&);
void unpin(Storage&) noexcept;

// User memory.

enum class Host_memory : std::uint8_t { users, own };

/// Resizes a released storage. Its host copy is then `memory`, or memory of its own.
void bind_storage(Storage&, Host_memory, void* memory, Shape const&, std::size_t element_size);
void admit_storage(Storage&);
/// With `update`, the storage's host memory is current afterwards.
void release_storage(Storage&, bool update);
/// Ends all use of the user's memory, for a block that is being destroyed.
void unbind_storage(Storage_ref const&) noexcept;

// Operations.

void submit_assignment(Operand const& target, Formula const&);

struct Reduced
{
  Scalar value;
  /// For an extremum, its position in row-major order.
  std::int64_t position = 0;
};

/// Waits for the result. The formula has at least one element.
Reduced run_reduction(char const* call, Reduction, Formula const&);

} // namespace vsip::impl
