// What the pointers of <vsip.h> point to.
#pragma once

#include "c/boundary.hpp"
#include "support/fork_guard.hpp"

#include <array>
#include <atomic>
#include <deque>
#include <optional>

namespace vsip::impl::c
{

enum class Kind : std::uint8_t {
  block,
  view,
  fft,
  filter,
  convolution,
  correlation,
  decomposition,
  generator
};

inline constexpr std::array kind_names{"block",
                                       "view",
                                       "FFT object",
                                       "FIR filter",
                                       "convolution object",
                                       "correlation object",
                                       "decomposition object",
                                       "random state"};

/// For each kind.
extern constinit std::array<std::atomic<std::size_t>, kind_names.size()> objects_alive;

/// A handle's memory is never freed, so the use of a destroyed object can be reported.
template <Kind K, typename Contents>
struct Handle
{
  using State = Contents;
  static constexpr auto kind = static_cast<std::size_t>(K);

  /// A pointer to const does not keep C from writing through a view, or binding one to a block.
  mutable std::optional<State> state;
};

/// The C++ object that does the work, and what `getattr` says of it.
template <typename Worker, typename Attributes>
struct With_attributes
{
  Worker worker;
  Attributes attributes;
};

template <typename Object>
auto& state_of(Object const* object)
{
  if (!object || !object->state) [[unlikely]]
    misuse(std::string("the ") + kind_names[Object::kind] +
           (object ? " has been destroyed." : " is NULL."));
  return *object->state;
}

template <typename Object>
class Spare_handles
{
public:
  static Spare_handles& all() { return the_only<Spare_handles>(); }

  Object* take()
  {
    std::scoped_lock const lock(mutex_);
    if (oldest_first_.size() < least_kept)
      return new Object;
    auto* const object = oldest_first_.front();
    oldest_first_.pop_front();
    return object;
  }

  void give(Object* object)
  {
    std::scoped_lock const lock(mutex_);
    oldest_first_.push_back(object);
  }

private:
  /// A stale pointer is recognised until so many more objects of its type have been destroyed.
  static constexpr std::size_t least_kept = 256;

  Mutex mutex_;
  std::deque<Object*> oldest_first_;
};

template <typename Object>
Object* create(auto const&... arguments)
{
  auto* const object = Spare_handles<Object>::all().take();
  try
  {
    object->state.emplace(arguments...);
  }
  catch (...)
  {
    Spare_handles<Object>::all().give(object);
    throw;
  }
  ++objects_alive[Object::kind];
  return object;
}

/// Returns the standard's 0 for success. Null is allowed.
template <typename Object>
int destroy(Object* object)
{
  if (!object)
    return 0;
  state_of(object);
  object->state.reset();
  --objects_alive[Object::kind];
  Spare_handles<Object>::all().give(object);
  return 0;
}

} // namespace vsip::impl::c

/// Defines `getattr` and `destroy` for an object whose state is With_attributes.
#define ATTRIBUTES_AND_END(prefix, Object)                                                         \
  void VSIP_D(prefix##_getattr)(VSIP_D(Object) const* object, VSIP_D(Object##_attr)* attributes)   \
  {                                                                                                \
    OR_ABORT(give(attributes, state_of(object).attributes));                                       \
  }                                                                                                \
  decltype(VSIP_D(prefix##_destroy)(nullptr)) VSIP_D(prefix##_destroy)(VSIP_D(Object)* object)     \
  {                                                                                                \
    OR_ABORT(destroy(object));                                                                     \
  }
