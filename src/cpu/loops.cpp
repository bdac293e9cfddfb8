#include "cpu/loops.hpp"

#include "core/types.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// The compiler vectorises bytes, but not bool.
template <typename T>
using In_memory = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

template <typename T>
T element(void const* values, std::int64_t i)
{
  // By parts, because the compiler does not vectorise a copy of a whole complex value.
  if constexpr (Complex<T>)
    return {element<Real_of<T>>(values, 2 * i), element<Real_of<T>>(values, 2 * i + 1)};
  else
    return static_cast<T>(static_cast<In_memory<T> const*>(values)[i]);
}

template <typename T>
void set_element(void* values, std::int64_t i, T value)
{
  if constexpr (Complex<T>)
  {
    set_element(values, 2 * i, value.real());
    set_element(values, 2 * i + 1, value.imag());
  }
  else
    static_cast<In_memory<T>*>(values)[i] = value;
}

template <typename Function, typename... Arguments>
void loop(void* result, void const* const* arguments, std::int64_t count)
{
  [=]<std::size_t... I>(std::index_sequence<I...>) {
    std::array<void const*, sizeof...(I)> const from{arguments[I]...};
#pragma omp simd
    for (std::int64_t i = 0; i < count; ++i)
      set_element(result, i, Function()(element<Arguments>(from[I], i)...));
  }(std::index_sequence_for<Arguments...>());
}

template <typename Function>
Loop table_loop(Type type)
{
  return visit_type(type, []<typename T>() -> Loop {
    using Accepts = typename Function::Accepts;
    if constexpr (!Accepts::template takes<T> ||
                  !std::is_same_v<T, typename Accepts::template Common<T>>)
      return nullptr;
    else if constexpr (Function::arity == 1)
      return loop<Function, T>;
    else
      return loop<Function, T, T>;
  });
}

template <typename Function>
Loop complex_by_real_loop(Type type)
{
  return visit_type(type, []<typename T>() -> Loop {
    if constexpr (Complex<T>)
      return loop<Function, T, Real_of<T>>;
    else
      return nullptr;
  });
}

template <typename From>
Loop cast_loop(Type to)
{
  return visit_type(to, []<typename To>() -> Loop {
    if constexpr (Assignable_to<From, To>)
      return loop<fn::cast<To>, From>;
    else
      return nullptr;
  });
}

Loop find_loop(Op op, Type type, Type result)
{
  switch (op)
  {
  case Op::cast: return visit_type(type, [&]<typename From>() { return cast_loop<From>(result); });
  case Op::select:
    return visit_type(type, []<typename T>() -> Loop { return loop<fn::select, bool, T, T>; });
  case Op::scale: return complex_by_real_loop<fn::scale>(result);
  case Op::unscale: return complex_by_real_loop<fn::unscale>(result);
#define UNARY(name, ...)                                                                           \
  case Op::name: return table_loop<fn::name>(type);
#define BINARY UNARY
#include <vsip/impl/core/functions.def>
  default: return nullptr;
  }
}

} // namespace

Loop loop_for(Op op, Type type, Type result)
{
  if (auto const found = find_loop(op, type, result))
    return found;
  throw std::logic_error("clVSIP: the CPU backend has no loop for this function and type");
}

} // namespace vsip::impl::cpu
