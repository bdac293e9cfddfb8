// Sorting: short lines by kernels/sort/bitonic.cl, and long ones by kernels/sort/radix.cl.

#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"

namespace vsip::impl::codegen
{
namespace
{

struct Sort_tuning
{
  std::int64_t group_size;
  /// The values that a group of the bitonic sort takes, if its lines are shorter than that.
  std::int64_t bitonic_tile;
  std::int64_t longest_bitonic;
  /// The keys of an item of the radix sort: odd, and at most 15.
  std::int64_t run;
};

constexpr Tuned<Sort_tuning> sort_tuning{.other = {64, 128, 2048, 7},
                                         .nvidia = {256, 1024, 4096, 15}};

constexpr std::int64_t digit_bits = 8;
constexpr std::int64_t digits = 1 << digit_bits;

Type key_type(Type type) { return size_of(type) == 8 ? Type::u64 : Type::u32; }

/// In local memory, with its place if indices are wanted.
std::int64_t bytes_per_key(Task const& task, primitive::Sort const& sort)
{
  return size_of(key_type(sort.type)) + (task.stages.back().takes_primitive_index() ? 2 : 0);
}

Kernel_plan common_plan(Task const& task, primitive::Sort const& sort)
{
  Kernel_plan plan{&task, nullptr, sort.type, 0, 0};
  plan.constants = {{"KEY_BITS", 8 * size_of(sort.type)},
                    {"INDICES", task.stages.back().takes_primitive_index()},
                    {"MIDDLE", sort.gives_middle}};
  plan.arguments = {{{"length"}, Argument::Index{line_length(task.shape())}}};
  plan.wide_index = task.shape().count() > narrow_index_limit;
  return plan;
}

Plan plan_bitonic(Task const& task, primitive::Sort const& sort, std::int64_t size,
                  std::int64_t room, Device_limits const& limits)
{
  static constexpr Kernel_template code{"bitonic",
                                        {&files::sort_key, &files::sort_output, &files::bitonic}};
  auto const tile = std::clamp(sort_tuning(limits).bitonic_tile, size, room);
  auto const lines = line_count(task.shape());
  auto plan = common_plan(task, sort);
  plan.kernel_template = &code;
  plan.group_size = group_size_up_to(std::min(sort_tuning(limits).group_size, tile / 2), limits);
  plan.groups = ceil_div(lines, tile / size);
  plan.constants.insert(plan.constants.end(), {{"SIZE", size}, {"LINES", tile / size}});
  plan.arguments.push_back({{"lines"}, Argument::Index{lines}});
  return plan;
}

/// Zero if not even one item fits.
std::int64_t radix_group_size(Task const& task, primitive::Sort const& sort,
                              Device_limits const& limits)
{
  constexpr std::int64_t counter_bytes = 11 * sizeof(std::uint32_t);
  auto const per_item = sort_tuning(limits).run * bytes_per_key(task, sort) + counter_bytes;
  auto const fitting = (limits.local_memory - digits * size_of(Type::u32) - 16) / per_item;
  return group_size_up_to(std::clamp<std::int64_t>(fitting, 0, sort_tuning(limits).group_size),
                          limits);
}

Plan plan_radix(Task const& task, primitive::Sort const& sort, Device_limits const& limits)
{
  static constexpr Kernel_template counting{"radix_count", {&files::sort_key, &files::radix}};
  static constexpr Kernel_template scanning{"radix_scan", {&files::group_scan, &files::radix}};
  static constexpr Kernel_template scattering{
      "radix_scatter", {&files::sort_key, &files::sort_output, &files::group_scan, &files::radix}};
  static constexpr Kernel_template picking{"radix_middle",
                                           {&files::sort_key, &files::sort_output, &files::radix}};
  auto const lines = line_count(task.shape());
  auto const group_size = radix_group_size(task, sort, limits);
  auto const tiles = ceil_div(line_length(task.shape()), group_size * sort_tuning(limits).run);

  Plan plan;
  auto const counts = plan.add_scratch(Type::u32, lines * digits * tiles);
  auto const totals = plan.add_scratch(Type::u32, lines * digits);
  auto const unused = plan.add_scratch(Type::u32, lines);
  auto const pair_of = [&](Type type, std::int64_t count) {
    return std::array{plan.add_scratch(type, count), plan.add_scratch(type, count)};
  };
  auto const keys = pair_of(key_type(sort.type), task.shape().count());
  auto const indices =
      pair_of(Type::u32, task.stages.back().takes_primitive_index() ? task.shape().count() : 1);

  auto common = common_plan(task, sort);
  common.group_size = group_size;
  common.wide_index |= lines * digits * tiles > narrow_index_limit;
  common.constants.push_back({"RUN", sort_tuning(limits).run});
  auto const add = [&](Kernel_template const& code, int step, std::int64_t groups, unsigned stages,
                       std::initializer_list<Argument> arguments) {
    auto& kernel = plan.kernels.emplace_back(common);
    kernel.kernel_template = &code;
    kernel.groups = groups;
    kernel.stages = stages;
    kernel.constants.push_back({"STEP", step});
    kernel.arguments.insert(kernel.arguments.end(), arguments);
  };
  auto const add_scan = [&](std::int64_t rows, std::int64_t width, auto const& of, auto const& to) {
    add(scanning, 1, rows, 0,
        {{{"width"}, Argument::Index{width}}, {{"counts"}, of}, {{"totals"}, to}});
  };

  std::int64_t const bytes = size_of(sort.type);
  for (std::int64_t byte = 0; byte != bytes; ++byte)
  {
    Argument const shift{{"shift"}, Argument::Index{byte * digit_bits}};
    Argument const tile_count{{"tiles"}, Argument::Index{tiles}};
    Argument const from_keys{{"from_keys"}, keys[byte % 2]};
    add(counting, 0, lines * tiles, byte == 0 ? 0b01 : 0,
        {shift, tile_count, from_keys, {{"counts"}, counts}});
    add_scan(lines * digits, tiles, counts, totals);
    add_scan(lines, digits, totals, unused);
    add(scattering, 2, lines * tiles, byte == bytes - 1 && !sort.gives_middle ? 0b10 : 0,
        {shift,
         tile_count,
         from_keys,
         {{"counts"}, counts},
         {{"totals"}, totals},
         {{"to_keys"}, keys[1 - byte % 2]},
         {{"from_indices"}, indices[byte % 2]},
         {{"to_indices"}, indices[1 - byte % 2]}});
  }
  if (sort.gives_middle)
    add(picking, 3, ceil_div(lines, group_size), 0b10,
        {{{"lines"}, Argument::Index{lines}}, {{"from_keys"}, keys[bytes % 2]}});
  return plan;
}

} // namespace

char const* refusal_of(Task const& task, primitive::Sort const& sort, Device_limits const& limits)
{
  // The counts have 32 bits.
  return unless_it_fits(line_length(task.shape()) <= std::numeric_limits<std::uint32_t>::max() &&
                        radix_group_size(task, sort, limits) != 0);
}

Plan plan_primitive(Task const& task, primitive::Sort const& sort, Device_limits const& limits)
{
  auto const size = power_of_two_above(std::max<std::int64_t>(line_length(task.shape()), 2));
  auto const room = power_of_two_below((limits.local_memory - 16) / bytes_per_key(task, sort));
  return size <= std::min(room, sort_tuning(limits).longest_bitonic)
             ? plan_bitonic(task, sort, size, room, limits)
             : plan_radix(task, sort, limits);
}

} // namespace vsip::impl::codegen
