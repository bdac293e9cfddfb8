// The command line.

#include "commands.hpp"
#include "console.hpp"
#include "formats.hpp"

#include <vsip/initfin.hpp>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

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
      ->type_name(unit);
}

/// Values from `least` up to `most` are refused, as likely to be in another unit.
struct Slip
{
  double least;
  double most;
  char const* unit;
  char const* exponent;
};

CLI::Option* add_radar_quantity(CLI::App& app, std::string const& name,
                                std::optional<double>& target, char const* type, char const* unit,
                                std::vector<Slip> const& slips, std::string const& help)
{
  auto const check = [=](std::string const& text) {
    auto const value = number_from(std::numeric_limits<double>::min())(text);
    for (auto const& slip : slips)
      if (value && *value >= slip.least && *value < slip.most)
        throw CLI::ValidationError(fmt::format("{} {} is implausible; if you mean {} {}, give {}{}",
                                               text, unit, text, slip.unit, *value, slip.exponent));
  };
  return add_quantity(app, name, target, type, help)->each(check);
}

template <typename T>
using Choices = std::vector<std::pair<std::string, T>>;

template <typename T>
CLI::Option* add_choice(CLI::App& app, std::string const& name, auto& target,
                        Choices<T> const& choices, std::string const& help)
{
  auto const parse = [=](std::string const& text) -> std::optional<T> {
    for (auto const& [word, value] : choices)
      if (text == word)
        return value;
    return std::nullopt;
  };
  std::vector<std::string_view> words;
  for (auto const& choice : choices)
    words.push_back(choice.first);
  return add_parsed(app, name, target, help, fmt::format("{}", fmt::join(words, " or ")), parse)
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

CLI::Option* add_file(CLI::App& app, std::string const& name, auto& target, std::string const& help)
{
  auto const parse = [](std::string const& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  return add_parsed(app, name, target, help, "the name of a file", parse)->type_name("FILE");
}

/// For an output that has one format, whatever its name.
CLI::Option* add_output(CLI::App& app, std::string const& format, auto& target,
                        std::string const& help)
{
  auto const parse = [=](std::string const& text) {
    bool const suits = !text.empty() && tool::format_named_by(text).value_or(format) == format;
    return suits ? std::optional(text) : std::nullopt;
  };
  return add_parsed(app, "--" + format, target, help,
                    "the name of a ." + format + " file, not of another format", parse)
      ->type_name("FILE");
}

void print_warning(std::string const& text) { tool::complain("warning: " + text); }

void add_recording(CLI::App& app, tool::Input_arguments& to)
{
  to.options.on_warning = print_warning;
  add_file(app, "recording", to.path, "SigMF, .npy, WAV or bare samples; - is standard input")
      ->required();
  constexpr char const* group = "Input";
  app.add_option("--format", to.options.format,
                 "Of bare samples: ci16_le, cf32, cs16, cu8, dca1000, ...")
      ->type_name("TYPE")
      ->group(group);
  add_count(app, "--channels", to.options.channels, 1, "Of bare samples, an array or a WAV file")
      ->group(group);
  app.add_option("--member", to.options.member, "Which recording of a SigMF archive")
      ->type_name("NAME")
      ->group(group);
  app.add_flag("--q-first", to.options.q_first, "Complex samples are stored with Q before I")
      ->group(group);
  add_count(app, "--adc-bits", to.options.adc_bits, 1,
            "Of DCA1000 words (default: as they show) or of other integers")
      ->group(group);
}

/// For the commands that have no frames, and so no --samples of their own.
void add_stream(CLI::App& app, tool::Input_arguments& to)
{
  add_recording(app, to);
  add_count(app, "--samples", to.options.samples_per_pulse, 1, "In a chirp of a DCA1000 file")
      ->group("Input");
  app.callback([&options = to.options] {
    if (options.samples_per_pulse && !tool::names_dca1000(options.format))
      throw CLI::ValidationError(
          "--samples is for the chirps of --format dca1000; a spectrum's length is --size");
  });
}

void add_times(CLI::App& app, tool::Input_arguments& to)
{
  add_parsed(app, "--start", to.start, "Leave out the seconds before this", "a number from 0 up",
             number_from(0.0))
      ->type_name("S")
      ->group("Input");
  add_quantity(app, "--duration", to.duration, "S", "Take only so many seconds")->group("Input");
}

void add_levels(CLI::App& app, tool::Level_arguments& to)
{
  app.add_flag("--dbfs", to.dbfs, "Give levels over that of a tone which fills the ADC");
  auto const store = [&to](std::pair<std::string, std::string> const& ends) {
    auto const level = number_from(-1000.0, 1000.0);
    to.scale = {level(ends.first), level(ends.second)};
    if (!to.scale.low || !to.scale.high || to.scale.low >= to.scale.high)
      throw CLI::ValidationError("--colour-range must be two levels that rise, as in -90 -20");
  };
  app.add_option_function<std::pair<std::string, std::string>>(
         "--colour-range,--color-range", store, "The levels at the ends of a picture's scale")
      ->type_name("LOW HIGH")
      ->delimiter(',');
}

void declare_info(CLI::App& app, tool::Info_arguments& to)
{
  add_stream(app, to.recording);
  auto* const levels =
      app.add_flag("--levels", to.levels, "Read the samples, and give each channel's levels");
  app.add_flag("--dbfs", to.dbfs, "Give the power over that of a tone which fills the ADC")
      ->needs(levels);
}

void declare_spectrum(CLI::App& app, tool::Spectrum_arguments& to)
{
  using tool::Taper;
  constexpr auto most = tool::Spectrum_arguments::greatest_size;

  add_stream(app, to.recording);
  add_times(app, to.recording);
  to.recording.options.centre_unsigned = true;
  app.option_defaults()->group("Input");
  add_quantity(app, "--sample-rate", to.sample_rate, "HZ", "Default: the recording's");
  add_count(app, "--channel", to.channel, 0, "The one to use (default: the sum of their power)");

  app.option_defaults()->group("Processing");
  add_parsed(app, "--size", to.size, "Samples in a segment (default 1024)",
             "a whole number from 4 to " + std::to_string(most), number_from(std::size_t{4}, most))
      ->type_name("N");
  add_count(app, "--overlap", to.overlap, 0, "Samples that segments share (default half)");
  add_choice<Taper>(app, "--window", to.window,
                    {{"hann", Taper::hann}, {"hamming", Taper::hamming}, {"none", Taper::none}},
                    "On each segment (default hann)");
  auto* const spectrogram =
      app.add_flag("--spectrogram", to.spectrogram, "Spectra over time, in place of their mean");
  add_count(app, "--rows", to.rows, 2, "The most spectra to keep (default 1024)")
      ->needs(spectrogram);

  app.option_defaults()->group("Output");
  add_output(app, "png", to.png, "Draw the levels");
  add_output(app, "csv", to.csv, "Write the levels; - prints them in place of the summary");
  add_output(app, "npy", to.npy, "Write the levels as a NumPy array");
  add_levels(app, to.levels);
}

void add_radar_parameters(CLI::App& app, tool::Radar_arguments& to)
{
  app.option_defaults()->group("Radar parameters, for metres, m/s and angles");
  add_radar_quantity(app, "--slope", to.slope, "HZ/S", "Hz/s", {{0, 1e3, "MHz/us", "e12"}},
                     "Of an FMCW sweep");
  add_radar_quantity(app, "--sample-rate", to.sample_rate, "HZ", "Hz", {{0, 1e3, "MHz", "e6"}},
                     "Default: the recording's");
  add_radar_quantity(app, "--pulse-interval", to.pulse_interval, "S", "s",
                     {{2, 10, "ms", "e-3"}, {10, HUGE_VAL, "us", "e-6"}},
                     "From one pulse or sweep to the next");
  add_radar_quantity(app, "--carrier", to.carrier, "HZ", "Hz",
                     {{0, 400, "GHz", "e9"}, {400, 1e6, "MHz", "e6"}}, "Default: the recording's");
  auto* const spacing =
      add_quantity(app, "--gate-spacing", to.gate_spacing, "M", "From one range gate to the next");
  add_parsed(app, "--first-gate", to.first_gate, "The range of gate 0 (default 0)", "a number",
             number_from(-1e9, 1e9))
      ->type_name("M")
      ->needs(spacing);
  add_file(app, "--antennas", to.antennas, "A .npy of each channel's x, y and z, in wavelengths");
  add_count(app, "--transmitters", to.transmitters, 1, "That take turns (default 1)");
}

void declare_radar(CLI::App& app, tool::Radar_arguments& to)
{
  using clvsip::Cfar_rule;
  using clvsip::Window;
  using tool::Mode;

  add_recording(app, to.recording);
  to.recording.options.centre_unsigned = true;
  to.replica_options = {.centre_unsigned = true, .on_warning = print_warning};
  add_times(app, to.recording);
  add_file(app, "--config", to.config,
           "TI's mmWave configuration, in place of the options that it gives");
  add_choice<Mode>(app, "--mode", to.mode,
                   {{"fmcw", Mode::fmcw}, {"pulse", Mode::pulse}, {"gates", Mode::gates}},
                   "Range by FFT, by pulse compression, or as it is");
  add_count(app, "--pulses", to.pulses, 1, "Pulses or sweeps in a frame");
  add_count(app, "--samples", to.samples, 1,
            "Samples in a pulse or sweep; leave out if the channels are gates");
  app.callback([&app, &to] {
    for (std::string const name : {"--mode", "--pulses", "--samples"})
      if (!to.config && app.count(name) == 0 && (name != "--samples" || to.mode != Mode::gates))
        throw CLI::RequiredError(name);
  });
  auto* const replica =
      add_file(app, "--replica", to.replica, "The transmitted pulse, as a recording");

  app.option_defaults()->group("Input");
  app.add_option("--replica-format", to.replica_options.format, "As --format, for the replica")
      ->type_name("TYPE")
      ->needs(replica);
  app.add_option("--replica-member", to.replica_options.member, "As --member, for the replica")
      ->type_name("NAME")
      ->needs(replica);
  app.add_flag("--replica-q-first", to.replica_options.q_first, "As --q-first, for the replica")
      ->needs(replica);
  add_count(app, "--replica-adc-bits", to.replica_options.adc_bits, 1,
            "As --adc-bits, for the replica")
      ->needs(replica);

  app.option_defaults()->group("Processing");
  app.add_flag_callback(
      "--keep-clutter", [&] { to.processing.remove_clutter = false; },
      "Do not subtract the mean over the pulses");
  Choices<Window> const windows{{"hann", Window::hann}, {"none", Window::none}};
  add_choice(app, "--range-window", to.processing.range_window, windows,
             "On each sweep (default hann), or on the replica (default none)");
  add_choice(app, "--doppler-window", to.processing.doppler_window, windows,
             "Over the pulses (default hann)");
  add_count(app, "--guard", to.cfar.guard, 0, "CFAR guard cells on each side (default 4)");
  add_count(app, "--train", to.cfar.train, 1, "CFAR training cells on each side (default 4)");
  add_choice<Cfar_rule>(app, "--cfar", to.cfar.rule,
                        {{"ca", Cfar_rule::cell_averaging},
                         {"go", Cfar_rule::greatest_of},
                         {"so", Cfar_rule::smallest_of},
                         {"os", Cfar_rule::ordered_statistic}},
                        "Cell-averaging (default), greatest-of, smallest-of or ordered-statistic");
  auto* const threshold = add_parsed(app, "--threshold-db", to.cfar.threshold_db,
                                     "Over the training cells (default 20)", "a number",
                                     number_from(std::numeric_limits<double>::lowest()))
                              ->type_name("DB");
  add_parsed(app, "--pfa", to.cfar.false_alarm_rate,
             "Set the threshold by the chance of a false alarm in a cell", "from 1e-30 to 0.99",
             number_from(1e-30, 0.99))
      ->type_name("RATE")
      ->excludes(threshold);

  add_radar_parameters(app, to);

  app.option_defaults()->group("Output");
  add_output(app, "csv", to.csv, "Write the detections; - prints them in place of the table");
  auto* const map = add_file(app, "--map", to.map,
                             "One frame's map: FILE.png is a picture, and FILE.npy the numbers");
  add_count(app, "--map-frame", to.map_frame, 0, "The frame of the map (default: the first)")
      ->needs(map);
  add_levels(app, to.levels);
}

void add_max_size(CLI::App& app, std::size_t& target)
{
  auto const range =
      std::to_string(tool::least_size) + " to " + std::to_string(tool::greatest_size);
  add_parsed(app, "--max-size", target,
             "The most elements in an input (default " + std::to_string(target) + ")",
             "a whole number from " + range, number_from(tool::least_size, tool::greatest_size))
      ->type_name("N");
}

void declare_bench(CLI::App& app, tool::Bench_arguments& to)
{
  app.add_option("kinds", to.kinds, "The kinds of work to time (default all)")
      ->check(CLI::IsMember({"vector", "matrix", "reduction", "fir", "fft"}))
      ->type_name("KIND");
  add_max_size(app, to.max_size);
  add_output(app, "json", to.json, "Write the results");
  add_file(app, "--plots", to.plots, "Draw the results as SVG files in this directory")
      ->type_name("DIR");
}

void declare_tune(CLI::App& app, tool::Tune_arguments& to)
{
  add_max_size(app, to.max_size);
  auto* const check =
      app.add_flag("--check", to.check, "Store nothing, and time auto against the better backend");
  app.add_flag("--keep-shapes", to.keep_shapes, "Measure the speeds, but search no launch shapes")
      ->excludes(check);
  app.add_option("--trial", to.trial)->group("");
  app.add_option("operations", to.operations, "What to check (default all)")
      ->check(CLI::IsMember(tool::checked_operations()))
      ->type_name("OPERATION")
      ->needs(check);
  app.callback([&to] {
    // Below this, a speed is lost in the fixed costs.
    if (!to.check && to.max_size < 65536)
      throw CLI::ValidationError("--max-size", "it must be at least 65536, except with --check");
  });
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
  auto* const info = app.add_subcommand("info", "Describe a recording");
  auto* const spectrum = app.add_subcommand("spectrum", "A recording's spectrum or spectrogram");
  auto* const radar = app.add_subcommand("radar", "Detect targets in a recording, frame by frame");
  auto* const bench = app.add_subcommand("bench", "Time the CPU backend and the device over sizes");
  auto* const tune = app.add_subcommand("tune", "Find launch shapes and speeds, and store them");
  auto* const check = app.add_subcommand("check", "Check the driver on known answers");
  tool::Info_arguments info_arguments;
  tool::Spectrum_arguments spectrum_arguments;
  tool::Radar_arguments radar_arguments;
  tool::Bench_arguments bench_arguments;
  tool::Tune_arguments tune_arguments;
  declare_info(*info, info_arguments);
  declare_spectrum(*spectrum, spectrum_arguments);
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
    throw CLI::RequiredError("a subcommand (bench, check, devices, info, radar, spectrum or tune)");

  vsip::vsipl const library;
  if (*devices)
    tool::list_devices();
  else if (*info)
    tool::run_info(info_arguments);
  else if (*spectrum)
    tool::run_spectrum(spectrum_arguments);
  else if (*radar)
    tool::run_radar(radar_arguments);
  else if (*bench)
    tool::run_bench(bench_arguments);
  else if (*check)
    tool::run_check();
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
