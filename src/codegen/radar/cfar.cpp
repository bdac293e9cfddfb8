// The launch shape for kernels/radar/cfar.cl.

#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"

namespace vsip::impl::codegen
{
namespace
{

struct Cfar_tuning
{
  std::int64_t group_size;
  /// The rows of a tile.
  std::int64_t run;
  /// An item that reads more cells than this loops over its rows.
  std::int64_t most_unrolled;
};

constexpr Tuned<Cfar_tuning> cfar_tuning{.other = {64, 4, 0}, .nvidia = {128, 16, 600}};

struct Cfar_tiling
{
  std::int64_t columns;
  std::int64_t rows;
  std::array<std::int64_t, 2> margin;

  std::int64_t size() const { return (rows + 2 * margin[0]) * (columns + 2 * margin[1]); }
};

std::optional<Cfar_tiling> choose_tiling(Shape const& maps, primitive::Cfar const& cfar,
                                         Device_limits const& limits)
{
  auto const peak = cfar.list ? cfar.list->peak_reach : std::array<std::int64_t, 2>{};
  auto const width = std::max(power_of_two_above(line_length(maps)), subgroup_size);
  Cfar_tiling tiling{
      group_size_up_to(std::min(cfar_tuning(limits).group_size, width), limits),
      std::min(cfar_tuning(limits).run, power_of_two_above(lines_per_plane(maps))),
      {std::max(cfar.window[0].reach, peak[0]), std::max(cfar.window[1].reach, peak[1])}};
  // A flag lies beside the tile.
  while ((tiling.size() + 1) * size_of(cfar.type) > limits.local_memory)
    // Less than a subgroup wastes lanes, so that comes last.
    if (tiling.columns > (tiling.rows > 1 ? subgroup_size : 1))
      tiling.columns /= 2;
    else if (tiling.rows > 1)
      tiling.rows /= 2;
    else
      return std::nullopt;
  return tiling;
}

void add_corrections(Kernel_plan& search, primitive::Cfar::Corrections const& table)
{
  search.arguments.insert(search.arguments.end(),
                          {{{"corrections"}, Argument::Buffer{table.storage, Type::f32, false}},
                           {{"by_column"}, Argument::Index{table.by_column}},
                           {{"head"}, Argument::Index{table.head}},
                           {{"skipped"}, Argument::Index{table.skipped}},
                           {{"by_row"}, Argument::Index{table.by_row.value_or(0)}}});
}

/// Makes the kernel write the list, after one that empties it.
void add_list(Plan& plan, Kernel_plan& search, primitive::Cfar const& cfar)
{
  auto const& list = cfar.list.value();
  static constexpr Kernel_template emptying{"start_counts", {&files::start_counts}};
  constexpr std::int64_t halves = 2;
  Kernel_plan start{search.task, &emptying, Type::i32, 1, halves};
  start.stages = 0;
  start.constants = {{"ACCUMULATES", false}};
  start.arguments = {{{"bins"}, Argument::Index{halves}},
                     {{"counts"}, Argument::Buffer{list.storage, Type::i32, true}}};
  plan.kernels.push_back(std::move(start));

  search.constants.insert(search.constants.end(),
                          {{"PEAK_DOWN", list.peak_reach[0]},
                           {"PEAK_ACROSS", list.peak_reach[1]},
                           {"ENTRY_SIZE", primitive::Cfar::List::entry_size}});
  search.arguments.insert(search.arguments.end(),
                          {{{"hits"}, Argument::Buffer{list.storage, Type::i64, true}},
                           {{"capacity"}, Scalar::of(list.capacity)},
                           {{"greatest_power"}, real_scalar(cfar.type, cfar.greatest_power())}});
}

} // namespace

char const* refusal_of(Task const& task, primitive::Cfar const& cfar, Device_limits const& limits)
{
  return unless_it_fits(choose_tiling(task.shape(), cfar, limits).has_value());
}

Plan plan_primitive(Task const& task, primitive::Cfar const& cfar, Device_limits const& limits)
{
  static constexpr Kernel_template code{
      "cfar", {&files::sort_key, &files::cfar_tile, &files::cfar_noise, &files::cfar}};
  auto const& maps = task.shape();
  auto const tiling = choose_tiling(maps, cfar, limits).value();
  auto const rows = lines_per_plane(maps);
  auto const tiles_down = ceil_div(rows, tiling.rows);
  auto const tiles_across = ceil_div(line_length(maps), tiling.columns);
  auto const& [down, across] = cfar.window;
  auto const reads = (tiling.rows + 2 * down.reach) * (2 * across.reach + 1);

  Kernel_plan search{&task, &code, cfar.type, tiling.columns,
                     line_count(maps) / rows * tiles_down * tiles_across};
  search.bakes_sizes = true;
  search.wide_index = maps.count() > narrow_index_limit;
  search.constants = {{"RUN", tiling.rows},
                      {"MARGIN_DOWN", tiling.margin[0]},
                      {"MARGIN_ACROSS", tiling.margin[1]},
                      {"GUARD_DOWN", down.guard},
                      {"GUARD_ACROSS", across.guard},
                      {"REACH_DOWN", down.reach},
                      {"REACH_ACROSS", across.reach},
                      {"RANGE_WRAPS", cfar.range_wraps},
                      {"COMPARES_HALVES", cfar.compares_halves()},
                      {"SMALLER_HALF", cfar.rule == primitive::Cfar::Rule::smaller_half},
                      {"RANKED", cfar.rule == primitive::Cfar::Rule::ranked},
                      {"SCREENS", cfar.factor.has_value()},
                      {"CORRECTS", cfar.corrections.has_value()},
                      {"CORRECTS_ROWS", cfar.corrections && cfar.corrections->by_row},
                      {"LISTS", cfar.list.has_value()},
                      {"UNROLLS", reads <= cfar_tuning(limits).most_unrolled},
                      {"KEY_BITS", 8 * size_of(cfar.type)}};
  search.arguments = {{{"rows"}, Argument::Index{rows}},
                      {{"columns"}, Argument::Index{line_length(maps)}},
                      {{"tiles_down"}, Argument::Index{tiles_down}},
                      {{"tiles_across"}, Argument::Index{tiles_across}},
                      {{"quantile"}, Scalar::of(cfar.quantile)},
                      {{"factor"}, real_scalar(cfar.type, cfar.factor.value_or(0))}};
  if (cfar.corrections)
    add_corrections(search, *cfar.corrections);
  Plan plan;
  if (cfar.list)
    add_list(plan, search, cfar);
  plan.kernels.push_back(std::move(search));
  return plan;
}

} // namespace vsip::impl::codegen
