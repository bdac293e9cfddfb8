// The launch shape for kernels/filter/stencil.cl. The taps' values are data, so kernels of one size
// and decimation share a program.

#include "codegen/primitives.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

struct Stencil_tuning
{
  std::int64_t group_size;
  /// The sums that an item keeps.
  std::int64_t run_bytes;
  /// The most taps along an axis that are taken at once.
  std::int64_t chunk;
};

constexpr Tuned<Stencil_tuning> stencil_tuning{
    .other = {64, 32, 9},
    .nvidia = {128, 128, 17},
    .knobs = {{{"stencil.group_size", &Stencil_tuning::group_size},
               {"stencil.run_bytes", &Stencil_tuning::run_bytes},
               {"stencil.chunk", &Stencil_tuning::chunk}}}};

/// Runs are cut down to this if the tiles are too few to give each compute unit several.
constexpr std::int64_t short_run = 4;

/// Taps in constant memory can stay out of the registers whose banks the multiply-adds compete for.
/// This leaves room for a buffer that is larger than its storage.
bool fits_constant_memory(Storage const& taps, Device_limits const& limits)
{
  constexpr std::int64_t enough = 64 << 10;
  return std::cmp_less_equal(2 * taps.bytes(), std::min(limits.constant_memory, enough));
}

struct Stencil_tiling
{
  std::int64_t group_size;
  std::int64_t lanes;
  std::int64_t run;
  std::array<std::int64_t, 2> chunk;

  std::int64_t height() const { return group_size / lanes * run; }
  std::int64_t groups(Shape const& outputs) const
  {
    return ceil_div(outputs.size[0], height()) * ceil_div(outputs.size[1], lanes);
  }
  /// With the most padding and spare slots that it can have.
  std::int64_t tile_size() const
  {
    return (height() + chunk[0]) * (lanes + chunk[1] - 1) + group_size;
  }
};

/// As even as can be, so that the last is not nearly empty.
std::int64_t chunk_of(primitive::Stencil::Axis const& axis, std::int64_t longest)
{
  auto const branch_length = ceil_div(axis.length, axis.decimation);
  return ceil_div(branch_length, ceil_div(branch_length, longest));
}

Stencil_tiling choose_tiling(primitive::Stencil const& stencil, Shape const& outputs,
                             Device_limits const& limits)
{
  auto tuning = stencil_tuning(limits);
  auto const element = size_of(stencil.type);
  auto const& [down, across] = stencil.sides;
  for (;;)
  {
    auto const group_size = group_size_up_to(tuning.group_size, limits);
    // A filter along one axis has no corner to its tile, and room for longer chunks.
    auto const longest = tuning.chunk * (down.length == 1 || across.length == 1 ? 2 : 1);
    Stencil_tiling tiling{
        .group_size = group_size,
        .lanes = outputs.size[1] < group_size ? std::min(subgroup_size, group_size) : group_size,
        .run = ceil_div(tuning.run_bytes, element),
        .chunk = {chunk_of(down, longest), chunk_of(across, longest)}};
    // With several chunks, an item keeps two sets of sums.
    if (tiling.chunk[0] < down.length || tiling.chunk[1] < across.length)
      tiling.run = ceil_div(tiling.run, 2);
    if (outputs.size[0] <= short_run || tiling.groups(outputs) < 2 * limits.compute_units)
      tiling.run = std::min(tiling.run, short_run);
    if (tiling.tile_size() * element <= limits.local_memory ||
        std::max({group_size, tiling.run, tuning.chunk}) == 1)
      return tiling;

    if (group_size > subgroup_size)
      tuning.group_size = group_size / 2;
    else if (tuning.chunk > 1)
      tuning.chunk = ceil_div(tuning.chunk, 2);
    else
      tuning = {ceil_div(group_size, 2), element, 1};
  }
}

} // namespace

Plan plan_primitive(Task const& task, primitive::Stencil const& stencil,
                    Device_limits const& limits)
{
  static constexpr Kernel_template code{"stencil",
                                        {&files::multiply_add, &files::border, &files::stencil}};
  auto const& inputs = task.shape();
  auto const& outputs = task.stages.back().shape;
  auto const tiling = choose_tiling(stencil, outputs, limits);
  auto const& [down, across] = stencil.sides;

  bool const constant_taps = fits_constant_memory(*stencil.taps, limits);

  Kernel_plan plan{&task, &code, stencil.type, tiling.group_size, tiling.groups(outputs)};
  plan.constants = {{"TAPS_DOWN", down.length},
                    {"TAPS_ACROSS", across.length},
                    {"DECIMATION_DOWN", down.decimation},
                    {"DECIMATION_ACROSS", across.decimation},
                    {"FIRST_TAP_DOWN", down.first_tap},
                    {"FIRST_TAP_ACROSS", across.first_tap},
                    {"TAP_STRIDE_DOWN", down.tap_stride},
                    {"TAP_STRIDE_ACROSS", across.tap_stride},
                    {"CONSTANT_TAPS", constant_taps},
                    {"CHUNK_DOWN", tiling.chunk[0]},
                    {"CHUNK_ACROSS", tiling.chunk[1]},
                    {"LANES", tiling.lanes},
                    {"RUN", tiling.run},
                    {"SEPARABLE", stencil.separable},
                    {"BORDER", static_cast<std::int64_t>(stencil.border)},
                    {"COMPLEX", is_complex(stencil.type)}};
  plan.arguments = {{{"rows"}, Argument::Index{inputs.size[0]}},
                    {{"columns"}, Argument::Index{inputs.size[1]}},
                    {{"output_rows"}, Argument::Index{outputs.size[0]}},
                    {{"output_columns"}, Argument::Index{outputs.size[1]}},
                    {{"tiles_across"}, Argument::Index{ceil_div(outputs.size[1], tiling.lanes)}},
                    {{"taps"}, Argument::Buffer{stencil.taps, stencil.type, false, constant_taps}}};
  for (int d = 0; d != 2; ++d)
  {
    auto const& axis = stencil.sides[d];
    plan.arguments.push_back({{"phase", d}, Argument::Index{axis.phase}});
    // The last tile reaches this far past the input.
    auto const reach = outputs.size[d] + (d == 0 ? tiling.height() : tiling.lanes) + axis.length;
    plan.wide_index |= reach > narrow_index_limit / axis.decimation;
  }
  plan.wide_index |= down.length * across.length > narrow_index_limit;
  return plan;
}

} // namespace vsip::impl::codegen
