// clvsip info

#include "input.hpp"

namespace tool
{
namespace
{

using namespace vsip;

constexpr std::size_t most_captures = 20;

void print_field(std::string const& name, std::string const& text)
{
  print(fmt::format("{:<13}{}\n", name + ' ', one_plain_line(text)));
}

/// Sums over the finite samples of a channel.
struct Levels
{
  std::uint64_t count = 0;
  std::complex<double> sum;
  double energy = 0;
  double peak_power = 0;

  void add(std::complex<double> sample)
  {
    auto const power = sample.real() * sample.real() + sample.imag() * sample.imag();
    if (!std::isfinite(power))
      return;
    ++count;
    sum += sample;
    energy += power;
    peak_power = std::max(peak_power, power);
  }

  std::string text(clvsip::Recording const& recording, bool dbfs) const
  {
    if (count == 0)
      return "no finite samples";
    auto const mean = sum / static_cast<double>(count);
    auto const rest = recording.length() - count;
    // A real tone that fills the ADC has half the power of a complex one.
    auto const reference =
        dbfs ? std::pow(recording.full_scale(), 2) / (recording.is_complex() ? 1 : 2) : 1;
    return fmt::format("power {:.2f} {}, RMS {:.6g}, peak {:.6g}, mean {:.4g}{}{}",
                       10 * std::log10(energy / count / reference), dbfs ? "dBFS" : "dB",
                       std::sqrt(energy / count), std::sqrt(peak_power), mean.real(),
                       recording.is_complex() ? fmt::format("{:+.4g}j", mean.imag()) : "",
                       rest == 0 ? "" : ", without " + counted(rest, "non-finite sample"));
  }
};

std::vector<Levels> measure(clvsip::Recording& recording)
{
  std::vector<Levels> levels(recording.channels());
  Matrix<std::complex<double>> block(levels.size(), (1 << 16) / levels.size());
  Progress progress(recording);
  while (auto const count = recording.read(block))
  {
    for (index_type channel = 0; channel != levels.size(); ++channel)
      for (index_type n = 0; n != count; ++n)
        levels[channel].add(block.get(channel, n));
    progress.advance(count);
  }
  return levels;
}

std::string text_of(clvsip::Capture const& capture)
{
  auto text = fmt::format("from sample {}", capture.start);
  if (capture.frequency)
    text += fmt::format(", {:.15g} Hz", *capture.frequency);
  if (capture.datetime)
    text += ", " + *capture.datetime;
  if (capture.global_index)
    text += fmt::format(", global index {}", *capture.global_index);
  return text;
}

} // namespace

void run_info(Info_arguments const& arguments)
{
  auto options = arguments.recording.options;
  options.describe_only = !arguments.levels;
  options.centre_unsigned = arguments.dbfs;
  clvsip::Recording recording(arguments.recording.path, options);
  auto const levels = arguments.levels ? measure(recording) : std::vector<Levels>();
  for (Progress progress(recording); !recording.length_known();)
    progress.advance(recording.skip(1 << 16));

  auto const& metadata = recording.metadata();
  print_field("Format", recording.kind());
  print_field("Datatype", metadata.datatype);
  print_field("Channels", std::to_string(metadata.channels));
  print_field("Samples", std::to_string(recording.length()));
  if (auto const rate = metadata.sample_rate.value_or(0); rate > 0)
  {
    print_field("Sample rate", fmt::format("{:.15g} Hz", rate));
    print_field("Duration", fmt::format("{:.6g} s", recording.length() / rate));
  }
  else
    print_field("Sample rate", "unknown");
  if (!metadata.description.empty())
    print_field("Description", metadata.description);
  for (std::size_t i = 0; i != std::min(metadata.captures.size(), most_captures); ++i)
    print_field(fmt::format("Capture {}", i), text_of(metadata.captures[i]));
  if (metadata.captures.size() > most_captures)
    print_field("", "and " + counted(metadata.captures.size() - most_captures, "more capture"));
  for (std::size_t i = 0; i != levels.size(); ++i)
    print_field(fmt::format("Channel {}", i), levels[i].text(recording, arguments.dbfs));
  if (recording.truncated())
    warn(arguments.recording, "the data is cut short");
}

} // namespace tool
