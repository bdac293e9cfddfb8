// Fuses a producer with a consumer that reads its result in another order, or only in part.
#pragma once

#include "schedule/fusion.hpp"

namespace vsip::impl
{

/// Tries each way of bringing the two to the same indices. With none, it says why `fuse` refuses.
Fused fold(Task const& producer, Task const& consumer, Is_unseen const&);

} // namespace vsip::impl
