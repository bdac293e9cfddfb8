// Writes one sample of each channel, then the next.
#pragma once

#include "io/atomic_file.hpp"
#include "io/view_lines.hpp"

#include <vector>

namespace clvsip::io
{

/// If a value does not fit the format, the file is abandoned.
inline void write_interleaved(char const* call, std::string const& name, Host_array const& frame,
                              Sample_format const& format, Atomic_file& file)
{
  if (frame.complex && !format.complex)
    reject_view(call, "{} holds {}, so the view must be real", name, format.name());
  constexpr std::size_t chunk_bytes = 1 << 17;
  auto const [channels, pulses, samples] = frame.size;
  auto const step = channels * format.bytes();
  auto const most = std::min(samples, std::max<std::size_t>(chunk_bytes / step, 1));
  std::vector<std::byte> chunk(most * step);
  try
  {
    for (std::size_t pulse = 0; pulse != pulses; ++pulse)
      for (std::size_t done = 0; done < samples; done += most)
      {
        auto const count = std::min(samples - done, most);
        for (std::size_t channel = 0; channel != channels; ++channel)
          convert_or_reject(
              call, name, line_at(frame, channel, pulse, done),
              {format, &chunk[channel * format.bytes()], static_cast<std::ptrdiff_t>(step)}, count);
        file.write({reinterpret_cast<char const*>(chunk.data()), count * step});
      }
  }
  catch (...)
  {
    file.abandon();
    throw;
  }
}

} // namespace clvsip::io
