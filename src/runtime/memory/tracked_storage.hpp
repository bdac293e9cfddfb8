// Coherence: where a storage's values are current, and which chains have work pending on it.
#pragma once

#include "runtime/backends.hpp"
#include "runtime/memory/async_release.hpp"
#include "runtime/memory/eviction.hpp"
#include "support/aligned_buffer.hpp"

#include <boost/container/small_vector.hpp>

#include <mutex>

namespace vsip::impl
{

class Chain;

enum class Use : std::uint8_t { read, write };

/// What is about to be done with a copy.
enum class Need : std::uint8_t { read, update, overwrite };

inline constexpr char const* cure_for_released =
    "Call admit() on the block first; if rebind() has resized it, take its subviews again.";

/// Every member function is thread-safe. Transfers use the calling thread's queue.
class Tracked_storage final : public Mirrored_storage, private Resident
{
public:
  using Chains = boost::container::small_vector<Chain*, 2>;

  /// A storage with no memory and no values.
  explicit Tracked_storage(std::size_t bytes);
  ~Tracked_storage() override { delist(); }

  static Tracked_storage& of(Storage& storage) { return static_cast<Tracked_storage&>(storage); }

  /// Whether the host copy is in memory that the user can free.
  bool may_lose_host_memory() const { return home_ == Home::users_memory; }

  /// Whether the host can have the values whatever a kernel does to the device copy.
  bool has_values_off_device();

  /// Throws if the storage is released or borrowed, or its values were lost.
  void require_usable() const;

  // While a storage is pinned on the host, the user may write its host copy at any moment.

  void pin_on_host() { ++host_pins_; }
  void unpin_on_host() { --host_pins_; }
  bool is_pinned_on_host() const { return host_pins_ != 0; }

  // While it is pinned on the device, the application has its buffer, which must not be evicted.

  void pin_on_device();
  void unpin_on_device();

  // During an external write, the application may write its device copy.

  void begin_external_write();
  void end_external_write();

  // Pending work.

  void add_pending(Chain&, Use);
  void remove_pending(Chain&);
  /// The chains that must be launched before the storage can be used in that way.
  Chains chains_before(Use);

  // Copies. No work that conflicts may be pending.

  /// Gives `side` memory, and the current values unless they are about to be overwritten.
  void make_ready(Side, Need, char const* reason);
  /// By the program, unless a task that placement chose a side for gives its inputs' `affinity`.
  void mark_written(Side, std::optional<double> affinity = {});
  /// By a task. Returns the affinity that the values then have.
  double mark_used(Side, std::optional<Usage_sample> const&, bool is_also_written);
  void mark_lost();
  void set_initial_value(Scalar const&);

  /// Moves one element, and leaves the rest where it is, unless that keeps happening.
  void read_element(std::size_t offset, std::span<std::byte> value);
  void write_element(std::size_t offset, std::span<std::byte const> value);

  /// Before any pending work.
  Storage_facts facts();

  void allocate_host();

  // User storage. These are in user_storage.cpp.

  void bind(Host_memory, void* memory, std::size_t bytes);
  void bind(std::unique_ptr<Device_memory>, std::size_t bytes);
  void admit();
  void release(bool update);
  std::shared_ptr<Async_release> start_release(bool update);
  /// Ends all use of the user's memory. Unless `keeps_values`, the storage is then released.
  void leave_users_memory(bool keeps_values);

private:
  /// Where the values are between a release and an admission.
  enum class Home : std::uint8_t { own_memory, users_memory, pinned_memory, users_buffer };

  bool has(State flag) const { return (state() & flag) != 0; }
  void change_state(unsigned set, unsigned clear);
  /// Whether the two copies are one.
  bool is_shared() const;
  void own_host_memory();
  void give_device_memory();
  std::size_t try_evict() override;
  void save_device_values();
  void ready_host(Need, char const* reason);
  void ready_device(Need, char const* reason);
  /// Waits until the device has done with the host's memory, or is lost.
  void reclaim_host();
  void written_on(Side, std::optional<double> affinity = {});
  void release_locked(bool update);
  void forget_memory(std::size_t new_bytes, bool keeps_own_memory);
  bool moves_single_elements();
  void upload_all(char const* reason);
  void download_all(char const* reason);
  void start_download(char const* reason);
  void count_transfer(Side to, std::size_t bytes, char const* reason);

  std::mutex mutex_;
  Home home_ = Home::own_memory;
  /// Keeps the host copy's memory alive, unless that is the user's own.
  std::shared_ptr<void> host_owner_;
  /// The last transfer that was not waited for.
  std::shared_ptr<Fence> transfer_;
  /// Whether the device may have used its memory since the host last wrote the values.
  bool is_lent_ = false;
  /// Whether the device copy counts as current only because there are no values yet.
  bool is_blank_ = false;
  std::atomic<unsigned> host_pins_ = 0;
  unsigned device_pins_ = 0;
  unsigned external_writes_ = 0;
  /// Set while every element has this value, so a side can be filled instead of copied to.
  std::optional<Scalar> initial_value_;
  /// The only current values, if they were evicted while the host copy was the user's memory.
  /// Programs free that without releasing it, so it is written only when they ask.
  std::unique_ptr<Aligned_buffer> evicted_;

  Chains pending_;
  /// Several, if threads write different parts.
  Chains pending_writers_;

  Usage usage_;
  unsigned single_accesses_ = 0;
};

} // namespace vsip::impl
