// Turns a recording of a broadcast FM station into mono audio at 48 kHz.
//
//   fm_receiver RECORDING AUDIO.wav [--sample-rate HZ] [--offset HZ] [--deemphasis-us 75]
//   fm_receiver     receives a simulated tone beside a stronger station, and checks it
//
// The samples are cu8, as from rtl_sdr. --offset is the station's distance from the centre.
// The name - stands for standard input or output.

#include "command_line.hpp"

#include <clvsip/files.hpp>
#include <clvsip/filters.hpp>
#include <clvsip/math.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <filesystem>
#include <numbers>

namespace
{

using namespace vsip;
using Sample = std::complex<std::uint8_t>;

constexpr double pi = std::numbers::pi;
constexpr length_type channel_rate = 240'000;
constexpr length_type audio_rate = 48'000;
/// In Hz, at full volume.
constexpr double deviation = 75e3;
constexpr length_type block = 1 << 18;
/// Leaves room for stations that overmodulate.
constexpr float full_volume = 16384;

/// Sections that keep 15 kHz, stop the stereo pilot at 19 kHz, and undo the station's treble boost.
Matrix<double> audio_filter(double deemphasis_us)
{
  auto const band = clvsip::low_pass(clvsip::chebyshev1(12, 0.1), 15e3, channel_rate);
  auto const corner_hz = 1e6 / (2 * pi * deemphasis_us);
  Matrix<double> sections(band.size(0) + 1, 6);
  sections(Domain<2>(band.size(0), 6)) = band;
  sections.row(band.size(0)) =
      clvsip::low_pass(clvsip::butterworth(1), corner_hz, channel_rate).row(0);
  return sections;
}

/// Its ratio is the simplest within 10 ppm, because the exact one could need millions of taps.
clvsip::Resampler<cscalar_f> channel_filter(length_type sample_rate)
{
  for (length_type up = 1;; ++up)
    if (auto const down = static_cast<double>(up * sample_rate) / channel_rate;
        std::abs(std::round(down) / down - 1) < 1e-5)
      return {up, static_cast<length_type>(std::round(down))};
}

class Receiver
{
public:
  Receiver(length_type sample_rate, double offset_hz, double deemphasis_us)
    : tuner_(-offset_hz, static_cast<double>(sample_rate)), channel_(channel_filter(sample_rate)),
      audio_(audio_filter(deemphasis_us), block), to_audio_rate_(audio_rate, channel_rate)
  {}

  /// Takes up to a block. The samples stay bytes until the first filter reads them.
  Vector<std::int16_t> operator()(const_Vector<Sample> samples)
  {
    auto const count = channel_.output_count(samples.size());
    Vector<cscalar_f> station(count + 1);
    station(Domain<1>(1)) = last_;
    channel_(tuner_(samples - cscalar_f(127.5F, 127.5F)), station(Domain<1>(1, 1, count)));
    last_ = station(Domain<1>(count, 1, 1));

    // The frequency is the step in phase from each sample to the next.
    auto const steps = arg(jmul(station(Domain<1>(1, 1, count)), station(Domain<1>(count))));
    Vector<float> const sound(count);
    audio_(static_cast<float>(channel_rate / (2 * pi * deviation)) * steps, sound);
    return clvsip::round(min(max(full_volume * to_audio_rate_(sound), -32768.F), 32767.F));
  }

private:
  clvsip::Mixer tuner_;
  clvsip::Resampler<cscalar_f> channel_;
  Vector<cscalar_f> last_{1, cscalar_f()};
  Iir<float> audio_;
  clvsip::Resampler<float> to_audio_rate_;
};

void process(example::Command_line& words)
{
  auto const given_rate = words.number("--sample-rate");
  auto const offset_hz = words.number("--offset").value_or(0);
  auto const deemphasis_us = words.number("--deemphasis-us").value_or(75);
  auto const& files = words.files(2);
  clvsip::Recording recording(files[0],
                              {.on_warning = example::print_warning, .if_bare = {{"cu8"}}});
  if (recording.metadata().datatype != "cu8" || recording.channels() != 1)
    throw std::runtime_error(files[0] + ": it must be one channel of cu8, not of " +
                             recording.metadata().datatype);
  auto const rate = std::round(given_rate.value_or(recording.sample_rate().value_or(0)));
  if (!(rate >= channel_rate && rate <= 1e8))
    throw std::runtime_error(
        "the sample rate must be from 240e3 to 100e6; give it as --sample-rate");
  if (std::abs(offset_hz) > rate / 2)
    throw std::invalid_argument("--offset lies outside the recording's band");
  if (!(deemphasis_us >= 10 && deemphasis_us <= 1000))
    throw std::invalid_argument("--deemphasis-us must be from 10 to 1000, and is usually 50 or 75");
  if (recording.reads_from(files[1]))
    throw std::invalid_argument(files[1] + ": it is the recording, and would be overwritten");

  Receiver receiver(static_cast<length_type>(rate), offset_hz, deemphasis_us);
  clvsip::Wav_writer audio(files[1] == "-" ? "/dev/stdout" : files[1], audio_rate);
  Vector<Sample> const samples(block);
  while (auto const count = recording.read(samples))
    audio.write(receiver(samples(Domain<1>(count))));
  if (recording.length() == 0)
    throw std::runtime_error(files[0] + ": it has no samples");
  audio.commit();
}

bool receives_simulated_tone()
{
  constexpr length_type sample_rate = 1'024'000;
  constexpr double tone_hz = 1000;
  constexpr double volume = 0.5;
  auto const time = ramp(0.0, 1.0 / sample_rate, sample_rate / 5);
  auto const station = [&](double carrier_hz, double hz) {
    return euler(2 * pi * carrier_hz * time + volume * deviation / hz * sin(2 * pi * hz * time));
  };
  Vector<Sample> const samples = clvsip::round(
      30.0 * station(250e3, tone_hz) + 90.0 * station(-150e3, 1700) + std::complex(127.5, 127.5));

  // Blocks of any size make one stream.
  Receiver receiver(sample_rate, 250e3, 75);
  length_type const first = 54'321;
  receiver(samples(Domain<1>(first)));
  auto const rest = receiver(samples(Domain<1>(first, 1, samples.size() - first)));
  Vector<double> const audio = rest(Domain<1>(audio_rate / 10)) / double{full_volume};

  auto const amplitude =
      2 * abs(meanval(audio * euler(ramp(0.0, 2 * pi * tone_hz / audio_rate, audio.size()))));
  auto const tone = amplitude * amplitude / 2;
  auto const purity_db = 10 * std::log10(tone / (meansqval(audio) - tone));
  auto const expected = volume / std::hypot(1, 2 * pi * tone_hz * 75e-6);
  std::printf("The tone has an amplitude of %.3f, for %.3f, and is %.0f dB over all else.\n",
              amplitude, expected, purity_db);
  return std::abs(amplitude / expected - 1) < 0.02 && purity_db > 40;
}

} // namespace

int main(int argc, char** argv)
{
  return example::run(argc, argv,
                      {"fm_receiver",
                       "RECORDING AUDIO.wav [--sample-rate HZ] [--offset HZ] [--deemphasis-us 75]",
                       process, receives_simulated_tone});
}
