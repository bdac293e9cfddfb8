// Sums along the last dimension, and running sums of any length.

#include "core/fusion.hpp"
#include "core/postfix.hpp"
#include "core/types.hpp"
#include "operations/bounded_formula.hpp"

#include <vsip/impl/operations.hpp>

namespace vsip::impl
{
namespace
{

/// One work-group scans a line. Fewer, longer lines than this are cut into chunks, to fill a
/// device.
constexpr std::int64_t enough_lines = 1024;
constexpr std::int64_t chunk = 4096;

/// Running sums that start from `start`, if there is one.
void scan_lines(char const* call, Formula const& input, Operand const& output, int axis,
                std::optional<Operand> const& start = {})
{
  auto last = output_pass({output, input.shape});
  if (auto& value = last.stores.front().value; start)
    value = last.add({Op::add, output.type, 2, {value, last.load(*start)}});
  submit(call, {{input_pass(input), std::move(last)}, {Scan_core{output.type, axis}}});
}

void scan_in_chunks(char const* call, Formula const& input, Operand const& output, int axis)
{
  auto const shape = input.shape;
  auto const chunks = shape.size[axis] / chunk;
  auto const with_length = [&](std::int64_t length) {
    auto result = shape;
    result.size[axis] = length;
    return result;
  };
  auto const from = [&](std::int64_t first) {
    return [=](Operand operand) {
      operand.offset += first * operand.stride[axis];
      return operand;
    };
  };

  // The whole chunks: `axis` counts them, and a new last dimension runs along each.
  auto body_shape = with_length(chunks);
  body_shape.size[body_shape.rank++] = chunk;
  auto const split = [&](Operand operand) {
    operand.stride[shape.rank] = operand.stride[axis];
    operand.stride[axis] *= chunk;
    return operand;
  };
  auto const body_values = Postfix(input).reindexed(split);
  Bounded_formula const body(call, body_values.over(body_shape));

  // starts[c] is the sum of all that precedes chunk c.
  Temporary const starts(output.type, with_length(chunks + 1));
  auto const& start = starts.region().operand;
  set_initial_value(*start.storage, Scalar{output.type});
  submit_sum(call, body, from(1)(start));
  submit_scan(call, starts.formula(), start, axis);

  scan_lines(call, body, split(output), shape.rank, start);
  auto last_start = from(chunks)(start);
  last_start.stride[axis] = 0;
  auto const rest = from(chunks * chunk);
  scan_lines(call, Postfix(input).reindexed(rest).over(with_length(shape.size[axis] % chunk)),
             rest(output), axis, last_start);
}

} // namespace

void submit_sum(char const* call, Formula const& terms, Operand const& output)
{
  auto shape = terms.shape;
  auto const length = std::exchange(shape.size[--shape.rank], 0);
  if (length == 0)
    return submit(call, map_task(output, Postfix(Scalar{output.type}).over(shape)));
  submit(call, {{input_pass(Bounded_formula(call, terms)), output_pass({output, shape})},
                {Sum_core{output.type, 1}}});
}

void submit_scan(char const* call, Formula const& values, Operand const& output, int axis)
{
  Bounded_formula const input(call, values);
  auto const length = values.shape.size[axis];
  if (length < 4 * chunk || values.shape.count() / length >= enough_lines)
    return scan_lines(call, input, output, axis);
  if (!has_hazard(map_task(output, input)))
    return scan_in_chunks(call, input, output, axis);

  Temporary const copy(output.type, values.shape);
  submit(call, map_task(copy.region().operand, input));
  scan_in_chunks(call, copy.formula(), output, axis);
}

} // namespace vsip::impl
