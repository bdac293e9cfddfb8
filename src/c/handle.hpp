// What the pointers of <vsip.h> point to.
#pragma once

#include "c/boundary.hpp"

#include <array>
#include <atomic>
#include <memory>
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

/// A handle outlasts its state for a while, so the use of a destroyed object can be reported.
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

[[noreturn]] void reject_handle(std::size_t kind, bool is_null);

template <typename Object>
auto& state_of(Object const* object)
{
  if (!object || !object->state) [[unlikely]]
    reject_handle(Object::kind, object == nullptr);
  return *object->state;
}

template <typename Object>
Object* create(auto const&... arguments)
{
  auto object = std::make_unique_for_overwrite<Object>();
  object->state.emplace(arguments...);
  ++objects_alive[Object::kind];
  return object.release();
}

/// Frees a handle once 256 more of its type have been destroyed. It takes no lock, because programs
/// destroy views in their inner loops. If threads race for a place, a handle only goes sooner.
template <typename Object>
void retire(Object* object)
{
  static constinit std::array<std::atomic<Object*>, 256> retired{};
  static constinit std::atomic<std::size_t> count = 0;
  auto const number = count.load(std::memory_order_relaxed);
  count.store(number + 1, std::memory_order_relaxed);
  delete retired[number % retired.size()].exchange(object, std::memory_order_acq_rel);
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
  retire(object);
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
