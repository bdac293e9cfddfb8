// The memory behind a block, as far as inline code needs to know it.
#pragma once

#include <vsip/impl/core/inlining.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace vsip::impl
{

/// Counts the users of an object that any thread may hold.
class Use_count
{
public:
  void add() noexcept { count_.fetch_add(1, std::memory_order_relaxed); }
  /// True if that was the last user.
  bool remove() noexcept { return count_.fetch_sub(1, std::memory_order_acq_rel) == 1; }

private:
  std::atomic<std::size_t> count_ = 1;
};

/// Differs between any two threads that are alive.
inline void const* thread_tag() noexcept
{
#if defined(__x86_64__) || defined(__aarch64__)
  return __builtin_thread_pointer();
#else
  static thread_local char const tag = 0;
  return &tag;
#endif
}

/// A Use_count that one thread, its *home*, changes without a locked instruction. Every expression
/// counts its operands, and those instructions would cost more than a small statement.
class Biased_count
{
public:
  void add() noexcept
  {
    if (is_at_home()) [[likely]]
      advance(added_at_home_);
    else
      shared_.fetch_add(1, std::memory_order_relaxed);
  }

  /// True if that was the last user, and the count has no home.
  bool remove() noexcept
  {
    if (!is_at_home()) [[unlikely]]
      return shared_.fetch_sub(1, std::memory_order_acq_rel) == 1;
    advance(removed_at_home_);
    return false;
  }

  /// Too many, if other threads are changing the count, but never too few.
  std::uint64_t users() const noexcept;

  bool is_at_home() const noexcept { return home_.load(std::memory_order_relaxed) == thread_tag(); }
  /// For a count that no other thread knows yet.
  void settle_here() noexcept;
  /// For the home thread. True if there is no user.
  bool leave_home() noexcept;

private:
  static void advance(std::atomic<std::uint64_t>& own) noexcept
  {
    own.store(own.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  std::atomic<void const*> home_ = nullptr;
  std::atomic<std::uint64_t> added_at_home_ = 0;
  std::atomic<std::uint64_t> removed_at_home_ = 0;
  std::atomic<std::uint64_t> shared_ = 1;
};

/// Bytes that may have a copy on the host, on the device or on both. The runtime creates storages
/// and keeps the copies coherent; inline code asks it for help unless the state allows the access.
class Storage
{
public:
  enum State : unsigned {
    host_stale = 1,
    device_current = 2,
    write_pending = 4,
    read_pending = 8,
    released = 16,
    lost = 32,
    /// The application may be writing its buffer.
    borrowed = 64
  };

  Storage(Storage const&) = delete;
  Storage& operator=(Storage const&) = delete;

  unsigned state() const noexcept { return state_.load(std::memory_order_acquire); }
  bool host_may_read() const noexcept { return (state() & ~(device_current | read_pending)) == 0; }
  bool host_may_write() const noexcept { return state() == 0; }

  std::byte* host() const noexcept { return host_; }
  std::size_t bytes() const noexcept { return bytes_; }

protected:
  Storage() = default;
  virtual ~Storage() = default;

  std::atomic<unsigned> state_ = 0;
  std::byte* host_ = nullptr;
  std::size_t bytes_ = 0;

private:
  friend class Storage_ref;
  friend class Storage_home;
  Biased_count users_;
  Storage* next_orphan_ = nullptr;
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
  bool is_sole_owner() const noexcept { return storage_->users_.users() == 1; }

private:
  static void destroy(Storage*) noexcept;

  Storage* storage_ = nullptr;
};

/// While this lives, the thread that made it is the home of a new storage's count. If it ends on
/// another thread, and the storage has users, that is an *orphan*: once they are gone, it is freed
/// when any home next begins or ends.
class Storage_home
{
public:
  Storage_home() = default;
  explicit Storage_home(Storage&) noexcept;
  Storage_home(Storage_home const&) = delete;
  Storage_home& operator=(Storage_home other) noexcept
  {
    std::swap(storage_, other.storage_);
    return *this;
  }
  ~Storage_home();

private:
  static void abandon(Storage*) noexcept;
  static void free_unused_orphans() noexcept;

  Storage* storage_ = nullptr;
};

} // namespace vsip::impl
