// The launch shape for kernels/radar/backprojection.cl.

#include "codegen/primitives.hpp"

namespace vsip::impl::codegen
{
namespace
{

struct Backprojection_tuning
{
  std::int64_t group_size;
  /// The pixels of each item.
  std::int64_t run;
  /// Whether the device's native sine, root and division are good to about 21 bits, as NVIDIA
  /// documents. OpenCL promises nothing.
  bool has_exact_natives;
};

constexpr Tuned<Backprojection_tuning> backprojection_tuning{.other = {64, 2, false},
                                                             .nvidia = {64, 8, true}};

} // namespace

Plan plan_primitive(Task const& task, primitive::Backprojection const& primitive,
                    Device_limits const& limits)
{
  static constexpr Kernel_template code{"backprojection",
                                        {&files::multiply_add, &files::backprojection}};
  constexpr std::int64_t local_bytes_per_item = 80;
  constexpr std::int64_t patch_width = 4;
  auto const& tuned = backprojection_tuning(limits);
  auto const group_size = group_size_up_to(
      std::min(tuned.group_size, limits.local_memory / local_bytes_per_item), limits);
  auto const items_across = std::min(group_size, patch_width);
  auto const rows = task.shape().size[0];
  auto const columns = task.shape().size[1];
  auto const tiles_across = ceil_div(columns, items_across * tuned.run);

  Kernel_plan plan{&task, &code, primitive.type, group_size,
                   ceil_div(rows, group_size / items_across) * tiles_across};
  plan.stages = 0b10;
  plan.wide_index = primitive.pulses * primitive.pitch() > narrow_index_limit;
  plan.constants = {{"COMPLEX", true},
                    {"ITEMS_ACROSS", items_across},
                    {"RUN", tuned.run},
                    {"TAPS", primitive.taps},
                    {"NATIVE", tuned.has_exact_natives}};
  using Index = Argument::Index;
  plan.arguments = {{{"profiles"}, Argument::Buffer{primitive.profiles, primitive.type, false}},
                    {{"antenna"}, Argument::Buffer{primitive.antenna, Type::f64, false}},
                    {{"pulses"}, Index{primitive.pulses}},
                    {{"pitch"}, Index{primitive.pitch()}},
                    {{"last_bin"}, Index{primitive.period - 1}},
                    {{"rows"}, Index{rows}},
                    {{"columns"}, Index{columns}},
                    {{"tiles_across"}, Index{tiles_across}},
                    {{"bins_per_metre"}, Scalar::of(primitive.bins_per_metre)},
                    {{"turns_per_metre"}, Scalar::of(primitive.turns_per_metre)}};
  for (int point = 0; point != 3; ++point)
    for (int axis = 0; axis != 3; ++axis)
    {
      auto const& coordinate = primitive.grid[point][axis];
      plan.arguments.push_back({{"grid", point, axis}, Scalar::of(coordinate), &coordinate});
    }
  return plan;
}

} // namespace vsip::impl::codegen
