// Netpbm's grey pictures.
#pragma once

#include "io/input.hpp"
#include "io/pictures/raster.hpp"

namespace clvsip::io
{

/// Whether a file that starts with these bytes is a PGM, binary (P5) or plain (P2).
bool is_pgm(std::string_view start);

/// The first picture of the file.
Raster load_pgm(Input&);

/// As P5.
void save_pgm(std::filesystem::path const&, Raster_shape const&, std::uint8_t const* pixels);

} // namespace clvsip::io
