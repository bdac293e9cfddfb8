// clvsip bench

#include "bench/results.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "measure/outputs.hpp"

#include <nlohmann/json.hpp>

namespace tool
{

void run_bench(Bench_arguments const& arguments)
{
  measure::Machine const machine;
  auto sweeps = plan_sweeps(arguments.kinds, arguments.max_size);
  measure::Outputs outputs(arguments.json, arguments.plots, plot_names(sweeps));
  print(preamble(machine));
  for (auto& sweep : sweeps)
  {
    measure_sweep(sweep, machine);
    print(table_of(sweep, machine));
  }
  outputs.write(json_of(sweeps, machine),
                [&](std::string const& name) { return plot_of(name, sweeps, machine); });
}

} // namespace tool
