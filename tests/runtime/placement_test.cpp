// Where `auto` puts work, on an imagined machine.

#include "support/catch.hpp"

#include "schedule/placement.hpp"

using namespace vsip::impl;

namespace
{

/// One thread beside a graphics card.
Rates const rates = default_rates(1, false);

Storage_facts input_on(Side side, double floats)
{
  auto const bytes = static_cast<std::int64_t>(4 * floats);
  return {.bytes = bytes,
          .host_lacks = side == Side::host ? 0 : bytes,
          .device_lacks = side == Side::device ? 0 : bytes,
          .is_input = true};
}

/// `y = f(x)` on floats, where y was last left beside x.
Task_facts task_of(Cost_class kind, double size, Side data)
{
  auto output = input_on(data, size);
  std::swap(output.is_input, output.is_output);
  Task_facts facts{.work = {}, .storages = {input_on(data, size), output}};
  facts.work.elements.of(Cost_class::add) = size * 2 / 3;
  facts.work.elements.of(kind) = std::max(size, facts.work.elements.of(kind));
  return facts;
}

/// How often the task runs beside its data before it moves, up to 1000.
int rounds_before_moving(Task_facts facts, Side data)
{
  int rounds = 0;
  for (; rounds != 1000; ++rounds)
  {
    auto const placement = place(facts, rates);
    if (placement.side != data)
      break;
    auto& input = facts.storages.front();
    learn(input.usage, placement.sample.value(), data, input.bytes, false);
  }
  return rounds;
}

} // namespace

TEST_CASE("light work stays with its data")
{
  auto const size = GENERATE(1e3, 1e5, 1e8);
  auto const data = GENERATE(Side::host, Side::device);
  CHECK(place(task_of(Cost_class::add, size, data), rates).side == data);
}

TEST_CASE("work that saves more than its transfers goes to the device")
{
  CHECK(place(task_of(Cost_class::iir, 1e6, Side::host), rates).side == Side::device);
  CHECK(place(task_of(Cost_class::iir, 1e3, Side::host), rates).side == Side::host);
}

TEST_CASE("pinned memory lowers the bar")
{
  auto facts = task_of(Cost_class::sin, 1e6, Side::host);
  CHECK(place(facts, rates).side == Side::host);
  for (auto& storage : facts.storages)
    storage.is_pinned = true;
  CHECK(place(facts, rates).side == Side::device);
}

TEST_CASE("a loop moves to the faster side once staying has cost as much as moving")
{
  auto const large = task_of(Cost_class::add, 1e7, Side::host);
  auto const rounds = rounds_before_moving(large, Side::host);
  CHECK(rounds >= 1);
  CHECK(rounds <= 4);
  CHECK(rounds_before_moving(task_of(Cost_class::add, 100, Side::device), Side::device) <= 4);

  CHECK(rounds_before_moving(task_of(Cost_class::add, 1e7, Side::device), Side::device) == 1000);
  CHECK(rounds_before_moving(task_of(Cost_class::add, 100, Side::host), Side::host) == 1000);
}

TEST_CASE("data that has gone back and forth is slower to move again")
{
  auto facts = task_of(Cost_class::add, 1e7, Side::host);
  auto const at_first = rounds_before_moving(facts, Side::host);
  for (auto& storage : facts.storages)
    storage.usage.crossings = 10;
  CHECK(rounds_before_moving(facts, Side::host) > 4 * at_first);
}

TEST_CASE("heavy work is trusted with a first transfer, and not with a second")
{
  auto facts = task_of(Cost_class::sin, 1e6, Side::host);
  facts.work.is_heavy = true;
  CHECK(place(facts, rates).side == Side::device);
  for (auto& storage : facts.storages)
    storage.usage.crossings = 1;
  CHECK(place(facts, rates).side == Side::host);
}

TEST_CASE("small work on the host does not even ask for a device")
{
  auto facts = task_of(Cost_class::sin, 1e4, Side::host);
  facts.work.is_small = true;
  CHECK_FALSE(may_want_device(facts, true));
  facts.work.outlasts_a_launch = true;
  CHECK_FALSE(may_want_device(facts, false));
  CHECK(may_want_device(facts, true));
  facts.storages.front() = input_on(Side::device, 1e4);
  CHECK(may_want_device(facts, false));
}

TEST_CASE("a result follows its inputs to the device, until the program turns out to read it")
{
  auto facts = task_of(Cost_class::fft, 4096, Side::device);
  auto& output = facts.storages.back();
  std::swap(output.host_lacks, output.device_lacks);
  CHECK(place(facts, rates).side == Side::device);
  output.usage.was_downloaded = true;
  CHECK(place(facts, rates).side == Side::host);
}

TEST_CASE("the transfers that references cause are never forgiven")
{
  auto facts = task_of(Cost_class::sin, 1e6, Side::host);
  facts.work.is_heavy = true;
  facts.storages.back().has_values = false;
  REQUIRE(place(facts, rates).side == Side::device);
  for (auto& storage : facts.storages)
    storage.is_read_unseen = storage.is_written_unseen = true;
  CHECK(rounds_before_moving(facts, Side::host) == 1000);
}
