// The launch shape for kernels/linalg/spectrum.cl and kernels/linalg/inverse.cl. A matrix's sizes
// are constants, and the batch's is not.

#include "codegen/primitives.hpp"
#include "ir/numerics/pivots.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

using Result = primitive::Decompose::Result;

struct Decompose_tuning
{
  /// Small matrices are packed into groups of this size. They wait for each other at every barrier,
  /// so NVIDIA's group is one warp.
  std::int64_t packed_group_size;
};

constexpr Tuned<Decompose_tuning> decompose_tuning{.other = {64}, .nvidia = {32}};

/// Of one matrix in local memory. See kernels/linalg/matrix_workspace.cl.
struct Workspace
{
  std::int64_t height;
  std::int64_t order;
  /// The order of the tridiagonal matrix.
  std::int64_t length;
  std::int64_t lanes;
  /// At least the size of the kernel's struct.
  std::int64_t bytes;

  Workspace(Task const& task, primitive::Decompose const& primitive, Device_limits const& limits)
    : height(std::max(task.shape().size[1], task.shape().size[2])),
      order(std::min(task.shape().size[1], task.shape().size[2])),
      length(primitive.result == Result::singular_values ? 2 * order : order),
      lanes(group_size_up_to(power_of_two_above(std::min(height, primitive::Decompose::max_order)),
                             limits))
  {
    bool const inverts = primitive.result == Result::inverse;
    auto const values = height * (order | 1) + height + (inverts ? 0 : 2 * order);
    auto const reals = 2 * order + (inverts ? 0 : 2 * length + lanes);
    auto const integers = inverts ? 3 * order : length + 2;
    auto const value_size = size_of(primitive.type);
    auto const rest = reals * size_of(real_type(primitive.type)) + integers * size_of(Type::i32);
    bytes = (values + ceil_div(rest, value_size)) * value_size;
  }
};

Kernel_template const* template_for(Result result)
{
  using namespace files;
  static constexpr Kernel_template hermitian{"spectrum",
                                             {&multiply_add, &entries, &matrix_workspace,
                                              &reflection, &tridiagonal, &ql_iteration, &spectrum}};
  static constexpr Kernel_template singular{"spectrum",
                                            {&multiply_add, &entries, &matrix_workspace,
                                             &reflection, &bidiagonal, &ql_iteration, &spectrum}};
  static constexpr Kernel_template inversion{
      "invert", {&multiply_add, &entries, &matrix_workspace, &inverse}};
  return result == Result::inverse           ? &inversion
         : result == Result::singular_values ? &singular
                                             : &hermitian;
}

} // namespace

char const* refusal_of(Task const& task, primitive::Decompose const& primitive,
                       Device_limits const& limits)
{
  return unless_it_fits(Workspace(task, primitive, limits).bytes <= limits.local_memory);
}

Plan plan_primitive(Task const& task, primitive::Decompose const& primitive,
                    Device_limits const& limits)
{
  Workspace const space(task, primitive, limits);
  auto const matrices = std::min(
      ceil_div(group_size_up_to(decompose_tuning(limits).packed_group_size, limits), space.lanes),
      power_of_two_below(limits.local_memory / space.bytes));
  auto const& size = task.shape().size;
  bool const gives_vectors = primitive.result == Result::eigenvectors;

  Kernel_plan kernel{&task, template_for(primitive.result), primitive.type, space.lanes * matrices,
                     ceil_div(size[0], matrices)};
  kernel.bakes_sizes = true;
  kernel.constants = {{"ROWS", size[1]},
                      {"COLUMNS", size[2]},
                      {"HEIGHT", space.height},
                      {"ORDER", space.order},
                      {"LENGTH", space.length},
                      {"LANES", space.lanes},
                      {"HERMITIAN", primitive.is_hermitian()},
                      {"VECTORS", gives_vectors},
                      {"BY_COLUMNS", across_balance(task, 0) > 0},
                      {"COMPLEX", is_complex(primitive.type)}};
  kernel.arguments = {{{"batch"}, Argument::Index{size[0]}},
                      {{"succeeded"}, Argument::Buffer{primitive.succeeded, Type::boolean, true}}};
  if (primitive.result == Result::inverse)
    kernel.arguments.push_back(
        {{"condition_limit"}, real_scalar(primitive.type, condition_limit(primitive.type))});
  if (gives_vectors)
  {
    auto const& values = primitive.eigenvalues.operand;
    kernel.arguments.insert(kernel.arguments.end(),
                            {{{"eigenvalues"}, Argument::Buffer{values.storage, values.type, true}},
                             {{"values_offset"}, Argument::Index{values.offset}, &values.offset},
                             {{"values_stride", 0}, Argument::Index{values.stride[0]}},
                             {{"values_stride", 1}, Argument::Index{values.stride[1]}}});
    kernel.wide_index = needs_wide_index(primitive.eigenvalues);
  }
  return kernel;
}

} // namespace vsip::impl::codegen
