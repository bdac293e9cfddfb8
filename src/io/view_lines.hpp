// A view's values as lines of samples.
#pragma once

#include "io/file.hpp"
#include "io/recordings/sample_format.hpp"

#include <vsip/impl/errors.hpp>
#include <vsip/impl/host_array.hpp>

namespace clvsip::io
{

using vsip::impl::Host_array;

inline Sample_format format_of(Host_array const& view)
{
  return {view.kind, view.width, view.complex, std::endian::native};
}

/// Moves the axes so that the last has index 2. A Matrix's rows stay on axis 0.
inline Host_array as_frame(Host_array view)
{
  std::swap(view.size[view.dim - 1], view.size[2]);
  std::swap(view.stride[view.dim - 1], view.stride[2]);
  return view;
}

/// From an element on, along axis 2.
inline Line line_at(Host_array const& frame, std::ptrdiff_t i, std::ptrdiff_t j, std::ptrdiff_t k)
{
  auto const format = format_of(frame);
  auto const bytes = static_cast<std::ptrdiff_t>(format.bytes());
  auto const& stride = frame.stride;
  return {format,
          static_cast<std::byte*>(frame.values) +
              (i * stride[0] + j * stride[1] + k * stride[2]) * bytes,
          stride[2] * bytes};
}

template <typename... Values>
[[noreturn]] void reject_view(char const* call, fmt::format_string<Values const&...> problem,
                              Values const&... values)
{
  vsip::impl::reject(call, fmt::format(problem, values...) + '.');
}

/// Refuses to drop imaginary parts or fractions.
inline void require_room(char const* call, std::string const& file, Sample_format stored,
                         Host_array const& view)
{
  if (stored.complex && !view.complex)
    reject_view(call, "{} is complex, so the view must be too", file);
  if (stored.kind == 'f' && view.kind != 'f')
    reject_view(call, "{} holds {}, so the view must be of float or double", file, stored.name());
}

inline void require_channels(char const* call, std::string const& file, std::size_t channels,
                             Host_array const& frame)
{
  if (frame.size[0] != channels)
    reject_view(call, "{} has {} channels, but the view is for {}", file, channels, frame.size[0]);
}

inline void convert_or_reject(char const* call, std::string const& file, Line const& from,
                              Line const& to, std::size_t count)
{
  if (auto const misfit = convert(from, to, count))
    reject_view(call, "{}: the value {} does not fit in {}", file, *misfit, to.format.name());
}

} // namespace clvsip::io
