// docs/benchmarks.md describes the format.

#include "bench/results.hpp"

#include <nlohmann/json.hpp>

namespace tool
{
namespace
{

using measure::Json;
using measure::or_null;

constexpr int format_version = 1;

Json json_of(Point const& point, bool has_device)
{
  Json device;
  if (point.device)
    device = {{"resident_seconds", point.device->resident},
              {"with_transfer_seconds", point.device->with_transfer},
              {"first_call_seconds", point.device->first_call},
              {"programs_compiled", point.device->programs_compiled}};
  return {{"size", point.size},
          {"buffer_sets", point.buffer_sets},
          {"cpu_seconds", point.cpu},
          {"scalar_loop_seconds", or_null(point.scalar_loop)},
          {"device", device},
          {"fell_back", has_device && !point.device},
          {"relative_error", point.relative_error}};
}

} // namespace

Json json_of(std::span<Sweep const> sweeps, measure::Machine const& machine)
{
  auto document = machine.document("clvsip-bench", format_version);
  for (auto const& sweep : sweeps)
  {
    auto points = Json::array();
    for (auto const& point : sweep.points)
      points.push_back(json_of(point, machine.device.has_value()));
    document["sweeps"].push_back(
        {{"kind", sweep.kind},
         {"name", sweep.name},
         {"title", sweep.title},
         {"resident_crossover", or_null(sweep.crossover(&Device_times::resident))},
         {"with_transfer_crossover", or_null(sweep.crossover(&Device_times::with_transfer))},
         {"points", points}});
  }
  return document;
}

} // namespace tool
