// Keeps a storage's two copies coherent, element by element.
//
// Threads may use different elements at once, and the host's inline accesses take no lock. Three
// rules keep them from losing each other's updates:
//
// - An upload has only elements that the uploading thread is about to read. If it has
//   others, it is not recorded.
// - A download has only elements that the device wrote. It may include those of other threads.
// - A write is marked before the host makes it, but after the device has been told to. So a
//   download never lands on the host's new values, and never passes for the device's too early.
#pragma once

#include "runtime/backends.hpp"
#include "runtime/memory/async_release.hpp"
#include "runtime/memory/eviction.hpp"
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/pending_work.hpp"
#include "runtime/memory/residency.hpp"
#include "runtime/memory/shadow.hpp"
#include "runtime/memory/usage.hpp"
#include "support/aligned_buffer.hpp"
#include "support/fork_guard.hpp"

namespace vsip::impl
{

inline constexpr char const* cure_for_released =
    "Call admit() on the block first; if rebind() has resized it, take its subviews again.";

/// What the program may do to the host copy unseen, through a reference or a pointer.
enum class Exposure : std::uint8_t { none, to_reads, to_writes };

/// Every member function is thread-safe. Transfers use the calling thread's queue.
class Tracked_storage final : public Mirrored_storage, private Resident
{
public:
  /// A storage with no memory and no values. One that `is_scratch` reuses that of earlier ones.
  explicit Tracked_storage(std::size_t bytes, bool is_scratch = false);
  ~Tracked_storage() override { delist(); }

  static Tracked_storage& of(Storage& storage) { return static_cast<Tracked_storage&>(storage); }

  /// Throws if the storage is released or borrowed, or its values were lost.
  void require_usable() const;

  void allocate_host();
  void set_initial_value(Scalar const&);
  /// For a new storage: that memory has its values.
  void adopt(std::unique_ptr<Device_memory>);

  // Pending work.

  void add_pending(Recorder&, Use);
  void remove_pending(Recorder&, Use);
  Recorders recorders_before(Use);

  // Tasks. No work that conflicts may be pending.

  /// Gives `side` memory, and the values that the role needs.
  void make_ready(Side, Role const&, char const* reason);
  /// The same on the device, for a statement that is to wait. Earlier ones will write `coming`.
  void upload_ahead(Role const&, Byte_set const& coming);
  /// Before a task runs on the host, or after it has been launched on the device. Unless its side
  /// `was_weighed`, it counts as an access by the program.
  void mark_run(Side, Role const&, bool was_weighed);
  void mark_lost();
  /// Moves the storage to the host, if its residency has grown too intricate.
  void defragment();

  /// Whether the host can have those values whatever a kernel does to the device copy.
  bool has_values_off_device(Footprint const&);

  // Placement. The facts are those before any pending work, for so many bytes of the storage.

  Input as_input(std::int64_t bytes, std::size_t reader);
  Output as_output(std::int64_t bytes);
  void note_placed_read(std::size_t reader, double gain);
  void note_placed_write(std::shared_ptr<Shared_fate>, double gain);

  // The host's own accesses. These are in host_access.cpp.

  /// It takes the lock once, so a caller may ask to write more than it will.
  void acquire(Role const&, char const* reason);
  // Each makes one element of the host copy ready.
  void open_to_get(std::int64_t offset, std::int64_t bytes);
  void open_to_put(std::int64_t offset, std::int64_t bytes);

  /// A statement on an exposed storage cannot wait, if the program could tell.
  Exposure exposure() const { return host_pins_ != 0 ? Exposure::to_writes : references_.load(); }
  Exposure references() const { return references_; }
  /// Statements that begin after this heed the references. Launch those that began before, and
  /// then call `open_for_references`.
  void expect_references(Exposure);
  void open_for_references(Exposure);
  void end_references();

  void pin_on_host() { ++host_pins_; }
  void unpin_on_host() { --host_pins_; }
  bool is_pinned_on_host() const { return host_pins_ != 0; }

  /// After a task on the device: brings back what it wrote, as far as the storage is exposed.
  void return_to_host(Footprint const& written);
  /// It lasts until the references end.
  std::shared_ptr<Shadow> shadow();

  /// Meanwhile a launch or the application has the buffer, which must not be evicted.
  void pin_on_device();
  void unpin_on_device() { --device_pins_; }
  void begin_external_write();
  void end_external_write();

  // User storage. These are in user_storage.cpp.

  /// Whether the host copy is in memory that the user can free.
  bool may_lose_host_memory() const { return home_ == Home::users_memory; }

  void bind(Host_memory, void* memory, std::size_t bytes);
  void bind(std::unique_ptr<Device_memory>, std::size_t bytes);
  void admit(bool update);
  void release(bool update);
  std::shared_ptr<Async_release> start_release(bool update);
  /// Ends all use of the user's memory. Unless `keeps_values`, the storage is then released.
  void leave_users_memory(bool keeps_values);

private:
  /// Where the values are between a release and an admission.
  enum class Home : std::uint8_t { own_memory, users_memory, pinned_memory, users_buffer };

  /// Holds the lock. At its end it sums up the members, for the code that takes no lock.
  class Change
  {
  public:
    explicit Change(Tracked_storage& storage) : storage_(storage), lock_(storage.mutex_)
    {
      storage.commit_puts();
    }
    Change(Tracked_storage& storage, auto how) : storage_(storage), lock_(storage.mutex_, how) {}
    ~Change()
    {
      if (lock_)
        storage_.publish();
    }

    explicit operator bool() const { return lock_.owns_lock(); }

  private:
    Tracked_storage& storage_;
    std::unique_lock<Mutex> lock_;
  };

  void publish() noexcept;
  bool has(State flag) const { return (state() & flag) != 0; }
  /// Whether the two copies are one.
  bool is_shared() const;
  /// Whether transfers may use the host copy after their call has returned.
  bool transfers_in_place() const { return is_shared() || home_ == Home::pinned_memory; }
  Byte_set lacking_of(Side, Footprint const&) const;

  void own_host_memory();
  /// Gives the host copy its memory, and all values that need no download.
  void open_host(bool keeps_values = true);
  void ready_host(Role const&, char const* reason);
  /// Downloads those bytes if the host lacks them, and perhaps more.
  void fetch(Byte_set const& wanted, std::int64_t cost, char const* reason);
  /// Waits until the device has done with the host's memory, or is lost.
  void reclaim_host();
  /// From now on the host has every value, and the device none.
  void move_to_host(char const* reason);
  void note_host_write(std::int64_t cost);
  void commit_puts();
  void forget_references();

  void give_device_memory();
  void ready_device(Role const&, char const* reason, Byte_set const& coming = {});
  void written_on(Side, Footprint const&);
  std::int64_t size() const { return static_cast<std::int64_t>(bytes_); }
  std::size_t try_evict() override;

  void upload(Byte_set const&, char const* reason, bool is_recorded);
  void download(Byte_set const&, char const* reason);
  void download_all(char const* reason)
  {
    download(Byte_set(residency_.lacking(Side::host)), reason);
  }
  void count_transfer(Side to, std::int64_t bytes, char const* reason);

  void release_locked(bool update);
  void release_buffer(bool update);
  void mark_released();
  void forget_memory(std::size_t new_bytes, bool keeps_own_memory);

  Mutex mutex_;
  Pending_work pending_;
  Usage usage_;
  /// Those of released, lost and external_write that hold.
  unsigned obstacles_ = 0;

  Residency residency_;
  /// The latest elements that `put` wrote, which the residency has yet to hear of.
  std::optional<Rectangle> puts_;
  /// Until then, the elements that the device has not written have the initial value, or none.
  bool is_host_open_ = false;
  std::optional<Scalar> initial_value_;
  bool is_device_filled_ = false;
  /// What the host lacks, if that was evicted while the host copy was the user's memory. Programs
  /// free that without releasing it, so it is written only when they ask.
  std::unique_ptr<Aligned_buffer> evicted_;

  bool is_scratch_;
  Home home_ = Home::own_memory;
  /// Keeps the host copy's memory alive, unless that is the user's own.
  std::shared_ptr<void> host_owner_;
  /// The last transfer that was not waited for.
  std::shared_ptr<Fence> transfer_;
  /// Whether the device may have used its memory since the host last waited for it.
  bool is_lent_ = false;

  std::atomic<Exposure> references_ = Exposure::none;
  /// As far as the host copy is ready for them.
  Exposure open_references_ = Exposure::none;
  std::shared_ptr<Shadow> shadow_;
  std::atomic<unsigned> host_pins_ = 0;
  std::atomic<unsigned> device_pins_ = 0;
  unsigned external_writes_ = 0;
};

} // namespace vsip::impl
