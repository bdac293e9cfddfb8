// The memory behind a block, as far as inline code needs to know it.
#pragma once

#include <vsip/impl/ir/inlining.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#if defined(__SANITIZE_THREAD__)
#define VSIP_IMPL_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define VSIP_IMPL_THREAD_SANITIZER
#endif
#endif

namespace vsip::impl
{

/// Counts the users of an object that any thread may hold. As std::shared_ptr does, it spares a
/// program of one thread the locked instructions.
class Use_count
{
public:
  void add() noexcept { change_by(1); }
  /// True if that was the last user.
  bool remove() noexcept { return change_by(-1) == 1; }
  bool is_one() const noexcept { return count_.load(std::memory_order_acquire) == 1; }

private:
  /// Returns the count before.
  std::ptrdiff_t change_by(std::ptrdiff_t step) noexcept
  {
#if __has_include(<sys/single_threaded.h>)
    if (__libc_single_threaded)
    {
      auto const before = count_.load(std::memory_order_relaxed);
      count_.store(before + step, std::memory_order_relaxed);
      return before;
    }
#endif
    return count_.fetch_add(step, std::memory_order_acq_rel);
  }

  std::atomic<std::ptrdiff_t> count_ = 1;
};

/// The ways in which a program reaches single elements.
enum class Host_use : std::uint8_t { get, put, const_reference, reference };

/// Bytes that may have a copy on the host, on the device or on both. The runtime creates storages
/// and keeps the copies coherent; inline code asks it for help unless the state allows the access.
class Storage
{
public:
  enum State : unsigned {
    /// The host lacks some values.
    host_stale = 1,
    /// The device has or uses some values, so the runtime must hear of the host's writes.
    mirrored = 2,
    /// The device has all values.
    device_current = 4,
    /// The record of where the values are has outgrown its bound.
    fragmented = 8,
    write_pending = 16,
    use_pending = 32,
    released = 64,
    lost = 128,
    /// The application may be writing its buffer.
    external_write = 256,
    /// Placement wants to hear of the host's next accesses.
    reads_watched = 512,
    writes_watched = 1024,
    /// Several threads have pending work on it, and some of that writes.
    contended = 2048
  };

  Storage(Storage const&) = delete;
  Storage& operator=(Storage const&) = delete;

  unsigned state() const noexcept { return state_.load(std::memory_order_acquire); }
  bool host_may_read() const noexcept
  {
    return (state() & ~(mirrored | device_current | fragmented | use_pending | writes_watched)) ==
           0;
  }
  bool host_may_write() const noexcept { return state() == 0; }

  /// The host copy, if that use of any element needs no help. Otherwise null.
  std::byte* host_for(Host_use use) const noexcept
  {
    auto const& word = hosts_[static_cast<std::size_t>(use)];
#ifdef VSIP_IMPL_THREAD_SANITIZER
    return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
#else
    // An atomic load would make the compiler reload all else in the user's loop. The elements are
    // reached through the result, which orders them after it on every processor.
    return static_cast<std::byte* const volatile&>(word);
#endif
  }

  std::byte* host() const noexcept { return host_; }
  std::size_t bytes() const noexcept { return bytes_; }

protected:
  Storage() = default;
  virtual ~Storage() = default;

  void open_to(Host_use use, bool is_open) noexcept
  {
    __atomic_store_n(&hosts_[static_cast<std::size_t>(use)], is_open ? host_ : nullptr,
                     __ATOMIC_RELEASE);
  }

  std::atomic<unsigned> state_ = 0;
  std::byte* host_ = nullptr;
  std::size_t bytes_ = 0;

private:
  friend class Storage_ref;
  Use_count users_;
  std::array<std::byte*, 4> hosts_{};
};

/// Shared ownership of a storage.
class Storage_ref
{
public:
  /// Takes over a count, and so adds none.
  struct Adopt
  {};

  Storage_ref() = default;
  Storage_ref(Storage* fresh, Adopt) noexcept : storage_(fresh) {}
  explicit Storage_ref(Storage& shared) noexcept : storage_(&shared) { shared.users_.add(); }
  Storage_ref(Storage_ref const& other) noexcept : storage_(other.storage_)
  {
    if (storage_)
      storage_->users_.add();
  }
  Storage_ref(Storage_ref&& other) noexcept : storage_(std::exchange(other.storage_, nullptr)) {}
  Storage_ref& operator=(Storage_ref other) noexcept
  {
    std::swap(storage_, other.storage_);
    return *this;
  }
  VSIP_IMPL_INLINE ~Storage_ref()
  {
    if (storage_ && storage_->users_.remove())
      destroy(storage_);
  }

  Storage* get() const noexcept { return storage_; }
  Storage* operator->() const noexcept { return storage_; }
  Storage& operator*() const noexcept { return *storage_; }
  bool is_sole_owner() const noexcept { return storage_->users_.is_one(); }

private:
  static void destroy(Storage*) noexcept;

  Storage* storage_ = nullptr;
};

} // namespace vsip::impl
