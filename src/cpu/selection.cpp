// The primitives that go from a number to an element or a value, or the other way.

#include "cpu/partition.hpp"
#include "cpu/run.hpp"
#include "ir/types.hpp"

namespace vsip::impl::cpu
{
namespace
{

template <typename T>
T* elements_of(Region const& region)
{
  return reinterpret_cast<T*>(region.operand.storage->host());
}

template <typename T>
void generate(Task const& task, primitive::Random const& random)
{
  auto const draws = draws_per_value(random.deviate, Complex<T>);
  Random_generator generator(random.sequence, random.drawn);
  std::int64_t next = 0;
  run_both_stages<T>(task, [&](Evaluator const& stage, Tile const& tile, T* values) {
    for (auto const number : std::span(stage.fed_values<std::int64_t>(), tile.size()))
    {
      if (number != next)
        generator = {random.sequence, random.drawn + number * draws};
      if constexpr (Inexact<T>)
        *values++ = generator.next<T>(random.deviate);
      else
        *values++ = static_cast<T>(generator.next(random.range));
      next = number + 1;
    }
  });
}

} // namespace

void run(Task const& task, primitive::Gather const& gather)
{
  visit_type(gather.type, [&]<typename T>() {
    auto const* source = elements_of<T>(gather.source);
    share_both_stages<T>(task, 1, [&](Evaluator const& stage, Tile const& tile, T* values) {
      for (auto const number : std::span(stage.fed_values<std::int64_t>(), tile.size()))
        *values++ = source[number];
    });
  });
}

void run(Task const& task, primitive::Random const& random)
{
  visit_type(random.type, [&]<typename T>() {
    if constexpr (Inexact<T> || std::is_integral_v<T>)
      generate<T>(task, random);
  });
}

void run(Task const& task, primitive::Scatter const& scatter)
{
  visit_type(scatter.type, [&]<typename T>() {
    auto* const target = elements_of<T>(scatter.target);
    run_first_stage(task, [&](Evaluator const& stage, Tile const& tile) {
      auto const* value = stage.fed_values<T>();
      for (auto const position : std::span(stage.positions(), tile.size()))
        if (auto const next = *value++; position >= 0)
          target[position] = next;
    });
  });
}

} // namespace vsip::impl::cpu
