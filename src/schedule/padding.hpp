// Fuses the statements that pad a transform's input:
//
//   padded = 0;                      or  padded(tail) = 0, before or after the next line, or never
//   padded(head) = window * x;
//   fft(padded, y);
#pragma once

#include "schedule/fusion.hpp"

namespace vsip::impl
{

/// The transform takes the map that gives its head first, and then the fill.
std::optional<Task> fuse_padding(Task const& map, Task const& transform, Is_unseen const&);

} // namespace vsip::impl
