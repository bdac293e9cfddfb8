// gather, scatter, indexbool, Histogram and Rand, as tasks.

#include "ir/postfix.hpp"
#include "ir/types.hpp"
#include "operations/bounded_formula.hpp"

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

} // namespace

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
                   Region const& output)
{
  Postfix const numbers = packed_operand(nullptr, Type::i64, output.shape);
  submit("Rand", {{input_stage(numbers.over(output.shape)), output_stage(output)},
                  {primitive::Random{output.operand.type, deviate, sequence, drawn}}});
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
