// clVSIP beside the fastest other libraries, on one device or on the host, in one run.

#include "contest.hpp"
#include "measure/outputs.hpp"
#include "report.hpp"
#include "threads.hpp"
#include "warm_up.hpp"

#include <vsip/initfin.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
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
  // For this program's own children.
  bool warm = false;
  bool serve = false;
  std::size_t construct = 0;
};

void declare(CLI::App& app, Arguments& to)
{
  app.add_option("names", to.names, "What to run, as TABLE or TABLE/ROW (default all)");
  app.add_flag("--host", to.host, "The CPU backend's tables, in place of the device's");
  app.add_flag("--list", to.list, "Print the rows' names, and run nothing");
  app.add_flag("--small", to.small, "About 1/1000 of the data, and no targets");
  app.add_option("--json", to.json, "Write the results")->type_name("FILE");
  app.add_option("--plots", to.plots, "Draw the FFT and pulse-compression results as SVG files")
      ->type_name("DIR")
      ->excludes("--host");
  app.add_flag("--warm", to.warm)->group("");
  app.add_flag("--serve", to.serve)->group("");
  app.add_option("--construct", to.construct)->group("");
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

int run(Arguments const& arguments)
{
  auto const scale = arguments.small ? Scale::small : Scale::full;
  auto tables = choose_tables(arguments.host ? host_tables(scale) : device_tables(scale),
                              arguments.names, scale);
  if (arguments.list)
  {
    for (auto const& table : tables)
      for (auto const& row : table.rows)
        fmt::print("{}/{}\n", table.name, row.name);
    return 0;
  }

  if (arguments.host && !arguments.serve)
    keep_to_one_thread();
  vsip::vsipl const library;
  clvsip::Scoped_backend const backend(arguments.host ? clvsip::Backend::cpu
                                                      : clvsip::Backend::opencl);
  if (arguments.serve)
  {
    serve_job(tables.at(0).rows.at(0).work);
    return 0;
  }
  if (arguments.construct != 0)
  {
    construct_and_report(arguments.construct);
    return 0;
  }
  measure::Machine const machine;
  Roster roster(machine.device);
  if (arguments.warm)
  {
    compile_rows(tables, roster);
    return 0;
  }

  measure::Outputs outputs(arguments.json, arguments.plots, plot_names(tables));
  if (machine.device)
  {
    fmt::print(stderr, "{}\n", machine.device_text());
    auto const warming = measure::seconds_of(
        [&] { warm_in_parallel(tables, scale, roster, machine.device->memory_bytes); });
    fmt::print(stderr, "compiling ahead took {:.1f} s\n", warming);
  }
  Contest contest(roster, scale);
  bool const is_sound = run_rows(tables, contest);

  Report const report{machine, roster, scale, contest.copy_bandwidth(), tables};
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
  return run(arguments);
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
