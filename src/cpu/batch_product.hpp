#pragma once

#include "core/task.hpp"

namespace vsip::impl::cpu
{

/// If the arranged task's sums are the products of small matrices or vectors, writes them to
/// `results`, packed, and returns true.
bool multiply_batch(Task const&, Sum_core const&, std::byte* results);

} // namespace vsip::impl::cpu
