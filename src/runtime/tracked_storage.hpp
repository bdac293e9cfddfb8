// Coherence: where a storage's values are current, and which chains have work pending on it.
#pragma once

#include "core/aligned_buffer.hpp"
#include "runtime/backends.hpp"

#include <boost/container/small_vector.hpp>

#include <mutex>

namespace vsip::impl
{

class Chain;

enum class Use : std::uint8_t { read, write };

inline constexpr char const* cure_for_released =
    "Call admit() on the block first; if rebind() has resized it, take its subviews again.";

/// Every member function is thread-safe. Transfers use the calling thread's queue.
class Tracked_storage final : public Mirrored_storage
{
public:
  using Chains = boost::container::small_vector<Chain*, 2>;

  /// A storage with no memory and no values.
  explicit Tracked_storage(std::size_t bytes);

  static Tracked_storage& of(Storage& storage) { return static_cast<Tracked_storage&>(storage); }

  /// Whether the host copy is in the user's memory.
  bool is_in_users_memory() const { return in_users_memory_; }

  /// Throws if the storage is released, or its values were lost.
  void require_usable() const;

  // While a storage is pinned, the user may write its host copy at any moment.

  void pin() { ++pins_; }
  void unpin() { --pins_; }
  bool is_pinned() const { return pins_ != 0; }

  // Pending work.

  void add_pending(Chain&, Use, Side);
  void remove_pending(Chain&);
  /// The chains that must be launched before the storage can be used in that way.
  Chains chains_before(Use);

  // Copies. No work that conflicts may be pending.

  /// Gives `side` memory, and the current values unless they are about to be overwritten.
  void make_ready(Side, bool needs_values, char const* reason);
  void mark_written(Side);
  void mark_consumed(Side, bool by_large_task);
  void mark_lost();
  void set_initial_value(Scalar const&);

  /// Moves one element, and leaves the rest where it is, unless that keeps happening.
  void read_element(std::size_t offset, std::span<std::byte> value);
  void write_element(std::size_t offset, std::span<std::byte const> value);

  /// What placement wants to know.
  struct Whereabouts
  {
    /// The only side that has the values, or will once pending work is done.
    std::optional<Side> only_on;
    bool last_consumed_on_device;
    unsigned host_passes;
  };

  Whereabouts whereabouts();

  // Host memory.

  void allocate_host();
  void bind(Host_memory, void* memory, std::size_t bytes);
  void admit();
  void release(bool update);
  /// Carries on in memory of its own.
  void leave_users_memory();

private:
  bool has(State flag) const { return (state() & flag) != 0; }
  void change_state(unsigned set, unsigned clear);
  void own_host_memory();
  void ready_host(bool needs_values, char const* reason);
  void ready_device(bool needs_values, char const* reason);
  void written_on(Side);
  bool moves_single_elements();
  void upload(std::size_t offset, std::span<std::byte const>, char const* reason);
  void download(std::size_t offset, std::span<std::byte>, char const* reason);

  std::mutex mutex_;
  std::optional<Aligned_buffer> owned_host_;
  bool in_users_memory_ = false;
  std::atomic<unsigned> pins_ = 0;
  /// Set while every element has this value, so a side can be filled instead of copied to.
  std::optional<Scalar> initial_value_;

  Chains pending_;
  /// Several, if threads write different parts.
  Chains pending_writers_;
  Side pending_side_ = Side::host;

  bool last_consumed_on_device_ = false;
  unsigned host_passes_ = 0;
  unsigned single_accesses_ = 0;
};

} // namespace vsip::impl
