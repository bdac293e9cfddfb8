// PNG files, by libpng.
#pragma once

#include "io/input.hpp"
#include "io/pictures/raster.hpp"

namespace clvsip::io
{

/// The stored samples, with a palette's colours in place of their indices, and with white in place
/// of a colour that is marked transparent.
Raster load_png(Input&);

/// The full scale is 255 or 65535.
void save_png(std::filesystem::path const&, Raster_shape const&, std::uint8_t const* pixels);

} // namespace clvsip::io
