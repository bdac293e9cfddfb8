// The snapshots of detections, as one gather, and the checks of <clvsip/angles.hpp>.

#include "ir/overlap.hpp"
#include "ir/postfix.hpp"
#include "operations/linalg/operands.hpp"

#include <clvsip/impl/angles.hpp>

namespace vsip::impl
{
namespace
{

constexpr char const* snapshots_call = "clvsip::snapshots";

Postfix whole(std::int64_t value) { return Scalar::of(value); }
Postfix operator+(Postfix const& a, Postfix const& b) { return {Op::add, Type::i64, {a, b}}; }
Postfix operator*(std::int64_t a, Postfix const& b) { return {Op::mul, Type::i64, {whole(a), b}}; }
Postfix operator/(Postfix const& a, std::int64_t b) { return {Op::div, Type::i64, {a, whole(b)}}; }
Postfix operator%(Postfix const& a, std::int64_t b) { return a + -b * (a / b); }

Postfix index_along(int d)
{
  Operand index{nullptr, Type::i64};
  index.stride[d] = 1;
  return index;
}

/// Along dimension 0, with the bits of its values taken as signed.
Postfix per_detection(View auto const& vector, std::int64_t step = 1)
{
  auto operand = vector.impl_term().impl_operand();
  operand.type = Type::i64;
  operand.stride[0] *= step;
  return operand;
}

Postfix is_below(Postfix const& a, Postfix const& b) { return {Op::lt, Type::boolean, {a, b}}; }
Postfix both(Postfix const& a, Postfix const& b) { return {Op::land, Type::boolean, {a, b}}; }

/// Whatever bins the detections hold, no kernel may read outside the cube's memory.
Postfix kept_within(Region const& cube, Postfix const& numbers)
{
  auto const reach = reach_of(cube.operand, cube.shape);
  return {
      Op::min, Type::i64, {{Op::max, Type::i64, {numbers, whole(reach.first)}}, whole(reach.last)}};
}

} // namespace

length_type cells_within(length_type reach)
{
  constexpr length_type greatest_reach = 64;
  if (reach > greatest_reach)
    refuse(snapshots_call, "the reach is {}, but must be from 0 to {}.",
           static_cast<stride_type>(reach), greatest_reach);
  return (2 * reach + 1) * (2 * reach + 1);
}

void submit_snapshots(Region const& cube, clvsip::Detections const& detections, length_type reach,
                      Region const& output)
{
  auto const rows = cube.shape.size[1];
  auto const columns = cube.shape.size[2];
  if (auto const maps = shape_of(sizes_of(detections.map_size));
      maps != Shape{2, {rows, columns}} || maps.count() == 0)
    refuse(snapshots_call,
           "the cube is {} (channels x Doppler bins x range bins), but the detections are from a "
           "map of {}.",
           to_string(cube.shape), to_string(maps));

  auto row = per_detection(detections.doppler_bin) + whole(rows / 2);
  auto column = per_detection(detections.range_bin);
  auto counts = is_below(index_along(0), per_detection(detections.found, 0));
  if (reach != 0)
  {
    auto const margin = static_cast<std::int64_t>(reach);
    auto const side = 2 * margin + 1;
    row = (row + index_along(2) / side + whole(margin * (rows - 1))) % rows;
    column = column + index_along(2) % side + whole(-margin);
    counts = both(counts, both(is_below(whole(-1), column), is_below(column, whole(columns))));
  }
  auto const& [storage, type, offset, stride] = cube.operand;
  Postfix const channel = Operand{nullptr, Type::i64, offset, {0, stride[0]}};
  auto const numbers = kept_within(cube, channel + stride[1] * row + stride[2] * column);

  auto last = output_stage(output);
  auto& value = last.stores.front().value;
  value =
      last.add({Op::select, type, 3, {last.evaluate(counts.tokens), value, last.constant({type})}});
  submit(snapshots_call, {{input_stage(numbers.over(output.shape)), std::move(last)},
                          {primitive::Gather{type, cube}}});
}

void check_transmitters(length_type channels, length_type transmitters)
{
  char const* const call = "clvsip::compensate_doppler";
  positive_count(call, "the number of transmitters", transmitters);
  if (channels == 0 || channels % transmitters != 0)
    refuse(call, "there are {} channels, but each of the {} transmitters needs as many receivers.",
           channels, transmitters);
}

void check_snapshots(Shape const& snapshots, clvsip::Detections const& detections)
{
  if (std::cmp_not_equal(snapshots.size[0], detections.capacity()))
    refuse("clvsip::compensate_doppler",
           "the snapshots are {}, but the detections have {} entries.", to_string(snapshots),
           detections.capacity());
}

void check_steering(char const* call, Shape const& batch, Shape const& steering)
{
  if (batch.rank == 3 && batch.size[1] != batch.size[2])
    refuse(call,
           "the covariances are {}, but each must be square. Make them with batch_covariance.",
           to_string(batch));
  if (steering.size[1] != batch.size[1] || batch.size[1] == 0)
    refuse(
        call,
        "the steering vectors are {} (directions x channels), but a batch of {} has {} channels.",
        to_string(steering), to_string(batch), batch.size[1]);
}

void check_loading(double loading)
{
  if (!(loading >= 0 && std::isfinite(loading)))
    refuse("clvsip::capon", "the loading is {}, but must be finite and not negative.", loading);
}

void check_sources(length_type sources, length_type channels)
{
  char const* const call = "clvsip::music";
  positive_count(call, "the number of sources", sources);
  if (sources >= channels)
    refuse(call, "{} sources leave no noise subspace in {} channels.", sources, channels);
}

} // namespace vsip::impl
