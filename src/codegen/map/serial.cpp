// The launch shape for kernels/map/serial.cl.

#include "codegen/primitives.hpp"

namespace vsip::impl::codegen
{

Plan plan_primitive(Task const& task, primitive::Serial const& serial, Device_limits const& limits)
{
  static constexpr Kernel_template code{"serial", {&files::serial}};
  constexpr std::int64_t bytes_in_flight = 256;
  constexpr std::int64_t largest_group = 256;
  auto const& stage = task.stages.front();
  auto const lines = line_count(stage.shape);
  // There may be few lines, which small groups spread over all compute units.
  auto const group_size = group_size_up_to(
      std::clamp(lines / limits.compute_units, subgroup_size, largest_group), limits);

  Kernel_plan plan{&task, &code, serial.type, group_size, ceil_div(lines, group_size)};
  auto& carries = plan.carries.emplace();
  std::uint64_t fetched = 0;
  std::int64_t bytes = 1;
  for (int load = 0; load != std::ssize(stage.loads); ++load)
    if (auto const& operand = stage.loads[load]; operand.storage)
    {
      fetched |= std::uint64_t{1} << load;
      bytes += size_of(operand.type);
      for (int store = 0; store != std::ssize(stage.stores); ++store)
        if (serial.is_carried(operand, stage.stores[store].target))
          carries.push_back({load, store});
    }
  plan.fetched_loads = fetched;
  plan.constants = {
      {"UNROLL", power_of_two_below(std::max<std::int64_t>(1, bytes_in_flight / bytes))}};
  plan.arguments = {{{"lines"}, Argument::Index{lines}},
                    {{"turns"}, Argument::Index{line_length(stage.shape)}}};
  return plan;
}

} // namespace vsip::impl::codegen
