#pragma once

#include "ir/task.hpp"

namespace vsip::impl::cpu
{

/// If the canonical task's sums are the products of small matrices or vectors, writes them to
/// `results`, packed, and returns true.
bool multiply_batch(Task const&, primitive::Sum const&, std::byte* results);

} // namespace vsip::impl::cpu
