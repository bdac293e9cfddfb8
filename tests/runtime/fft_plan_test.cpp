// What the generator plans for devices that need not be here. Nothing is compiled.

#include "codegen/plan.hpp"
#include "ir/postfix.hpp"
#include "support/catch.hpp"

#include <numeric>

using namespace vsip::impl;
using namespace vsip::impl::codegen;

namespace
{

constexpr Device_limits nvidia{1024, 49088, 132, true, Device_family::nvidia};
constexpr Device_limits handheld{64, 16320, 2, false, Device_family::other};
constexpr Device_limits serial{1, 8128, 1, true, Device_family::other};

constexpr std::int64_t lines = 3;

struct No_memory : Storage
{};

/// That many forward transforms of each row.
Task transforms(std::int64_t length, int count)
{
  static No_memory input;
  static No_memory output;
  Shape const shape{2, {lines, length}};
  Task task{{input_stage(Postfix(packed_operand(&input, Type::cf32, shape)).over(shape))}};
  for (int n = 0; n != count; ++n)
  {
    task.primitives.emplace_back(
        primitive::Fft{primitive::Fft::Kind::forward, Type::cf32, 1, length});
    task.stages.push_back(output_stage({packed_operand(&output, Type::cf32, shape), shape}));
    if (n + 1 != count)
      task.stages.back().feed = 0;
  }
  return task;
}

Task real_transform(primitive::Fft const& primitive)
{
  static No_memory input;
  static No_memory output;
  auto const side = [&](Storage& storage, bool is_real) {
    Shape const shape{2, {lines, is_real ? primitive.length : primitive.length / 2 + 1}};
    return Region{packed_operand(&storage, is_real ? Type::f32 : Type::cf32, shape), shape};
  };
  auto const from = side(input, !primitive.is_inverse());
  return {{input_stage(Postfix(from.operand).over(from.shape)),
           output_stage(side(output, primitive.is_inverse()))},
          {primitive}};
}

std::int64_t scratch_bytes(Plan const& plan)
{
  return std::reduce(plan.scratch_bytes.begin(), plan.scratch_bytes.end());
}

std::int64_t macro_in(std::string const& source, std::string const& name)
{
  auto const definition = "#define " + name + ' ';
  return std::stoll(source.substr(source.find(definition) + definition.size(), 20));
}

} // namespace

TEST_CASE("a transform keeps to the device's limits, and to one copy of scratch memory")
{
  auto const limits = GENERATE(nvidia, handheld, serial);
  std::vector<std::int64_t> lengths{15625, 16381, 16384, 65537, 1'000'000, 1 << 24, 4'826'809};
  for (std::int64_t length = 1; length < 16000; length += 1 + length / 50)
    lengths.push_back(length);

  for (auto const length : lengths)
  {
    CAPTURE(length, limits.max_group_size);
    auto const task = transforms(length, 1);
    REQUIRE(!refusal(task, limits) == (limits != serial || length <= 16384));
    if (refusal(task, limits))
      continue;
    auto const plan = plan_task(task, limits);
    for (auto const& kernel : plan.kernels)
    {
      auto const source = generate_source(kernel);
      REQUIRE(kernel.group_size <= limits.max_group_size);
      REQUIRE(macro_in(source, "SHARED_VALUES") * 8 / macro_in(source, "PARTS") <=
              limits.local_memory);

      auto const padded = macro_in(source, "SIZE");
      REQUIRE((macro_in(source, "BLUESTEIN") ? padded >= 2 * length : padded == length));
      REQUIRE(scratch_bytes(plan) <= lines * padded * 8);
    }
  }
}

TEST_CASE("a long real transform's scratch memory is little larger than its real side")
{
  auto const limits = GENERATE(nvidia, handheld);
  auto const kind =
      GENERATE(primitive::Fft::Kind::real_forward, primitive::Fft::Kind::real_inverse);
  auto const length = GENERATE(as<std::int64_t>(), 40'000, 59'049, 1 << 24, 4'826'809);
  CAPTURE(length, limits.max_group_size);
  primitive::Fft primitive{kind, Type::cf32, 1, length};
  CHECK(scratch_bytes(plan_task(real_transform(primitive), limits)) <= lines * length * 9 / 2);
}

TEST_CASE("two transforms share the kernel in which they meet")
{
  auto const kernels = [](std::int64_t length, int count) {
    return plan_task(transforms(length, count), nvidia).kernels.size();
  };
  for (std::int64_t const length : {1000, 1009, 4099, 16384})
    CHECK(kernels(length, 2) == 1);
  CHECK(kernels(65536, 1) == 2);
  CHECK(kernels(65536, 2) == 3);
  CHECK(kernels(1 << 24, 1) == 3);
  CHECK(kernels(1 << 24, 2) == 5);
}
