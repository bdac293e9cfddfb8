// clVSIP beside the fastest other libraries, on one device or on the host, in one run.

#include "contest.hpp"
#include "measure/outputs.hpp"
#include "report.hpp"

#include <vsip/initfin.hpp>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace
{

using namespace versus;

constexpr int failure_status = 1;
constexpr int usage_status = 2;

struct Arguments
{
  Words names;
  bool host = false;
  bool list = false;
  bool small = false;
  std::optional<std::string> json;
  std::optional<std::string> plots;
};

void declare(CLI::App& app, Arguments& to)
{
  app.add_option("names", to.names, "What to run, as TABLE or TABLE/ROW (default all)");
  app.add_flag("--host", to.host, "The CPU backend's tables, in place of the device's");
  app.add_flag("--list", to.list, "Print the rows' names, and run nothing");
  app.add_flag("--small", to.small, "About 1/1000 of the data");
  app.add_option("--json", to.json, "Write the results")->type_name("FILE");
  app.add_option("--plots", to.plots, "Draw the FFT and pulse-compression results as SVG files")
      ->type_name("DIR")
      ->excludes("--host");
}

/// Returns whether nothing failed.
bool run_rows(std::span<Table> tables, Contest& contest)
{
  bool is_sound = true;
  for (auto& table : tables)
    for (auto& row : table.rows)
    {
      auto const seconds = measure::seconds_of([&] { contest.run(table, row); });
      fmt::print(stderr, "{}/{} took {:.1f} s\n", table.name, row.name, seconds);
      for (auto const& failure : failures_of(table, row))
      {
        fmt::print(stderr, "versus: {}\n", failure);
        is_sound = false;
      }
    }
  return is_sound;
}

int run(Arguments const& arguments, std::string const& command)
{
  auto const scale = arguments.small ? Scale::small : Scale::full;
  auto tables =
      choose_tables(arguments.host ? host_tables(scale) : device_tables(scale), arguments.names);
  if (arguments.list)
  {
    for (auto const& table : tables)
      for (auto const& row : table.rows)
        fmt::print("{}/{}\n", table.name, row.name);
    return 0;
  }

  // The host's peers have one thread.
  if (arguments.host)
    setenv("CLVSIP_THREADS", "1", 1);
  vsip::vsipl const library;
  clvsip::Scoped_backend const backend(arguments.host ? clvsip::Backend::cpu
                                                      : clvsip::Backend::opencl);
  measure::Machine const machine;
  measure::Outputs outputs(arguments.json, arguments.plots, plot_names(tables));
  if (machine.device)
    fmt::print(stderr, "{}\n", machine.device_text());
  Roster roster;
  Contest contest(machine, roster, scale);
  bool const is_sound = run_rows(tables, contest);

  Report const report{command, machine, roster, scale, contest.copy_bandwidth(), tables};
  fmt::print("{}", markdown_of(report));
  outputs.write(json_of(report), [&](std::string const& name) { return plot_of(name, report); });
  if (std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  return is_sound ? 0 : failure_status;
}

int parse_and_run(int argc, char** argv)
try
{
  CLI::App app("Compares clVSIP with other libraries, and prints Markdown tables", "versus");
  Arguments arguments;
  declare(app, arguments);
  try
  {
    app.parse(argc, argv);
  }
  catch (CLI::ParseError const& error)
  {
    return app.exit(error) == 0 ? 0 : usage_status;
  }
  Words command(argv, argv + argc);
  command[0] = "versus";
  return run(arguments, fmt::to_string(fmt::join(command, " ")));
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "versus: %s\n", error.what());
  return failure_status;
}

} // namespace

int main(int argc, char** argv)
{
  auto const status = parse_and_run(argc, argv);
  // At a normal exit clFFT complains unless it was torn down, and crashes if that was done twice.
  // Only clVSIP knows whether it will do that itself.
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(status);
}
