// Files of nothing but samples. The DCA1000 orders are those of TI's application report SWRA581.

#include "ext/files/dataset.hpp"

#include <algorithm>
#include <array>

namespace clvsip::ext
{
namespace
{

/// Of all channels together.
constexpr std::size_t max_chirp_samples = 1 << 20;
constexpr std::size_t lanes = 4;

constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"cfile", "cf32"},      {"fc32", "cf32"},   {"complex64", "cf32"}, {"fc64", "cf64"},
     {"complex128", "cf64"}, {"cs32", "ci32"},   {"sc32", "ci32"},      {"cs16", "ci16"},
     {"sc16", "ci16"},       {"cs8", "ci8"},     {"sc8", "ci8"},        {"float64", "rf64"},
     {"float32", "rf32"},    {"int32", "ri32"},  {"s32", "ri32"},       {"int16", "ri16"},
     {"s16", "ri16"},        {"uint16", "ru16"}, {"int8", "ri8"},       {"s8", "ri8"},
     {"uint8", "ru8"}});

std::size_t chirp_length(Input const& input, std::size_t channels, Recording_options const& options)
{
  if (!options.samples_per_pulse)
    reject_file(input.name(), "a DCA1000 keeps these channels chirp by chirp; give the samples in "
                              "a chirp (--samples)");
  if (options.samples_per_pulse == 0 || options.samples_per_pulse > max_chirp_samples / channels)
    reject_file(input.name(),
                "a chirp has {} samples in {} channels, but must have from 1 to {} in all",
                *options.samples_per_pulse, channels, max_chirp_samples);
  return *options.samples_per_pulse;
}

/// A chirp of each channel in turn. Complex samples come two at a time, as I I Q Q.
Dataset open_two_lanes(Shared_input const& input, bool complex, Recording_options const& options)
{
  if (!options.channels)
    reject_file(input->name(), "a DCA1000 file does not say how many receivers it has; give the "
                               "number of channels (--channels)");
  auto const channels = *options.channels;
  auto const length = channels == 1 ? 2 : chirp_length(*input, channels, options);
  if (complex && channels * length % 2 != 0)
    reject_file(input->name(),
                "two lanes carry samples in pairs, so they cannot carry {} channels "
                "of {}",
                channels, length);
  Sample_format const format{'i', 2, complex};
  auto const order = [=](std::size_t channel, std::size_t n, bool imaginary) {
    auto const k = channel * length + n;
    return complex ? k / 2 * 4 + k % 2 + (imaginary ? 2 : 0) : k;
  };
  return {
      "DCA1000, 2 lanes",
      {input},
      format,
      {.channels = channels},
      block_source(input, format, channels, length, channels * length * (complex ? 2 : 1), order)};
}

/// The I of four receivers, then their Q, whether or not all are in use. Further channels are the
/// chirps of further transmitters.
Dataset open_four_lanes(Shared_input const& input, Recording_options const& options)
{
  auto const channels = options.channels.value_or(lanes);
  if (channels > lanes && channels % lanes != 0)
    reject_file(input->name(), "four lanes carry up to 4 channels or a multiple of 4, not {}",
                channels);
  auto const length = channels <= lanes ? 1 : chirp_length(*input, channels, options);
  Sample_format const format{'i', 2, true};
  auto const order = [=](std::size_t channel, std::size_t n, bool imaginary) {
    return (channel / lanes * length + n) * 2 * lanes + channel % lanes + (imaginary ? lanes : 0);
  };
  return {
      "DCA1000, 4 lanes",
      {input},
      format,
      {.channels = channels},
      block_source(input, format, channels, length, 2 * std::max(channels, lanes) * length, order)};
}

} // namespace

std::optional<Sample_format> find_headerless_format(std::string name)
{
  name = lower_case(name);
  for (auto const& [alias, meaning] : aliases)
    if (name == alias)
      name = meaning;
  for (auto const& spelling : {name, name + "_le", "r" + name, "r" + name + "_le"})
    if (auto const format = find_sample_format(spelling))
      return format;
  return std::nullopt;
}

Dataset open_headerless(Shared_input const& input, std::string const& name,
                        Recording_options const& options)
{
  auto const order = lower_case(name);
  if (order == "dca1000" || order == "dca1000-real")
    return open_two_lanes(input, order == "dca1000", options);
  if (order == "dca1000-4lane")
    return open_four_lanes(input, options);
  auto const format = find_headerless_format(name);
  if (!format)
    reject_file(input->name(),
                "the format is \"{}\", but must be dca1000, dca1000-real, "
                "dca1000-4lane, or {}",
                excerpt(name), sigmf_datatypes);
  auto const channels = options.channels.value_or(1);
  return {"headerless",
          {input},
          *format,
          {.channels = channels},
          interleaved_source(input, {}, *format, channels)};
}

} // namespace clvsip::ext
