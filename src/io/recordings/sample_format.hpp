// How a sample is stored, in a file or in a view, and the way from one format to another.
#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace clvsip::io
{

struct Sample_format
{
  /// Of a number: f, i or u, or b for bool.
  char kind = 'f';
  /// The bytes of a number.
  std::size_t width = 4;
  bool complex = false;
  std::endian order = std::endian::little;

  std::size_t bytes() const { return complex ? 2 * width : width; }
  /// In SigMF's manner, as in "ci16_le", even if SigMF has no such type.
  std::string name() const;
  /// Whether convert() can read it.
  bool is_known() const;
  /// Whether it is one of SigMF's 28.
  bool is_sigmf() const;

  bool operator==(Sample_format const&) const = default;
};

/// The inverse of name(), in either case. A type of one byte may give a byte order too.
std::optional<Sample_format> find_sample_format(std::string_view name);

inline constexpr char const* sigmf_datatypes =
    "r or c, then f64, f32, i32, u32, i16 or u16 with _le or _be, or i8 or u8, as in ci16_le";

/// Samples at equal distances. All distances are in bytes.
struct Line
{
  Sample_format format;
  std::byte* first;
  std::ptrdiff_t step;
  /// From a real part to its imaginary part.
  std::ptrdiff_t part_step = static_cast<std::ptrdiff_t>(format.width);
  /// The stored value that stands for 0. Only a line that is read can have one.
  long double zero = 0;
};

/// Real samples get an imaginary part of 0. Integers take the nearest whole number; at the first
/// value that is out of their range it stops, and returns that value.
std::optional<double> convert(Line const& from, Line const& to, std::size_t count);

} // namespace clvsip::io
