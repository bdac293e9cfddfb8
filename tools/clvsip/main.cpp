// The command line.

#include "commands.hpp"
#include "console.hpp"

#include <vsip/initfin.hpp>

#include <CLI/CLI.hpp>

#include <charconv>
#include <cmath>

namespace
{

constexpr int failure_status = 1;
constexpr int usage_status = 2;

/// Adds an option whose text `parse` turns into an optional value. CLI11's own conversions would
/// take "nan" for a number and "064" for an octal one.
CLI::Option* add_parsed(CLI::App& app, std::string const& name, auto& target,
                        std::string const& help, std::string const& expected, auto const& parse)
{
  auto const checked = [=](std::string const& text) {
    auto const value = parse(text);
    if (!value)
      throw CLI::ValidationError(name + " is \"" + text + "\", but must be " + expected);
    return *value;
  };
  auto const store = [=, &target](std::string const& text) { target = checked(text); };
  return app.add_option_function<std::string>(name, store, help);
}

template <typename T>
auto number_from(T least, T most = std::numeric_limits<T>::max())
{
  return [=](std::string_view text) -> std::optional<T> {
    T value{};
    auto const [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || !std::isfinite(value) || value < least ||
        value > most)
      return std::nullopt;
    return value;
  };
}

CLI::Option* add_count(CLI::App& app, std::string const& name, auto& target, std::size_t least,
                       std::string const& help)
{
  return add_parsed(app, name, target, help, "a whole number from " + std::to_string(least) + " up",
                    number_from(least))
      ->type_name("N");
}

CLI::Option* add_quantity(CLI::App& app, std::string const& name, std::optional<double>& target,
                          std::string const& unit, std::string const& help)
{
  return add_parsed(app, name, target, help, "a positive number, as in 2.5e6",
                    number_from(std::numeric_limits<double>::min()))
      ->type_name(unit)
      ->group("Radar parameters, for metres and m/s");
}

template <typename T>
using Choice = std::pair<std::string, T>;

template <typename T>
CLI::Option* add_choice(CLI::App& app, std::string const& name, auto& target,
                        Choice<T> const& first, Choice<T> const& second, std::string const& help)
{
  auto const parse = [=](std::string const& text) -> std::optional<T> {
    for (auto const& [word, value] : {first, second})
      if (text == word)
        return value;
    return std::nullopt;
  };
  return add_parsed(app, name, target, help, first.first + " or " + second.first, parse)
      ->type_name(first.first + "|" + second.first);
}

CLI::Option* add_file(CLI::App& app, std::string const& name, auto& target, std::string const& help)
{
  auto const parse = [](std::string const& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  return add_parsed(app, name, target, help, "the name of a file", parse)->type_name("FILE");
}

void declare_radar(CLI::App& app, tool::Radar_arguments& to)
{
  using clvsip::Window;
  using tool::Mode;

  add_file(app, "recording", to.recording, "A SigMF recording: its stem or either file")
      ->required();
  add_choice<Mode>(app, "--mode", to.mode, {"fmcw", Mode::fmcw}, {"pulse", Mode::pulse},
                   "Range by FFT, or by pulse compression")
      ->required();
  add_count(app, "--pulses", to.pulses, 1, "Pulses or sweeps in a frame")->required();
  add_count(app, "--samples", to.samples, 1, "Samples in a pulse or sweep")->required();
  add_file(app, "--replica", to.replica, "The transmitted pulse: SigMF, .cf32, .fc32 or .cfile");

  app.option_defaults()->group("Processing");
  app.add_flag_callback(
      "--keep-clutter", [&] { to.processing.remove_clutter = false; },
      "Do not subtract the mean over the pulses");
  Choice<Window> const hann("hann", Window::hann);
  Choice<Window> const none("none", Window::none);
  add_choice(app, "--range-window", to.processing.range_window, hann, none,
             "On each sweep (default hann), or on the replica (default none)");
  add_choice(app, "--doppler-window", to.processing.doppler_window, hann, none,
             "Over the pulses (default hann)");
  add_count(app, "--guard", to.cfar.guard, 0, "CFAR guard cells on each side (default 4)");
  add_count(app, "--train", to.cfar.train, 1, "CFAR training cells on each side (default 4)");
  add_parsed(app, "--threshold-db", to.cfar.threshold_db, "Over the training cells (default 20)",
             "a number", number_from(std::numeric_limits<double>::lowest()))
      ->type_name("DB");

  add_quantity(app, "--slope", to.slope, "HZ/S", "Of an FMCW sweep");
  add_quantity(app, "--sample-rate", to.sample_rate, "HZ", "Default: the recording's");
  auto* const interval = add_quantity(app, "--pulse-interval", to.pulse_interval, "S",
                                      "From one pulse or sweep to the next");
  add_quantity(app, "--carrier", to.carrier, "HZ", "Default: the recording's")->needs(interval);

  app.option_defaults()->group("Output");
  add_file(app, "--csv", to.csv, "Write the detections; - prints them in place of the table");
  auto* const map = add_file(app, "--map", to.map, "Draw one frame's map as a PNG");
  add_count(app, "--map-frame", to.map_frame, 0, "The frame to draw (default 0)")->needs(map);
}

void add_max_size(CLI::App& app, std::size_t& target, std::size_t least)
{
  auto const range = std::to_string(least) + " to " + std::to_string(tool::greatest_size);
  add_parsed(app, "--max-size", target,
             "The most elements in an input (default " + std::to_string(target) + ")",
             "a whole number from " + range, number_from(least, tool::greatest_size))
      ->type_name("N");
}

void declare_bench(CLI::App& app, tool::Bench_arguments& to)
{
  app.add_option("kinds", to.kinds, "The kinds of work to time (default all)")
      ->check(CLI::IsMember({"vector", "matrix", "reduction", "fir", "fft"}))
      ->type_name("KIND");
  add_max_size(app, to.max_size, tool::least_size);
  add_file(app, "--json", to.json, "Write the results");
  add_file(app, "--plots", to.plots, "Draw the results as SVG files in this directory")
      ->type_name("DIR");
}

void declare_tune(CLI::App& app, tool::Tune_arguments& to)
{
  add_max_size(app, to.max_size, tool::Tune_arguments::least_max_size);
  app.add_flag("--check", to.check, "Store nothing, and time auto against the better backend");
}

} // namespace

int main(int argc, char** argv)
try
{
  CLI::App app("Radar processing and benchmarks with clVSIP", "clvsip");
  app.set_version_flag("--version", "clvsip " CLVSIP_VERSION_TEXT);
  app.require_subcommand(0, 1);
  auto* const devices =
      app.add_subcommand("devices", "List OpenCL devices; * marks the chosen one");
  auto* const radar = app.add_subcommand("radar", "Detect targets in a recording, frame by frame");
  auto* const bench = app.add_subcommand("bench", "Time the CPU backend and the device over sizes");
  auto* const tune = app.add_subcommand("tune", "Measure and store what auto chooses a side by");
  tool::Radar_arguments radar_arguments;
  tool::Bench_arguments bench_arguments;
  tool::Tune_arguments tune_arguments;
  declare_radar(*radar, radar_arguments);
  declare_bench(*bench, bench_arguments);
  declare_tune(*tune, tune_arguments);
  try
  {
    app.parse(argc, argv);
  }
  catch (CLI::Success const& request)
  {
    std::ostringstream answer;
    app.exit(request, answer);
    tool::print(answer.str());
    return 0;
  }
  if (app.get_subcommands().empty())
    throw CLI::RequiredError("a subcommand (bench, devices, radar or tune)");

  vsip::vsipl const library;
  if (*devices)
    tool::list_devices();
  else if (*radar)
    tool::run_radar(radar_arguments);
  else if (*bench)
    tool::run_bench(bench_arguments);
  else
    tool::run_tune(tune_arguments);
}
catch (CLI::ParseError const& error)
{
  tool::complain(std::string(error.what()) + " (see --help)");
  return usage_status;
}
catch (std::bad_alloc const&)
{
  tool::complain("there is not enough memory for data of this size");
  return failure_status;
}
catch (std::exception const& error)
{
  tool::complain(error.what());
  return failure_status;
}
