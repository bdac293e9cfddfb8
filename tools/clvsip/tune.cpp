// clvsip tune

#include "bench/results.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "measure/outputs.hpp"
#include "measure/process.hpp"
#include "measure/text.hpp"
#include "tune/parts.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tool
{
namespace
{

std::string tuning_file()
{
  std::filesystem::path const file = clvsip::tuning_status().file;
  if (file.empty())
    throw std::runtime_error("there is no home directory; name a file with CLVSIP_TUNING");
  // If this fails, so does opening the file, with a better message.
  std::error_code ignored;
  create_directories(file.parent_path(), ignored);
  return file;
}

void store_rates(measure::Machine const& machine, std::size_t max_size)
{
  auto const file = tuning_file();
  measure::Outputs outputs(file, std::nullopt, {});
  auto sweeps = cost_classes(max_size);
  std::vector<measure::Words> rows{{"work", "resident", "with transfer"}};
  for (auto& sweep : sweeps)
  {
    measure_sweep(sweep, machine);
    rows.push_back({sweep.title, crossover_text(sweep, &Device_times::resident),
                    crossover_text(sweep, &Device_times::with_transfer)});
  }
  print("The device is faster from this many elements:\n\n" + measure::table(rows));
  outputs.write(tuning_of(sweeps, machine), {});
  print(fmt::format("\nStored in {}.\n", file));
}

/// The speeds must be those of the winners, and a process keeps the shapes that it starts with.
[[noreturn]] void search_and_start_again(measure::Machine const& machine, std::size_t max_size)
{
  // A file that cannot be written should not cost the search.
  std::ignore = measure::Outputs(tuning_file(), std::nullopt, {});
  print("Searching for launch shapes, for up to a few minutes.\n");
  auto command = tune_with(search_launch_shapes(machine, max_size), max_size, {"--keep-shapes"});
  print("\n");
  measure::become(std::move(command));
}

} // namespace

void run_tune(Tune_arguments const& arguments)
{
  if (!arguments.trial.empty())
    return run_trial(arguments.trial, arguments.max_size);
  measure::Machine const machine;
  if (!machine.device)
    throw std::runtime_error("no device is in use, so there is nothing to choose between; "
                             "`clvsip devices` says why");
  // On fewer elements, every launch shape takes the time of a launch.
  constexpr std::size_t least_size_to_search = 1 << 20;
  if (!arguments.check && !arguments.keep_shapes && arguments.max_size >= least_size_to_search)
    search_and_start_again(machine, arguments.max_size);
  print(fmt::format("{}\n{}\n\n", machine.device_text(), machine.host_text()));
  if (arguments.check)
    check_placement(arguments.operations, arguments.max_size);
  else
    store_rates(machine, arguments.max_size);
}

} // namespace tool
