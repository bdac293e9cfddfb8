// clvsip bench

#include "bench/results.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "measure/library_job.hpp"
#include "measure/outputs.hpp"
#include "measure/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tool
{

void run_bench(Bench_arguments const& arguments)
{
  measure::Machine const machine;
  auto sweeps = plan_sweeps(arguments.kinds, arguments.max_size);
  measure::Outputs outputs(arguments.json, arguments.plots, plot_names(sweeps));
  print(preamble(machine));
  if (machine.device)
  {
    Status_line const status("starting the device");
    measure::start_device();
  }

  std::size_t total = 0;
  for (auto const& sweep : sweeps)
    total += sweep.sizes.size();
  for (std::size_t started = 0; auto& sweep : sweeps)
  {
    for (auto const size : sweep.sizes)
    {
      Status_line const status(
          fmt::format("[{}/{}] {}, {}", ++started, total, sweep.name, measure::size_text(size)));
      sweep.points.push_back(measure_point(sweep, size, machine.device.has_value()));
    }
    print(table_of(sweep, machine));
  }
  outputs.write(json_of(sweeps, machine),
                [&](std::string const& name) { return plot_of(name, sweeps, machine); });
}

} // namespace tool
