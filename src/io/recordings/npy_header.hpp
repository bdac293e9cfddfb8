// The header of a NumPy .npy file.
#pragma once

#include "io/input.hpp"
#include "io/recordings/sample_format.hpp"

namespace clvsip::io
{

struct Npy_header
{
  Sample_format format;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
  /// Of the array.
  std::uint64_t first_byte = 0;
  std::uint64_t bytes = 0;

  /// As Python prints it.
  std::string shape_text() const;
};

/// Reads versions 1 to 3.
Npy_header read_npy_header(Input&);

/// Makes the input seekable, and throws unless it holds all that the header claims.
void require_whole_array(Input&, Npy_header const&);

/// In words, what follows the array. numpy.save adds arrays to an open file, and a writer that
/// appends rows may have been stopped before it mended the shape.
std::optional<std::string> surplus_of(Input&, Npy_header const&);

/// What comes before the array in a file of version 1.
std::string npy_preamble(Npy_header const&);

} // namespace clvsip::io
