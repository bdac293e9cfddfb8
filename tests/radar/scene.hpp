// Radar data for the tests, and the files that hold it.
#pragma once

#include "support/process.hpp"
#include "support/test.hpp"

#include <numbers>

namespace test
{

/// The bytes of an array of numbers, in the host's order.
template <typename T>
std::string bytes_of(std::vector<T> const& values)
{
  return {reinterpret_cast<char const*>(values.data()), values.size() * sizeof(T)};
}

inline std::string cf32_bytes(Values const& values)
{
  return bytes_of(std::vector<Cfloat>(values.begin(), values.end()));
}

/// Writes STEM.sigmf-meta and STEM.sigmf-data, and returns the stem.
inline std::string write_sigmf(std::filesystem::path const& stem, std::string const& global,
                               std::string const& data, std::string const& captures = "")
{
  write_file(stem.string() + ".sigmf-meta",
             "{\"global\": {" + global + "}, \"captures\": [" + captures + "]}");
  write_file(stem.string() + ".sigmf-data", data);
  return stem;
}

/// exp(2 pi i turns)
inline Value phasor(double turns) { return std::polar(1.0, 2 * std::numbers::pi * turns); }

} // namespace test
