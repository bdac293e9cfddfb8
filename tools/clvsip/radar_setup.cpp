#include "radar_setup.hpp"

namespace tool
{
namespace
{

constexpr double speed_of_light = 299'792'458;

void check_mode(Radar_arguments const& arguments)
{
  auto const only_for = [&](Mode mode, char const* name, char const* option, bool is_given) {
    if (is_given && arguments.mode != mode)
      fail("{} is for --mode {}", option, name);
  };
  only_for(Mode::pulse, "pulse", "--replica", arguments.replica.has_value());
  only_for(Mode::fmcw, "fmcw", "--slope", arguments.slope.has_value());
  only_for(Mode::fmcw, "fmcw", "--config", arguments.config.has_value());
  only_for(Mode::gates, "gates", "--gate-spacing", arguments.gate_spacing.has_value());
  if (arguments.mode == Mode::pulse && !arguments.replica)
    fail("--mode pulse needs --replica FILE, the transmitted pulse");
  if (arguments.mode == Mode::gates && arguments.processing.range_window == clvsip::Window::hann)
    fail("--mode gates takes no range window");
  if (arguments.mode == Mode::fmcw && arguments.sample_rate && !arguments.slope &&
      !arguments.config)
    fail("--sample-rate gives the range in --mode fmcw only with --slope");
  if (arguments.carrier && !arguments.pulse_interval && !arguments.config)
    fail("--carrier gives the velocity only with --pulse-interval");
  if (arguments.transmitters && !arguments.antennas && !arguments.config)
    fail("--transmitters is for angles, which need --antennas or --config");
  auto const from_pipe =
      std::ranges::count(std::array{arguments.replica, arguments.config, arguments.antennas}, "-");
  if (from_pipe + (arguments.recording.path == "-") > 1)
    fail("standard input cannot be both the recording and another input");
}

std::optional<clvsip::Mmwave_config> config_of(Radar_arguments const& arguments)
{
  check_mode(arguments);
  if (!arguments.config)
    return std::nullopt;
  return clvsip::read_mmwave_config(*arguments.config, arguments.recording.options.on_warning);
}

bool differ(double a, double b) { return std::abs(a - b) > 1e-3 * b; }

Radar_arguments completed(Radar_arguments arguments,
                          std::optional<clvsip::Mmwave_config> const& config)
{
  if (!config)
  {
    arguments.samples = std::max<std::size_t>(arguments.samples, 1);
    return arguments;
  }
  auto const take = [&]<typename T>(char const* option, auto& given, T configured) {
    if (auto const value = std::optional<T>(given).value_or(0);
        value != 0 && (std::is_integral_v<T> ? value != configured : differ(value, configured)))
      fail("{} is {:.7g}, but {} gives {:.7g}", option, static_cast<double>(value),
           *arguments.config, static_cast<double>(configured));
    given = configured;
  };
  auto& options = arguments.recording.options;
  take("--pulses", arguments.pulses, config->pulses);
  take("--samples", arguments.samples, config->samples);
  take("--channels", options.channels, config->channels());
  take("--transmitters", arguments.transmitters, config->transmitters);
  take("--slope", arguments.slope, config->slope);
  take("--sample-rate", arguments.sample_rate, config->sample_rate);
  take("--pulse-interval", arguments.pulse_interval, config->pulse_interval);
  options.if_bare = config->capture;
  if (names_dca1000(options.format))
  {
    options.q_first |= config->capture.q_first;
    options.adc_bits = options.adc_bits ? options.adc_bits : config->capture.adc_bits;
  }
  return arguments;
}

clvsip::Recording open_recording(Radar_arguments const& arguments, bool has_gates_for_channels)
{
  auto options = arguments.recording.options;
  if (!has_gates_for_channels)
  {
    options.samples_per_pulse = arguments.samples;
    options.pulses_per_frame = arguments.pulses;
  }
  clvsip::Recording recording(arguments.recording.path, options);
  check_outputs(recording, {arguments.csv, arguments.map}, {arguments.config, arguments.antennas});
  return recording;
}

void check_against(clvsip::Mmwave_config const& config, Radar_arguments const& arguments,
                   clvsip::Recording const& recording)
{
  auto const name = input_name(arguments.recording.path);
  if (config.capture.format.ends_with("-real") == recording.is_complex())
    fail("{}: its samples are {}, but those of {} are not", name,
         recording.is_complex() ? "complex" : "real", *arguments.config);
  if (auto const rate = recording.sample_rate().value_or(0);
      rate > 0 && differ(rate, config.sample_rate))
    fail("{}: its sample rate is {:.7g}, but {} gives {:.7g}", name, rate, *arguments.config,
         config.sample_rate);
}

double option_or_metadata(char const* option, std::optional<double> given, char const* field,
                          std::optional<double> recorded)
{
  if (!given && recorded.value_or(0) <= 0)
    fail("{} is needed, because the recording gives no positive {}", option, field);
  return given ? *given : *recorded;
}

double metres_per_fmcw_bin(double slope, double sample_rate, std::size_t samples)
{
  constexpr double widest_sweep = 1e11;
  auto const sweep = slope * static_cast<double>(samples) / sample_rate;
  if (sweep > widest_sweep)
    fail("a slope of {:.4g} Hz/s, sampled at {:.7g} Hz, would sweep {:.3g} GHz; if the sample rate "
         "is in kHz, give --sample-rate {:.7g}e3",
         slope, sample_rate, sweep / 1e9, sample_rate);
  return speed_of_light / (2 * sweep);
}

/// Metadata completes the options, but alone it adds no column.
clvsip::Map_scale scale_of(Radar_arguments const& arguments, clvsip::Recording const& recording,
                           std::optional<clvsip::Mmwave_config> const& config)
{
  auto const sample_rate = [&] {
    return option_or_metadata("--sample-rate", arguments.sample_rate, "sample rate",
                              recording.sample_rate());
  };
  clvsip::Map_scale scale{.range = arguments.gate_spacing,
                          .first_range = arguments.first_gate,
                          .levels = arguments.levels.scale};
  if (arguments.slope)
    scale.range = metres_per_fmcw_bin(*arguments.slope, sample_rate(), arguments.samples);
  if (arguments.mode == Mode::pulse &&
      (arguments.sample_rate || (arguments.pulse_interval && recording.sample_rate())))
    scale.range = speed_of_light / (2 * sample_rate());
  if (arguments.pulse_interval)
  {
    auto const known =
        config && recording.frequency().value_or(0) <= 0 ? config->carrier : recording.frequency();
    auto const wavelength =
        speed_of_light / option_or_metadata("--carrier", arguments.carrier, "frequency", known);
    // As a target recedes, the phase of its echo falls and that of its beat signal rises.
    scale.velocity = (arguments.mode == Mode::fmcw ? 1 : -1) * wavelength /
                     (2 * *arguments.pulse_interval * arguments.pulses);
  }
  return scale;
}

std::vector<std::array<double, 3>> read_antennas(std::string const& path, std::size_t channels)
{
  auto const table = clvsip::read_npy<vsip::Matrix<double>>(path);
  if (table.size(0) != channels || table.size(1) != 3)
    fail("{}: it is {} x {}, but needs x, y and z for each of {}", path, table.size(0),
         table.size(1), counted(channels, "channel"));
  if (!alltrue(is_finite(table)))
    fail("{}: a position is NaN or infinite", path);
  double aperture = 0;
  for (vsip::index_type axis = 0; axis != 3; ++axis)
  {
    vsip::Index<1> at;
    aperture = std::max(aperture, maxval(table.col(axis), at) - minval(table.col(axis), at));
  }
  if (aperture > 0 && aperture < 0.1)
    fail("{}: the antennas span only {:.3g} wavelengths; give them in wavelengths, not in metres",
         path, aperture);
  std::vector<std::array<double, 3>> antennas;
  antennas.reserve(channels);
  for (std::size_t n = 0; n != channels; ++n)
    antennas.push_back({table.get(n, 0), table.get(n, 1), table.get(n, 2)});
  return antennas;
}

Array array_of(Radar_arguments const& arguments, std::optional<clvsip::Mmwave_config> const& config,
               std::size_t channels)
{
  Array array{.transmitters = arguments.transmitters.value_or(1),
              .is_mirrored = arguments.mode == Mode::fmcw};
  if (channels % array.transmitters != 0)
    fail("--transmitters is {}, which does not divide the {}", array.transmitters,
         counted(channels, "channel"));
  if (arguments.antennas)
    array.antennas = read_antennas(*arguments.antennas, channels);
  else if (config)
    array.antennas = config->antennas;
  if (config && array.antennas.empty())
    complain(fmt::format("warning: {}: the antennas of its board are not known, so there are no "
                         "angles; give them with --antennas",
                         *arguments.config));
  return array;
}

/// With no configuration, frames follow each other with no gap.
Stretch frames_of(Radar_arguments const& arguments,
                  std::optional<clvsip::Mmwave_config> const& config,
                  clvsip::Recording const& recording)
{
  return stretch_of(arguments.recording, [&] {
    if (config)
      return config->frame_interval;
    if (arguments.pulse_interval)
      return *arguments.pulse_interval * arguments.pulses;
    return static_cast<double>(arguments.pulses * arguments.samples) /
           option_or_metadata("for --start and --duration, --pulse-interval", arguments.sample_rate,
                              "sample rate", recording.sample_rate());
  });
}

} // namespace

Radar_setup::Radar_setup(Radar_arguments given)
  : config(config_of(given)),
    has_gates_for_channels(given.mode == Mode::gates && given.samples == 0),
    arguments(completed(std::move(given), config)),
    recording(open_recording(arguments, has_gates_for_channels)),
    scale(scale_of(arguments, recording, config)),
    array(array_of(arguments, config, frame_size()[0].length())),
    frames(frames_of(arguments, config, recording)),
    map_frame(arguments.map_frame.value_or(frames.first))
{
  constexpr std::uint64_t largest_frame = std::uint64_t{1} << 32;
  if (config)
    check_against(*config, arguments, recording);
  if (frames.first == frames.end)
    fail("no frame starts within --duration; frame {} is the next", frames.first);
  if (map_frame < frames.first || map_frame >= frames.end)
    fail("--map-frame is {}, which --start and --duration leave out", map_frame);
  if (recording.length_known())
    check_length();
  if (arguments.pulses > largest_frame / recording.channels() / arguments.samples)
    fail("a frame of {} x {} pulses x {} samples is over the limit of 2^32 values",
         counted(recording.channels(), "channel"), arguments.pulses, arguments.samples);
  if (arguments.mode == Mode::gates && arguments.samples > 1 &&
      arguments.samples == recording.channels())
    warn(
        arguments.recording,
        fmt::format("each of its {0} channels is read as {0} gates; if the channels are the gates, "
                    "leave out --samples",
                    arguments.samples));
}

vsip::Domain<3> Radar_setup::frame_size() const
{
  if (has_gates_for_channels)
    return {1, arguments.pulses, recording.channels()};
  return {recording.channels(), arguments.pulses, arguments.samples};
}

void Radar_setup::check_length() const
{
  auto const count = recording.length() / arguments.pulses / arguments.samples;
  if (count == 0)
    fail("{}: it has {} samples in {}{}, too few for one frame of {} pulses x {} samples",
         input_name(arguments.recording.path), recording.length(),
         counted(recording.channels(), "channel"), recording.truncated() ? " and is cut short" : "",
         arguments.pulses, arguments.samples);
  if (frames.first >= count)
    fail("--start comes to frame {}, but the last frame is {}", frames.first, count - 1);
  if (map_frame >= count)
    fail("--map-frame is {}, but the last frame is {}", map_frame, count - 1);
}

} // namespace tool
