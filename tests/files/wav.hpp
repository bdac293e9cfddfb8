// WAV files for the tests.
#pragma once

#include "files/reading.hpp"

namespace test
{

inline std::string chunk(std::string const& name, std::string const& data)
{
  return name + little_endian(data.size(), 4) + data + std::string(data.size() % 2, '\0');
}

/// The fields of a fmt chunk, which agree unless they are given.
struct Fmt
{
  std::uint64_t tracks = 1;
  std::uint64_t bits = 16;
  std::uint64_t block = tracks * bits / 8;
  std::uint64_t byte_rate = 48000 * block;
  std::uint64_t encoding = 1;
  /// Makes the header extensible.
  std::uint64_t valid_bits = 0;

  std::string chunk() const
  {
    auto const extension = little_endian(22, 2) + little_endian(valid_bits, 6) +
                           little_endian(encoding, 8) + std::string(8, '\0');
    return test::chunk("fmt ", little_endian(valid_bits != 0 ? 0xFFFE : encoding, 2) +
                                   little_endian(tracks, 2) + little_endian(48000, 4) +
                                   little_endian(byte_rate, 4) + little_endian(block, 2) +
                                   little_endian(bits, 2) + (valid_bits != 0 ? extension : ""));
  }
};

inline std::string wav_file(std::string const& chunks) { return chunk("RIFF", "WAVE" + chunks); }

inline std::string wav_file(Fmt const& format, std::string const& data)
{
  return wav_file(format.chunk() + chunk("data", data));
}

} // namespace test
