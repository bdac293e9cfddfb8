// How an expression holds its arguments.
#pragma once

#include <vsip/impl/term.hpp>

#include <memory>
#include <utility>

namespace vsip::impl
{

template <Term Source>
inline constexpr std::size_t views_in = Source::dim != 0;
template <Term Source>
  requires requires { Source::impl_views; }
inline constexpr std::size_t views_in<Source> = Source::impl_views;

template <std::size_t, typename T>
struct Argument_slot
{
  T term;
};

template <typename Indices, typename... Ts>
struct Argument_list;

/// A tuple that costs the compiler far less than std::tuple.
template <std::size_t... I, typename... Ts>
struct Argument_list<std::index_sequence<I...>, Ts...> : Argument_slot<I, Ts>...
{
  explicit Argument_list(Ts&&... terms) : Argument_slot<I, Ts>{std::move(terms)}... {}

  decltype(auto) apply(auto const& function) const
  {
    return function(static_cast<Argument_slot<I, Ts> const&>(*this).term...);
  }
};

/// Shared ownership of any object, by code that exists once.
class Shared_object
{
public:
  [[gnu::noinline]] Shared_object(void const* object, void (*destroy)(void const*))
    : object_(object, destroy)
  {}
  [[gnu::noinline]] Shared_object(Shared_object const&) = default;
  Shared_object(Shared_object&&) = default;
  Shared_object& operator=(Shared_object const&) = default;
  Shared_object& operator=(Shared_object&&) = default;
  [[gnu::noinline]] ~Shared_object() = default;

  void const* get() const { return object_.get(); }

private:
  std::shared_ptr<void const> object_;
};

/// A list on the heap, which the copies of its expression share. Its code is out of line.
template <typename List>
class Shared_list
{
public:
  template <Term... Ts>
  [[gnu::noinline]] explicit Shared_list(Ts&&... terms)
    : list_(new List(std::forward<Ts>(terms)...),
            [](void const* list) { delete static_cast<List const*>(list); })
  {}

  [[gnu::noinline]] decltype(auto) apply(auto const& function) const
  {
    return static_cast<List const*>(list_.get())->apply(function);
  }

private:
  Shared_object list_;
};

template <Term... Ts>
using Plain_list = Argument_list<std::index_sequence_for<Ts...>, Ts...>;

/// Each operator copies its operands. If long expressions did not share theirs, the code for a sum
/// of n views would grow with n squared.
template <Term... Ts>
using Arguments_of = std::conditional_t<((views_in<Ts> + ...) > 9), Shared_list<Plain_list<Ts...>>,
                                        Plain_list<Ts...>>;

} // namespace vsip::impl
