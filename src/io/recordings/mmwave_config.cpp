// What an mmWave configuration means. The values' names are those of the SDK's own help text.

#include "io/recordings/mmwave_commands.hpp"

#include <clvsip/mmwave.hpp>

#include <algorithm>
#include <bit>
#include <ranges>

namespace clvsip
{
namespace
{

using io::Mmwave_command;

constexpr std::size_t last_chirp = 511;
constexpr double microsecond = 1e-6;

class Configuration
{
public:
  explicit Configuration(io::Input& input) : input_(input), commands_(read_mmwave_commands(input))
  {}

  Mmwave_config meaning() const
  {
    refuse_other_modes();
    auto const& frame = required("frameCfg");
    auto const& channels = required("channelCfg");
    // The SDK of the AWR294x puts the number of samples before the period.
    frame.require_size(7, 8);
    channels.require_size(2, 5);
    auto const receivers = channels.whole(0, "rxChannelEn", 1, 15);
    auto const enabled = channels.whole(1, "txChannelEn", 1, 15);
    auto const chirps = chirps_of(frame, enabled);
    auto const turns = turns_in(chirps);

    Mmwave_config config{};
    config.receivers = std::popcount(receivers);
    config.transmitters = turns.size();
    config.pulses = frame.whole(2, "numLoops", 1, UINT16_MAX) * chirps.size() / turns.size();
    config.frame_interval = 1e-3 * frame.number(frame.size() - 3, "framePeriodicity", 1e-3, 1e6);
    read_profile(profile_of(chirps.front()), config);
    config.capture = capture_of(config);
    if (enabled < 8 && !is_for_a_flat_array())
      config.antennas = antennas_of(turns, receivers, enabled);
    return config;
  }

private:
  struct Chirp
  {
    Mmwave_command const* command;
    std::size_t profile;
    /// A bit for each transmitter.
    std::size_t transmitters;
  };

  /// As on the radar, a later command replaces an earlier one.
  Mmwave_command const* last(char const* name, auto const& suits) const
  {
    for (auto const& command : std::views::reverse(commands_.in_force))
      if (command.is(name) && suits(command))
        return &command;
    return nullptr;
  }

  Mmwave_command const* last(char const* name) const
  {
    return last(name, [](auto const&) { return true; });
  }

  Mmwave_command const& required(char const* name) const
  {
    if (auto const* command = last(name))
      return *command;
    io::reject_file(input_.name(),
                    "it has no {} command; it must be a configuration for the demo of TI's mmWave "
                    "SDK, with a command on each line",
                    name);
  }

  /// The value that is so far from the end, since only some SDKs start with a subframe.
  static bool flag(Mmwave_command const& command, std::size_t from_end, char const* what)
  {
    return command.whole(command.size() - from_end, what, 0, 1) == 1;
  }

  void refuse_other_modes() const
  {
    if (auto const* timing = last("chirpTimingCfg"))
      timing->reject("the format of the low-power SDK is not read; give the values as options");
    if (auto const* mode = last("dfeDataOutputMode"))
    {
      mode->require_size(1, 1);
      if (mode->whole(0, "modeType", 1, 3) != 1)
        mode->reject("only mode 1 is read, which has plain frames of chirps");
    }
    if (auto const* bpm = last("bpmCfg"))
    {
      bpm->require_size(3, 4);
      if (flag(*bpm, 3, "enabled"))
        bpm->reject("its transmitters are coded in phase, but they must take turns");
    }
    if (auto const* stream = last("lvdsStreamCfg");
        stream && stream->size() == 4 && flag(*stream, 3, "enableHeader"))
      input_.warn("its lvdsStreamCfg puts a header before each chirp; a DCA1000 capture must have "
                  "had them removed");
  }

  std::vector<Chirp> chirps_of(Mmwave_command const& frame, std::size_t enabled) const
  {
    std::array<Mmwave_command const*, last_chirp + 1> defined{};
    for (auto const& command : commands_.in_force)
      if (command.is("chirpCfg"))
      {
        command.require_size(8, 8);
        auto const first = command.whole(0, "startIdx", 0, last_chirp);
        std::fill_n(&defined[first], command.whole(1, "endIdx", first, last_chirp) - first + 1,
                    &command);
      }

    std::vector<Chirp> chirps;
    auto const first = frame.whole(0, "chirpStartIdx", 0, last_chirp);
    for (auto n = first, end = frame.whole(1, "chirpEndIdx", first, last_chirp) + 1; n != end; ++n)
    {
      if (!defined[n])
        frame.reject("no chirpCfg defines its chirp {}", n);
      auto const& command = *defined[n];
      auto const& chirp = chirps.emplace_back(Chirp{&command, command.whole(2, "profileId", 0, 3),
                                                    command.whole(7, "txEnableMask", 1, 15)});
      bool is_plain = chirp.profile == chirps.front().profile;
      for (std::size_t variation = 3; variation != 7; ++variation)
        is_plain &= command.number(variation, "a variation", -1e12, 1e12) == 0;
      if (!is_plain)
        command.reject("all chirps of a frame must have one profile, with no variation");
      if ((chirp.transmitters & ~enabled) != 0)
        command.reject("txEnableMask is {}, but channelCfg enables only {}", chirp.transmitters,
                       enabled);
    }
    return chirps;
  }

  /// The transmitters of the shortest start that the rest of the chirps repeat.
  static std::vector<std::size_t> turns_in(std::vector<Chirp> const& chirps)
  {
    std::vector<std::size_t> masks(chirps.size());
    std::ranges::transform(chirps, masks.begin(), &Chirp::transmitters);
    std::ptrdiff_t period = 1;
    while (std::ssize(masks) % period != 0 ||
           !std::equal(masks.begin() + period, masks.end(), masks.begin()))
      ++period;
    masks.resize(period);
    return masks;
  }

  Mmwave_command const& profile_of(Chirp const& chirp) const
  {
    auto const* const profile = last("profileCfg", [&](Mmwave_command const& command) {
      command.require_size(14, 14);
      return command.whole(0, "profileId", 0, 3) == chirp.profile;
    });
    if (!profile)
      chirp.command->reject("no profileCfg defines its profile {}", chirp.profile);
    return *profile;
  }

  static void read_profile(Mmwave_command const& profile, Mmwave_config& config)
  {
    auto const idle = microsecond * profile.number(2, "idleTime (us)", 0, 1e5);
    auto const start = microsecond * profile.number(3, "adcStartTime (us)", 0, 1e5);
    auto const ramp = microsecond * profile.number(4, "rampEndTime (us)", 0.1, 1e5);
    config.slope = 1e12 * profile.number(7, "freqSlopeConst (MHz/us)", 1e-3, 1e3);
    config.samples = profile.whole(9, "numAdcSamples", 1, UINT16_MAX);
    config.sample_rate = 1e3 * profile.number(10, "digOutSampleRate (ksps)", 100, 1e5);
    auto const sampling = static_cast<double>(config.samples) / config.sample_rate;
    if (sampling > ramp)
      profile.reject("its samples take {:.4g} us, but its ramp only {:.4g}", sampling / microsecond,
                     ramp / microsecond);
    config.carrier =
        1e9 * profile.number(1, "startFreq (GHz)", 20, 300) + config.slope * (start + sampling / 2);
    config.pulse_interval = static_cast<double>(config.transmitters) * (idle + ramp);
  }

  Bare_samples capture_of(Mmwave_config const& config) const
  {
    auto const& adc = required("adcCfg");
    adc.require_size(2, 2);
    bool const is_real = adc.whole(1, "adcOutputFmt", 0, 2) == 0;
    Bare_samples capture{"dca1000", false, 12 + 2 * adc.whole(0, "numADCBits", 0, 2)};
    if (auto const* buffer = last("adcbufCfg"))
    {
      buffer->require_size(4, 5);
      if (flag(*buffer, 4, "adcOutputFmt") != is_real)
        buffer->reject("its samples are {}, but those of adcCfg are not",
                       is_real ? "complex" : "real");
      capture.q_first = flag(*buffer, 3, "SampleSwap") && !is_real;
      // Only the devices with four lanes interleave their receivers.
      if (!flag(*buffer, 2, "ChanInterleave"))
      {
        if (config.transmitters > 1 && config.receivers != 4)
          buffer->reject(
              "interleaved channels are read for one transmitter, or for four receivers");
        capture.format += "-4lane";
      }
    }
    if (is_real)
      capture.format += "-real";
    return capture;
  }

  /// TI's visualiser names the platform in a comment, and some SDKs have commands for the array.
  bool is_for_a_flat_array() const
  {
    auto const& comments = commands_.comments;
    auto const start = std::min(comments.find("platform:"), comments.size());
    auto const platform = comments.substr(start, comments.find('\n', start) - start);
    return platform.find("aop") != std::string::npos || platform.find("ods") != std::string::npos ||
           last("antGeometryCfg") || last("antGeometry0");
  }

  /// Looking out, the receivers go to the left in half wavelengths, and the last transmitter is
  /// four such steps from the first. On a board with three, the second is between them, and a step
  /// up.
  static std::vector<std::array<double, 3>> antennas_of(std::vector<std::size_t> const& turns,
                                                        std::size_t receivers, std::size_t enabled)
  {
    bool const has_three = enabled >= 4;
    std::vector<std::array<double, 3>> antennas;
    for (auto const mask : turns)
    {
      // Transmitters that send together act from their middle.
      auto const share = [&](int n) {
        return static_cast<double>(mask >> n & 1U) / std::popcount(mask);
      };
      auto const left = (has_three ? 1 : 2) * share(1) + 2 * share(2);
      for (int n = 0; n != 4; ++n)
        if ((receivers >> n & 1U) != 0)
          antennas.push_back({-(left + 0.5 * n), 0, has_three ? 0.5 * share(1) : 0});
    }
    return antennas;
  }

  io::Input& input_;
  io::Mmwave_commands commands_;
};

} // namespace

Mmwave_config read_mmwave_config(std::filesystem::path const& path,
                                 Warning_handler const& on_warning)
{
  io::Input input(path, on_warning, "configuration file");
  return Configuration(input).meaning();
}

} // namespace clvsip
