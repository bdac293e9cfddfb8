// gather, take, scatter, indexbool, Histogram and Rand, as tasks.

#include "ir/postfix.hpp"
#include "ir/types.hpp"
#include "operations/bounded_formula.hpp"

#include <clvsip/impl/arrays.hpp>
#include <vsip/impl/errors.hpp>
#include <vsip/impl/operations.hpp>
#include <vsip/impl/strided.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

Postfix number(std::int64_t value) { return Scalar::of(value); }

/// start + step * count
Postfix stepped(Postfix const& start, std::int64_t step, Postfix const& count)
{
  return {Op::add, Type::i64, {start, {Op::mul, Type::i64, {number(step), count}}}};
}

Operand coordinate(Region const& indices, int d, Type type)
{
  auto operand = indices.operand;
  operand.offset += d;
  operand.type = type;
  return operand;
}

/// The numbers of the elements of `view` that the indices name. Throws if one lies outside it,
/// because a kernel would then touch memory that is not the view's.
Postfix element_numbers(char const* call, Region const& indices, Region const& view)
{
  auto numbers = number(view.operand.offset);
  for (int d = 0; d != view.shape.rank; ++d)
  {
    auto const largest = run_reduction(
        call, Reduction::maximum, Postfix(coordinate(indices, d, Type::u64)).over(indices.shape));
    if (auto const index = largest.value.as<index_type>();
        index >= static_cast<index_type>(view.shape.size[d]))
      reject_index(call, d, index, view.shape.size[d]);
    numbers = stepped(numbers, view.operand.stride[d], coordinate(indices, d, Type::i64));
  }
  return numbers;
}

Task scatter_task(Formula const& values, Postfix const& positions, Region const& target)
{
  auto stage = input_stage(values);
  stage.position = stage.evaluate(positions.tokens);
  return {{std::move(stage)}, {primitive::Scatter{target.operand.type, target}}};
}

Postfix of_numbers(Op op, Postfix const& a, Postfix const& b) { return {op, Type::i64, {a, b}}; }

/// A negative index counts from the end.
Postfix from_start(Postfix const& index, std::int64_t size)
{
  Postfix const is_negative(Op::lt, Type::boolean, {index, number(0)});
  return {Op::select, Type::i64, {is_negative, of_numbers(Op::add, index, number(size)), index}};
}

/// Waits for the indices, and throws if one lies outside a line of that size from either end.
void check_indices(char const* call, Region const& indices, std::int64_t size, int axis)
{
  // The complement of a negative index is its distance from the end.
  auto const& operand = indices.operand;
  Postfix const signed_index(Op::cast, Type::i64, {operand});
  Postfix distance(Op::cast, Type::u64, {operand});
  if (operand.type != Type::u64)
    distance = {Op::cast,
                Type::u64,
                {of_numbers(Op::max, signed_index, {Op::bnot, Type::i64, {signed_index}})}};
  auto const farthest = run_reduction(call, Reduction::maximum, distance.over(indices.shape));
  if (std::cmp_greater_equal(farthest.value.as<std::uint64_t>(), size))
    throw std::out_of_range(
        fmt::format("{}: element {} of the indices lies outside dimension {}, whose size is {}.",
                    call, farthest.position, axis, size));
}

Postfix within(std::int64_t size, Operand const& indices, clvsip::Out_of_range mode)
{
  // The largest unsigned values would turn negative.
  bool const is_unsigned = indices.type == Type::u64;
  auto const type = is_unsigned ? Type::u64 : Type::i64;
  auto const constant = [&](std::int64_t n) -> Postfix {
    return is_unsigned ? Scalar::of(static_cast<std::uint64_t>(n)) : Scalar::of(n);
  };
  auto const as = [](Type to, Postfix const& value) {
    return value.tokens.back().type == to ? value : Postfix(Op::cast, to, {value});
  };
  auto index = as(type, indices);
  if (mode == clvsip::Out_of_range::clip)
    index = {Op::min, type, {{Op::max, type, {index, constant(0)}}, constant(size - 1)}};
  else if (mode == clvsip::Out_of_range::wrap)
  {
    Postfix const turns(Op::div, type, {index, constant(size)});
    index = {Op::sub, type, {index, {Op::mul, type, {turns, constant(size)}}}};
  }
  index = as(Type::i64, index);
  return is_unsigned || mode == clvsip::Out_of_range::clip ? index : from_start(index, size);
}

} // namespace

void submit_take(Region const& source, int axis, Region const& indices, clvsip::Out_of_range mode,
                 Region const& output)
{
  char const* const call = "clvsip::take";
  auto const size = source.shape.size[axis];
  if (indices.shape.count() == 0)
    return;
  if (mode == clvsip::Out_of_range::raise || size == 0)
    check_indices(call, indices, size, axis);

  // The indices' dimensions take the place of the axis.
  int const added = indices.shape.rank - 1;
  Operand line_starts{nullptr, Type::i64};
  for (int d = 0; d != source.shape.rank; ++d)
    if (d != axis)
      line_starts.stride[d < axis ? d : d + added] = source.operand.stride[d];
  auto spread = indices.operand;
  spread.stride = {};
  std::copy_n(indices.operand.stride.begin(), indices.shape.rank, spread.stride.begin() + axis);

  auto const numbers = stepped(of_numbers(Op::add, number(source.operand.offset), line_starts),
                               source.operand.stride[axis], within(size, spread, mode));
  submit(call, {{input_stage(numbers.over(output.shape)), output_stage(output)},
                {primitive::Gather{output.operand.type, source}}});
}

void submit_gather(Region const& source, Region const& indices, Operand const& output)
{
  char const* const call = "gather";
  submit(call, {{input_stage(element_numbers(call, indices, source).over(indices.shape)),
                 output_stage({output, indices.shape})},
                {primitive::Gather{output.type, source}}});
}

void submit_scatter(Formula const& values, Region const& indices, Region const& target)
{
  char const* const call = "scatter";
  auto const positions = element_numbers(call, indices, target);
  // Through a temporary, in case the values overlap the target.
  Temporary const copy(target.operand.type, values.shape);
  submit(call, map_task(copy.region().operand, Bounded_formula(call, values)));
  submit(call, scatter_task(copy.formula(), positions, target));
}

length_type run_indexbool(Formula const& flags, Region const& indices)
{
  char const* const call = "indexbool";
  auto const& shape = flags.shape;
  Temporary const mask(Type::boolean, shape);
  submit(call, map_task(mask.region().operand, Bounded_formula(call, flags)));

  // ranks[i] counts the flags up to and including i, in row-major order.
  auto const all = vector_shape(shape.count());
  Temporary const ranks(Type::i64, shape);
  auto* const rank_storage = ranks.region().operand.storage;
  Postfix const ones(Op::cast, Type::i64,
                     {packed_operand(mask.region().operand.storage, Type::boolean, all)});
  submit_scan(call, ones.over(all), packed_operand(rank_storage, Type::i64, all), 0);

  auto const count = get_element<std::int64_t>(*rank_storage, shape.count() - 1);
  if (count > indices.shape.count())
    reject(call, fmt::format("{} values are true, but there is room for {} indices.", count,
                             indices.shape.count()));

  for (int d = 0; d != shape.rank && count != 0; ++d)
  {
    Region const target{coordinate(indices, d, Type::i64), indices.shape};
    auto const step = target.operand.stride[0];
    Postfix const position(Op::select, Type::i64,
                           {mask.formula(),
                            stepped(number(target.operand.offset - step), step, ranks.formula()),
                            number(-1)});
    Operand index{nullptr, Type::i64};
    index.stride[d] = 1;
    submit(call, scatter_task(Postfix(index).over(shape), position, target));
  }
  return static_cast<length_type>(count);
}

void submit_histogram(Formula const& values, Scalar const& low, Scalar const& high,
                      Region const& counts, Storage* earlier)
{
  char const* const call = "Histogram";
  if (values.shape.count() == 0)
  {
    auto const start = earlier ? Postfix(packed_operand(earlier, Type::i32, counts.shape))
                               : Postfix(Scalar{Type::i32});
    submit(call, map_task(counts.operand, start.over(counts.shape)));
  }
  submit(call, {{input_stage(Bounded_formula(call, values))},
                {primitive::Histogram{low.type, low, high, counts, earlier}}});
}

void submit_random(Random_sequence sequence, std::uint64_t drawn, Deviate deviate,
                   Integer_range range, Region const& output)
{
  Postfix const numbers = packed_operand(nullptr, Type::i64, output.shape);
  submit("Rand", {{input_stage(numbers.over(output.shape)), output_stage(output)},
                  {primitive::Random{output.operand.type, deviate, sequence, drawn, range}}});
}

Integer_range integer_range(Type type, std::int64_t low, std::int64_t high)
{
  bool const fits =
      low < high && visit_type(
                        type,
                        [&]<typename T>() {
                          if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
                            return std::in_range<T>(low) && std::in_range<T>(high - 1);
                          return false;
                        });
  if (!fits)
    reject("Rand", fmt::format("the integers from {} up to {} are {}.", low, high,
                               low < high ? "not all values of its type" : "none"));
  auto const first = static_cast<std::uint64_t>(low);
  return {first, static_cast<std::uint64_t>(high) - first};
}

Random_sequence random_sequence(index_type seed, index_type streams, index_type id)
{
  if (id < 1 || id > streams || streams > std::numeric_limits<std::int32_t>::max())
    reject("Rand",
           fmt::format("the id is {} and numprocs is {}, but 1 <= id <= numprocs < 2^31 must hold.",
                       id, streams));

  auto const is_prime = [](std::uint64_t odd) {
    for (std::uint64_t factor = 3; factor * factor <= odd; factor += 2)
      if (odd % factor == 0)
        return false;
    return true;
  };
  std::uint64_t prime = 1;
  for (index_type found = 0; found != id; found += is_prime(prime) ? 1 : 0)
    prime += 2;

  auto const skip = std::numeric_limits<std::uint32_t>::max() / streams * (id - 1);
  return {Random_generator::first_generator_after(static_cast<std::uint32_t>(seed), skip),
          static_cast<std::uint32_t>(prime)};
}

} // namespace vsip::impl
