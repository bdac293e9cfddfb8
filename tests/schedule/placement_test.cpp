// Where `auto` puts work, on an imagined machine.

#include "support/catch.hpp"

#include "schedule/placement.hpp"

using namespace vsip::impl;
using enum Input::Origin;

namespace
{

/// Four threads beside a graphics card.
Rates const rates = default_rates(4, false);

/// `y = f(x)` on floats that the program has put on that side, for the first time.
Demand demand_of(Cost_class kind, double size, Side data)
{
  Workload work;
  work.elements.of(Cost_class::add) = size * 2 / 3;
  work.elements.of(kind) = std::max(size, work.elements.of(kind));
  auto const bytes = static_cast<std::int64_t>(4 * size);
  return {.host_time = rates.on_host(work),
          .device_time = rates.on_device(work),
          .inputs = {{.bytes = bytes,
                      .host_lacks = data == Side::host ? 0 : bytes,
                      .device_lacks = data == Side::device ? 0 : bytes}},
          .outputs = {{.bytes = bytes}}};
}

Demand repeated(Demand demand, Input::Origin origin, Fate fate = {})
{
  demand.inputs[0].origin = origin;
  demand.inputs[0].is_repeated = true;
  demand.outputs[0].expected = fate;
  return demand;
}

Side side_for(Demand const& demand) { return Balance(demand, rates).choice().side; }

} // namespace

TEST_CASE("light work that comes once stays with its data")
{
  auto const size = GENERATE(1e3, 1e5, 1e8);
  auto const data = GENERATE(Side::host, Side::device);
  CHECK(side_for(demand_of(Cost_class::add, size, data)) == data);
}

TEST_CASE("work that saves more than its transfers goes to the device")
{
  CHECK(side_for(demand_of(Cost_class::iir, 1e6, Side::host)) == Side::device);
  CHECK(side_for(demand_of(Cost_class::iir, 1e3, Side::host)) == Side::host);
}

TEST_CASE("brief work goes to the device at its first time only if its data is there")
{
  auto const data = GENERATE(Side::host, Side::device);
  auto demand = demand_of(Cost_class::iir, 5e4, data);
  REQUIRE(side_for(demand) == Side::device);
  demand.is_brief_and_new = true;
  CHECK(side_for(demand) == data);
}

TEST_CASE("pinned memory lowers the bar")
{
  auto demand = demand_of(Cost_class::sin, 1e6, Side::host);
  CHECK(side_for(demand) == Side::host);
  demand.inputs[0].is_pinned = demand.outputs[0].is_pinned = true;
  CHECK(side_for(demand) == Side::device);
}

TEST_CASE("light statements go together where one of them would not")
{
  auto demand = demand_of(Cost_class::add, 1e6, Side::host);
  demand.host_time *= 10;
  demand.device_time *= 10;
  CHECK(side_for(demand) == Side::device);
}

TEST_CASE("heavy work is trusted with transfers until they turn out to recur")
{
  auto demand = demand_of(Cost_class::sin, 1e6, Side::host);
  demand.is_heavy = true;
  CHECK(side_for(demand) == Side::device);
  CHECK(side_for(repeated(demand, program_each_time, {demand.outputs[0].bytes})) == Side::host);
}

TEST_CASE("work that repeats on unchanged values moves them to its faster side")
{
  CHECK(side_for(repeated(demand_of(Cost_class::add, 1e6, Side::host), unchanged)) == Side::device);
  CHECK(side_for(repeated(demand_of(Cost_class::add, 1e3, Side::device), unchanged)) == Side::host);
}

TEST_CASE("a result that the host reads keeps light work there, and one element of it does not")
{
  auto const demand = demand_of(Cost_class::add, 1e5, Side::device);
  CHECK(side_for(repeated(demand, unchanged, {demand.outputs[0].bytes})) == Side::host);
  CHECK(side_for(repeated(demand, unchanged, {4})) == Side::device);
}

TEST_CASE("neighbours in other windows agree on the side that is better for both")
{
  // Samples come from the host, and the last results go back there.
  auto const kind = GENERATE(Cost_class::add, Cost_class::iir);
  auto const better = kind == Cost_class::iir ? Side::device : Side::host;
  auto producer = repeated(demand_of(Cost_class::add, 1e5, Side::host), program_each_time);
  auto consumer = demand_of(kind, 1e5, Side::host);
  consumer = repeated(consumer, placed, {consumer.outputs[0].bytes});

  consumer.inputs[0].producers_gain =
      Balance(producer, rates).gain_for_consumer(producer.outputs[0]);
  CHECK(side_for(consumer) == better);
  producer.outputs[0].expected = {0,
                                  Balance(consumer, rates).gain_for_producer(consumer.inputs[0])};
  CHECK(side_for(producer) == better);
}
