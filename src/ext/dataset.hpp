// Where a recording's samples are and how they are stored, whichever format said so.
#pragma once

#include "ext/sample_format.hpp"

#include <cstdint>
#include <filesystem>
#include <vector>

namespace clvsip::ext
{

struct Capture
{
  /// Counted from the first sample in the file.
  std::uint64_t first_sample;
  /// What stands before that sample and is not samples.
  std::uint64_t header_bytes;
};

struct Dataset
{
  std::filesystem::path file;
  Sample_format format;
  /// Interleaved sample by sample.
  std::size_t channels = 1;
  /// In the order of the file.
  std::vector<Capture> captures = {};
  std::uint64_t trailing_bytes = 0;
  std::optional<double> sample_rate = std::nullopt;
  std::optional<double> frequency = std::nullopt;
};

/// From a .sigmf-meta file.
Dataset describe_sigmf(std::filesystem::path const& metadata);

} // namespace clvsip::ext
