// From an arranged task and a device's limits to a kernel launch. Nothing here touches a device.
#pragma once

#include "core/task.hpp"

namespace vsip::impl::codegen
{

struct Device_limits
{
  std::int64_t max_group_size;
  std::int64_t local_memory;
  std::int64_t compute_units;
};

/// A kernel's fixed code. Its address identifies it.
struct Skeleton
{
  char const* kernel_name;
  /// Files of kernels/, in order, and then nulls.
  std::array<std::string_view const*, 4> files;
};

/// A macro in the source. Constants come from an object or from the kind of statement.
struct Constant
{
  char const* name;
  std::int64_t value;
};

/// Buffers that the backend provides.
enum class Supplied : std::uint8_t {
  /// See twiddle_table().
  twiddles,
  /// `partial_slots` 64-bit positions, and then as many values. See kernels/reduce.cl.
  partials
};

/// A kernel argument: whatever may change from one statement to the next.
struct Argument
{
  struct Index
  {
    std::int64_t value;
  };

  struct Buffer
  {
    std::variant<Storage*, Supplied> source;
    Type type;
    bool written;
  };

  /// Called `stem`, `stem3` or `stem3_1`, as the numbers are there or negative.
  struct Name
  {
    char const* stem;
    int number = -1;
    int part = -1;
  };

  Name name;
  std::variant<Index, Scalar, Buffer> value;
};

/// How a kernel finds an operand's elements.
struct Binding
{
  enum class Step : std::uint8_t { zero, one, any };

  /// The operand whose pointer and strides this one uses: itself, or an earlier load of which it is
  /// a shifted copy.
  int base;
  std::array<Step, max_rank> step;
};

struct Kernel_plan
{
  Task const* task;
  Skeleton const* skeleton;
  /// The type that the core works in: T in the source.
  Type type;
  std::int64_t group_size;
  std::int64_t groups;
  std::vector<Constant> constants = {};
  std::vector<Argument> arguments = {};
  /// One for each operand, in the order of for_each_operand.
  std::vector<Binding> bindings = {};
  bool wide_index = false;
};

/// Whether there is a kernel for the task within these limits.
bool can_generate(Task const&, Device_limits const&);
Kernel_plan plan_kernel(Task const&, Device_limits const&);

/// Equal for two plans exactly when their source is, and far cheaper to make.
std::string structure_key(Kernel_plan const&);
std::string generate_source(Kernel_plan const&);

inline constexpr std::int64_t max_generated_fft = 4096;
/// The values of Supplied::twiddles, in the complex type `type`.
std::vector<std::byte> twiddle_table(Type type);

/// Even, so that the values after the positions are aligned.
constexpr std::int64_t partial_slots(std::int64_t groups) { return groups + groups % 2; }

} // namespace vsip::impl::codegen
