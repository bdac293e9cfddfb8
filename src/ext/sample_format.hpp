// How samples are stored: the 28 datatypes of SigMF.
#pragma once

#include <complex>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace clvsip::ext
{

struct Sample_format
{
  std::size_t bytes;
  /// Fills `samples` from `bytes` bytes for each.
  void (*decode)(std::byte const* stored, std::span<std::complex<float>> samples);
};

/// As in "ci16_le".
std::optional<Sample_format> find_sample_format(std::string_view datatype);

} // namespace clvsip::ext
