#pragma once

#include <cstddef>
#include <cstdint>

namespace vsip::impl::cpu
{

/// Uninitialised memory, aligned like an Aligned_buffer, that is the thread's until its next call.
/// It is kept, because an allocation costs as much as a short transform, and the page faults of a
/// fresh one as much as a long one.
std::byte* thread_scratch(std::int64_t bytes);

} // namespace vsip::impl::cpu
