// A NumPy array as a recording. One axis may count channels, and one may hold I and Q. The others
// make one stream of samples, with the last of them running fastest.

#include "io/recordings/dataset.hpp"
#include "io/recordings/npy_header.hpp"

#include <algorithm>

namespace clvsip::io
{
namespace
{

using Axes = std::vector<Array_axis>;

Axes axes_of(Npy_header const& header)
{
  Axes axes(header.shape.size());
  std::uint64_t stride = header.format.bytes();
  for (std::size_t i = 0; i != axes.size(); ++i)
  {
    auto const axis = header.fortran_order ? i : axes.size() - 1 - i;
    axes[axis] = {header.shape[axis], stride};
    stride *= header.shape[axis];
  }
  return axes;
}

std::optional<std::size_t> channel_axis(Input const& input, Npy_header const& header,
                                        Axes const& axes, std::optional<std::size_t> channels)
{
  auto const usual = axes.size() >= 3 ? std::optional(axes.size() - 3) : std::nullopt;
  if (!channels || (usual && axes[*usual].size == channels))
    return usual;
  if (channels == 1)
    return std::nullopt;
  auto const count = std::ranges::count(axes, *channels, &Array_axis::size);
  if (count == 0)
    reject_file(input.name(), "no axis of its shape {} counts {} channels", header.shape_text(),
                *channels);
  if (count > 1)
    reject_file(input.name(),
                "{} axes of its shape {} could count {} channels; save it as "
                "channels x pulses x samples",
                count, header.shape_text(), *channels);
  return std::ranges::find(axes, *channels, &Array_axis::size) - axes.begin();
}

/// Whether the file already keeps one sample of each channel, then the next.
bool is_interleaved(Array_layout const& layout)
{
  Axes fastest_first{layout.part, layout.channel};
  fastest_first.insert(fastest_first.end(), layout.time.rbegin(), layout.time.rend());
  std::uint64_t stride = layout.element_bytes;
  for (auto const& axis : fastest_first)
  {
    if (axis.size != 1 && axis.stride != stride)
      return false;
    stride *= axis.size;
  }
  return true;
}

/// Joining the wrong axes into one stream would give plausible nonsense.
void check_time_axes(Input const& input, Npy_header const& header, Axes const& axes,
                     Recording_options const& options)
{
  if (axes.size() < 2 || header.bytes == 0)
    return;
  constexpr auto advice = "if another axis counts channels, give their number (--channels)";
  auto const samples = options.samples_per_pulse;
  if (samples && axes.back().size != samples)
    reject_file(input.name(), "its shape {} gives pulses of {} samples, not {}; {}",
                header.shape_text(), axes.back().size, *samples, advice);
  auto const pulses = axes[axes.size() - 2].size;
  if (auto const wanted = options.pulses_per_frame.value_or(0);
      axes.size() > 2 && wanted != 0 && pulses % wanted != 0)
    reject_file(input.name(), "its shape {} gives frames of {} pulses, not {}; {}",
                header.shape_text(), pulses, wanted, advice);
}

Array_layout layout_of(Input const& input, Npy_header const& header,
                       Recording_options const& options)
{
  Array_layout layout{header.first_byte, header.format.bytes(), axes_of(header), {}, {}};
  auto& axes = layout.time;
  // As in a stereo WAV file.
  if (!header.format.complex && axes.size() >= 2 && axes.back().size == 2 &&
      (axes.size() > 2 || options.channels != 2))
  {
    layout.part = axes.back();
    axes.pop_back();
  }
  if (axes.size() == 2 && axes[0].size > 1 && axes[1].size > 1 && !options.channels &&
      !options.samples_per_pulse && !options.describe_only)
    reject_file(input.name(),
                "its shape {} could count pulses or channels; give the number of channels "
                "(--channels), which is 1 to join its rows",
                header.shape_text());
  if (auto const axis = channel_axis(input, header, axes, options.channels))
  {
    layout.channel = axes[*axis];
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(*axis));
  }
  if (layout.channel.size == 0 || layout.channel.size > max_channels)
    reject_file(input.name(), "its shape {} gives {} channels, but there must be from 1 to {}",
                header.shape_text(), layout.channel.size, max_channels);

  std::erase_if(axes, [](Array_axis const& axis) { return axis.size == 1; });
  check_time_axes(input, header, axes, options);
  if (axes.empty())
    axes.emplace_back();
  return layout;
}

} // namespace

Dataset open_npy(Shared_input const& input, Recording_options const& options)
{
  auto const header = read_npy_header(*input);
  auto const layout = layout_of(*input, header, options);
  auto format = header.format;
  format.complex |= layout.part.size == 2;
  auto const channels = layout.channel.size;

  bool const in_order = header.bytes == 0 || is_interleaved(layout);
  auto const warn_of_surplus = [input, header] {
    if (auto const surplus = surplus_of(*input, header))
      input->warn("{}, and the rest of the file is left out", *surplus);
  };
  if (input->size() || !in_order)
  {
    require_whole_array(*input, header);
    warn_of_surplus();
  }
  Extent const extent{.first_byte = header.first_byte,
                      .bytes = header.bytes,
                      .must_be_whole = true,
                      .at_end_of_pipe = warn_of_surplus};
  return {fmt::format("NumPy, shape {}{}{}", header.shape_text(),
                      header.fortran_order ? ", Fortran order" : "",
                      layout.part.size == 2 ? ", last axis as I and Q" : ""),
          {input},
          format,
          {.channels = channels},
          in_order ? interleaved_source(input, extent, format, channels)
                   : array_source(input, layout, format)};
}

} // namespace clvsip::io
