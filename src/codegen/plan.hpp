// From a canonical task and a device's limits to kernel launches. Nothing here touches a device.
#pragma once

#include "codegen/limits.hpp"
#include "ir/matrix_product.hpp"

#include <boost/container/small_vector.hpp>

namespace vsip::impl::codegen
{

using boost::container::small_vector;

/// A kernel's fixed code. Its address and its serial number identify it.
struct Kernel_template
{
  char const* kernel_name;
  /// Files of kernels/, in order. Nulls are skipped.
  std::array<std::string_view const*, 10> files;
  /// Whether a multiplication that feeds the kernel may fuse with its additions.
  bool sums_products = false;
  /// For one that is generated, whose address a later one may get.
  std::uint64_t serial = 0;
};

/// A macro in the source. Constants come from an object or from the kind of statement.
struct Constant
{
  char const* name;
  std::int64_t value;
};

/// One of Plan::scratch_bytes. It lasts for the plan's kernels, and starts with any values.
struct Scratch
{
  int number;
};

/// Constant values. The backend computes them when a kernel first needs them, and keeps them.
struct Table
{
  std::vector<std::byte> (*compute)(Table const&);
  Type type;
  std::array<std::int64_t, 3> parameters;

  friend bool operator==(Table const&, Table const&) = default;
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
    std::variant<Storage*, Scratch, Table> source;
    Type type;
    bool written;
    /// In __constant memory. Some Constant must tell of it.
    bool is_constant = false;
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
  /// For one of the task's parameters, where the task has its present value: an std::int64_t, a
  /// Scalar's bytes or a Storage*. So a plan holds good when they change.
  void const* parameter = nullptr;

  std::int64_t index() const
  {
    return parameter ? *static_cast<std::int64_t const*>(parameter) : std::get<Index>(value).value;
  }
  Storage* storage() const { return *static_cast<Storage* const*>(parameter); }
};

/// How a kernel finds an operand's elements.
struct Binding
{
  enum class Step : std::uint8_t { zero, one, any };
  /// In lines, and in elements along them.
  using Shift = std::array<int, 2>;

  /// The operand whose pointer and strides this one uses: itself, or an earlier load of which it is
  /// a shifted copy.
  int base;
  std::array<Step, max_rank> step;
  /// If set, it has no offset of its own, and lies that far from its base.
  std::optional<Shift> shift = {};
  /// Bit d is set if its index wraps round in dimension d.
  unsigned wraps = 0;
};

using Arguments = small_vector<Argument, 16>;

// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector never allocates
struct Kernel_plan
{
  Task const* task;
  Kernel_template const* kernel_template;
  /// The type that the primitive works in: T in the source.
  Type type;
  std::int64_t group_size;
  std::int64_t groups;
  small_vector<Constant, 16> constants = {};
  Arguments arguments = {};
  /// Bit n is set if the kernel runs stage n. It gets no code or arguments for the others.
  unsigned stages = ~0U;
  /// For each of those stages, first its loads and then its stores.
  small_vector<Binding, 8> bindings = {};
  bool wide_index = false;
  /// Makes the sizes that a line's number is divided by constants, for an item with many lines.
  bool bakes_sizes = false;
  /// Makes the small shifts between a matrix's loads constants.
  bool bakes_shifts = false;
  /// If not zero, a cap on each item's registers, for a device that takes one.
  std::int64_t max_registers = 0;
  /// If set, stage 0 has a `fetch` that makes load n ahead of the rest, for each bit n.
  std::optional<std::uint64_t> fetched_loads = {};
  /// For a recurrence, each fetched load that takes the last value of a store, and that store.
  std::optional<std::vector<std::array<int, 2>>> carries = {};
  /// If set, stage 0 gives its two factors apart.
  std::optional<Matrix_product> product = {};

  /// At most: a device may have narrower pointers.
  std::int64_t argument_bytes() const;
  bool runs_stage(int n) const { return (stages >> n & 1U) != 0; }
  bool fetches(int n) const { return n < 64 && (fetched_loads.value_or(0) >> n & 1U) != 0; }
};

/// The kernels that do a task, in order.
struct Plan // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  Plan() = default;
  Plan(Kernel_plan&& only) { kernels.push_back(std::move(only)); }

  /// A new buffer of `count` values, as an argument that may be read and written.
  Argument::Buffer add_scratch(Type, std::int64_t count);

  small_vector<Kernel_plan, 1> kernels;
  std::vector<std::int64_t> scratch_bytes;
  /// The owners of its generated kernel templates.
  small_vector<std::shared_ptr<void const>, 1> templates;
};

/// Why there are no kernels for the task within these limits, or else null.
char const* refusal(Task const&, Device_limits const&);
/// The task must outlive the plan, and may change only in its parameters.
Plan plan_task(Task const&, Device_limits const&);

/// Equal for two plans exactly when their source is, and far cheaper to make.
std::string structure_key(Kernel_plan const&);
std::string generate_source(Kernel_plan const&);

/// A reduction ends with a kernel that leaves, in the last scratch buffer, this many 64-bit
/// positions and then as many values: one for each of its groups. Even, to align the values.
constexpr std::int64_t partial_slots(std::int64_t groups) { return groups + groups % 2; }

} // namespace vsip::impl::codegen
