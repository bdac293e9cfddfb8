// Whether a statement that could run at once should be recorded instead. That costs more, unless it
// turns out to be in a loop that is batched.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>

namespace vsip::impl
{

class Storage;

/// Those of one pattern. Only the tape's thread asks, but any thread may report.
class Prospects
{
public:
  explicit Prospects(double nanoseconds) : nanoseconds_at_once(nanoseconds) {}

  /// What a statement takes if it is not recorded.
  double const nanoseconds_at_once;

  /// Whether the line is another of the block that the last one was in.
  bool note_line(Storage const* block, std::int64_t offset)
  {
    auto const [last_block, last_offset] = std::exchange(last_line_, {block, offset});
    return last_block == block && last_offset != offset;
  }

  /// Whether a statement has come with the user's memory before.
  bool note_users_memory() { return std::exchange(has_had_users_memory_, true); }

  bool was_batched() const { return was_batched_.load(std::memory_order_relaxed); }

  /// Whether this statement is one of those to let pass after a failure.
  bool pauses()
  {
    auto const left = pause_.load(std::memory_order_relaxed);
    if (left > 0)
      pause_.store(left - 1, std::memory_order_relaxed);
    return left > 0;
  }

  void report_success()
  {
    was_batched_ = true;
    failures_ = 0;
    pause_ = 0;
  }

  /// So many were recorded in vain. Returns the failures in a row. The first is forgiven: the same
  /// statement may stand alone, and in a loop.
  int report_failure(std::int64_t statements)
  {
    auto const failures = failures_ = std::min(failures_ + 1, most_failures);
    was_batched_ = was_batched_ && failures == 1;
    pause_ = failures == 1 ? 0 : statements << failures;
    return failures;
  }

  /// A loop of so many iterations must run in order, as it will the next time.
  void report_refusal(std::int64_t iterations)
  {
    failures_ = most_failures;
    report_failure(iterations);
  }

private:
  /// In the end, one statement in 2 to the power of this is recorded in vain.
  static constexpr int most_failures = 8;

  std::pair<Storage const*, std::int64_t> last_line_;
  bool has_had_users_memory_ = false;
  std::atomic<std::int64_t> pause_ = 0;
  std::atomic<bool> was_batched_ = false;
  std::atomic<int> failures_ = 0;
};

} // namespace vsip::impl
