#include "operations/stencil.hpp"

#include "ir/canonicalise.hpp"
#include "runtime/submit.hpp"

namespace vsip::impl
{
namespace
{

/// Beyond this many taps for each output along an axis, the work that tiles repeat at their edges
/// costs more than a second stage over memory.
constexpr std::int64_t longest_joint_factor = 17;

bool is_long(primitive::Stencil::Axis const& axis)
{
  return ceil_div(axis.length, axis.decimation) > longest_joint_factor;
}

} // namespace

void submit_stencil(char const* call, Formula const& input, primitive::Stencil const& stencil,
                    Region const& output)
{
  if (!stencil.separable || std::ranges::none_of(stencil.sides, is_long))
    return submit(call, {{input_stage(input), output_stage(output)}, {stencil}});

  auto const only_along = [&](int d) {
    auto factor = stencil;
    factor.sides[1 - d] = {
        .length = 1, .decimation = 1, .phase = 0, .first_tap = 0, .tap_stride = 0};
    factor.separable = false;
    return factor;
  };
  Temporary const room(stencil.type, {2, {output.shape.size[0], input.shape.size[1]}});
  auto halfway = room.region();
  if (lies_across_lines(output.operand, 2))
    halfway.operand.stride = {1, halfway.shape.size[0]};
  auto const reload = Token::of(halfway.operand);
  submit_stencil(call, input, only_along(0), halfway);
  submit_stencil(call, {halfway.shape, {&reload, 1}}, only_along(1), output);
}

} // namespace vsip::impl
