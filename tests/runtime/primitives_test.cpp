// What shared code learns of a primitive from its own description.

#include "support/catch.hpp"

#include "ir/postfix.hpp"
#include "schedule/workload.hpp"

#include <vsip/impl/runtime.hpp>

using namespace vsip::impl;

namespace
{

struct Whole_primitive : primitive::Maximum
{};

#define WITHOUT(member)                                                                            \
  struct Without_##member : primitive::Maximum                                                     \
  {                                                                                                \
    void member() = delete;                                                                        \
  };                                                                                               \
  CHECK_FALSE(Describes_itself<Without_##member>)

} // namespace

TEST_CASE("a primitive must have every part of its description")
{
  CHECK(Describes_itself<Whole_primitive>);
  WITHOUT(name);
  WITHOUT(accesses);
  WITHOUT(list_parameters);
  WITHOUT(axes);
  WITHOUT(move_axes);
  WITHOUT(reads);
  WITHOUT(cost);
}

#undef WITHOUT

TEST_CASE("maxima along an axis are small work only if their input is small")
{
  auto const is_small = [](std::int64_t rows) {
    Shape const values{2, {rows, 512}};
    auto const maxima = vector_shape(rows);
    auto const input = create_storage(values, sizeof(float));
    auto const output = create_storage(maxima, sizeof(float));
    Task const task{
        {input_stage(Postfix(packed_operand(input.get(), Type::f32, values)).over(values)),
         output_stage({packed_operand(output.get(), Type::f32, maxima), maxima})},
        {primitive::Maximum{Type::f32}}};
    return workload_of(task).is_small;
  };
  CHECK(is_small(64));
  CHECK_FALSE(is_small(256));
}
