// Pixels as both PNG and PGM store them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace clvsip::io
{

/// Rows run from the top, with no gaps. A sample of two bytes has its high byte first.
struct Raster_shape
{
  std::size_t rows;
  std::size_t columns;
  /// The sample that stands for white.
  unsigned full_scale = 255;
  /// 1 for grey, or 3 for red, green and blue. One more is alpha, whose full scale is opaque.
  std::size_t channels = 1;

  bool has_colour() const { return channels >= 3; }
  bool has_alpha() const { return channels % 2 == 0; }
  std::size_t sample_bytes() const { return full_scale > 255 ? 2 : 1; }
  std::size_t pixel_bytes() const { return channels * sample_bytes(); }
  std::size_t row_bytes() const { return columns * pixel_bytes(); }
  std::size_t bytes() const { return rows * row_bytes(); }
};

struct Raster
{
  Raster_shape shape;
  std::vector<std::uint8_t> bytes;
};

inline unsigned load_sample(std::uint8_t const* place, std::size_t bytes)
{
  return bytes == 1 ? place[0] : place[0] << 8 | place[1];
}

inline void store_sample(std::uint8_t* place, std::size_t bytes, unsigned sample)
{
  place[0] = static_cast<std::uint8_t>(sample >> 8);
  place[bytes - 1] = static_cast<std::uint8_t>(sample);
}

/// Throws std::invalid_argument for a matrix that is empty or too large to be a picture.
void check_matrix_size(char const* call, std::size_t rows, std::size_t columns);
/// Throws std::runtime_error for a header that claims such a size.
void check_claimed_size(std::filesystem::path const&, std::size_t rows, std::size_t columns);

} // namespace clvsip::io
