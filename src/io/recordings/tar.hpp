// The table of contents of a tar archive: ustar, pax or GNU. Members are then read where they lie,
// which the usual archive libraries do not offer.
#pragma once

#include "io/input.hpp"

#include <map>

namespace clvsip::io
{

struct Tar_member
{
  std::uint64_t first_byte;
  std::uint64_t bytes;
  /// Not a link, a folder or a sparse file.
  bool is_plain;
};

/// By their normalised paths. As when unpacking, a later member replaces one of the same path.
using Tar_members = std::map<std::string, Tar_member>;

/// The input must be seekable.
Tar_members list_tar(Input&);

} // namespace clvsip::io
