// A thread's statements on lines, which wait until its loops are whole.
//
// Played, they go to the window, each loop as a few whole-matrix statements. Whatever joins the
// window meanwhile is independent of them.
#pragma once

#include "runtime/loops/burst.hpp"
#include "runtime/loops/prospects.hpp"
#include "runtime/window.hpp"
#include "schedule/loops/batching.hpp"

namespace vsip::impl
{

/// Only its own thread records on a tape, but any thread may play it.
class Tape final : public Recorder
{
public:
  explicit Tape(Window& window) : Recorder(window), window_(window) {}

  // Each does nothing and returns false if the statement is not for the tape.
  bool record(Line_call const&, clvsip::Backend);
  bool record(char const* call, Task&, clvsip::Backend);

  /// Whether a new block of that size may be the scratch of an iteration, which needs no memory.
  bool is_for_body(std::size_t bytes) const;

  void play();
  void launch_before(Storage const&, Use, Window const* spared) override;

private:
  /// What decides whether a statement belongs here.
  struct Candidate
  {
    /// An operand that is a small part of its block, if there is one.
    std::optional<Operand> line;
    Shape const& output_shape;
    /// Whether it can run at once instead.
    bool is_eager;
  };

  // Recording. These are in tape.cpp.

  bool record_slowly(Line_call const&, Call_kind const*, clvsip::Backend);
  bool may_join(Candidate const&) const;
  loops::Pattern const* pattern_of(char const* call, Task);
  void bound_patterns();
  bool record(loops::Pattern const&, Line_arguments, Candidate const&, clvsip::Backend);
  bool may_wait_with_users_memory(loops::Pattern const&, bool writes, clvsip::Backend);
  loops::Obstacle append(loops::Pattern const&, Line_arguments const&);
  bool is_full() const;
  bool has_left_its_lines();
  /// Returns false.
  bool decline(loops::Pattern const&, loops::Obstacle);

  // Playing. These are in playback.cpp.

  void play(loops::Obstacle cause);
  void learn_from(std::span<loops::Verdict const>, loops::Obstacle cause);
  void feed(loops::Listing const&);
  void feed(loops::Listing const&, int statement);
  void copy_stack(loops::Pattern::Kind, std::span<loops::Location const>);
  void release(int slot) noexcept;
  void clear() noexcept;

  Window& window_;

  // These are its own thread's.
  Known_calls known_calls_;
  /// If the tape began with one of successive lines, the size of their block. Or else zero.
  std::int64_t loop_block_elements_ = 0;
  /// The size of each, if they were planes.
  std::int64_t plane_elements_ = 0;
  /// For the trace, of statements that have no batched form.
  Prospects unbatched_{0};
  std::int64_t unbatched_lines_ = 0;

  Mutex mutex_;
  loops::Patterns patterns_;
  /// For each pattern that has been recorded.
  std::deque<Prospects> prospects_;

  std::atomic<bool> is_open_ = false;
  /// Only its own thread changes this.
  clvsip::Backend backend_{};
  /// How its first statement came.
  bool began_eagerly_ = false;
  bool began_in_loop_ = false;

  loops::Listing listing_;
  Burst burst_;
  /// The size at which it next looks for lines among its last statements.
  int next_look_ = 0;
  loops::Slots slots_;
  /// For the first slots, whose storages know that they have such work pending.
  std::vector<Use> uses_;
  std::int64_t elements_ = 0;
  std::size_t bytes_held_ = 0;
  std::size_t largest_held_ = 0;
};

void trace_loop_in_order(loops::Obstacle);

/// A quick test, which small blocks on the host fail.
inline bool may_be_in_loop(Formula const& input, Operand const& output)
{
  std::size_t bytes = output.storage->bytes();
  unsigned states = output.storage->state();
  for (auto const& token : input.tokens)
    if (auto const* const storage = token.operand.storage)
    {
      bytes |= storage->bytes();
      states |= storage->state();
    }
  static_assert(std::has_single_bit(large_block_bytes));
  return bytes >= large_block_bytes || states != 0 || inline_limit == 0;
}

/// Records the call on the thread's tape, if it may be a loop's.
bool record_on_tape(Line_call const&);

} // namespace vsip::impl
