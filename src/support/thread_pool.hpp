// The threads that share large work. They are not OpenMP's, whose runtime hangs in a child of
// fork() and may not be the one that the user's compiler links.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

namespace vsip::impl
{

/// CLVSIP_THREADS, or else the cores that the process may use.
int max_threads();

/// How many threads should share work that takes one of them about this long.
int threads_for(double nanoseconds);

/// Hands out the numbers from 0 up, each to one thread.
class Pieces
{
public:
  explicit Pieces(std::int64_t count) : count_(count) {}

  std::optional<std::int64_t> next()
  {
    auto const piece = next_.fetch_add(1, std::memory_order_relaxed);
    return piece < count_ ? std::optional(piece) : std::nullopt;
  }

private:
  std::int64_t count_;
  std::atomic<std::int64_t> next_ = 0;
};

/// Calls `work` on this thread and on up to `threads - 1` others, and rethrows an exception of any.
/// Each call takes pieces until there are none. If the pool is busy with another thread's work,
/// this thread does it all, so a result must not depend on who computes which piece.
void share_out(std::int64_t pieces, int threads, std::function<void(Pieces&)> const& work);

} // namespace vsip::impl
