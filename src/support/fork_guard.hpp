// A child of fork() has none of its parent's other threads, so a lock that one of them held would
// stay locked for ever. Instead, fork() waits until no other thread is in a guarded section.
#pragma once

#include <pthread.h>

#include <atomic>
#include <mutex>

namespace vsip::impl
{

/// Guards its scope. Guards may nest, and do not exclude each other.
class Fork_guard
{
public:
  Fork_guard() { enter(); }
  ~Fork_guard() { leave(); }

  Fork_guard(Fork_guard const&) = delete;
  Fork_guard& operator=(Fork_guard const&) = delete;

  static void enter();
  static void leave();
  /// For a thread that works only while a guarded one waits for it. It must not wait for a fork.
  static void exempt_this_thread();
};

/// Has `forget` called in each child. Define it outside any function, because a fork that has begun
/// would skip a handler that is added later.
struct Child_handler
{
  explicit Child_handler(void (*forget)()) noexcept { pthread_atfork(nullptr, nullptr, forget); }
};

/// A mutex that no child finds locked.
class Mutex
{
public:
  void lock()
  {
    Fork_guard::enter();
    mutex_.lock();
  }

  bool try_lock()
  {
    Fork_guard const guard;
    if (!mutex_.try_lock())
      return false;
    Fork_guard::enter();
    return true;
  }

  void unlock()
  {
    mutex_.unlock();
    Fork_guard::leave();
  }

private:
  std::mutex mutex_;
};

/// What `make` gave the first time at this call site. It stands for a local static, whose hidden
/// lock a child would inherit too. It is never destroyed, so static destructors may use it.
template <typename Make>
auto& once(Make const& make)
{
  using Value = std::invoke_result_t<Make>;
  static constinit std::atomic<Value*> known = nullptr;
  if (auto* const value = known.load(std::memory_order_acquire)) [[likely]]
    return *value;
  Fork_guard const guard;
  static auto* const made = new Value(make());
  known.store(made, std::memory_order_release);
  return *made;
}

/// The process's one object of a type.
template <typename T>
T& the_only()
{
  return once([] { return T(); });
}

} // namespace vsip::impl
